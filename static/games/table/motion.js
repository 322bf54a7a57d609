// Animates cards, unless the viewer prefers reduced motion. The site's `PACE` setting multiplies every duration.
import { room } from "./room.js";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const pace = Number(room.dataset.pace);
room.style.setProperty("--pace", pace);

export const isMotionOff = () => reduced.matches || document.hidden;

/** Wait long enough for the viewer to follow the play. A hidden page does not wait. */
export const pause = (ms) => new Promise((done) => (document.hidden ? done() : setTimeout(done, ms * pace)));

function offset(element, box) {
  const own = element.getBoundingClientRect();
  const x = box.left + box.width / 2 - own.left - own.width / 2;
  const y = box.top + box.height / 2 - own.top - own.height / 2;
  return `translate(${x}px, ${y}px)`;
}

function animate(element, keyframes, { duration, delay = 0, ...options }) {
  if (isMotionOff()) return Promise.resolve();
  element.animate(keyframes, { easing: "ease-out", ...options, duration: duration * pace, delay: delay * pace });
  return pause(duration + delay);
}

export function arriveFrom(element, box, delay = 0) {
  const from = { transform: `${offset(element, box)} scale(0.6)`, opacity: 0, offset: 0 };
  return animate(element, [from, { opacity: 1, offset: 0.3 }], { duration: 320, delay, fill: "backwards" });
}

/** Slide an element from `box` without fading or scaling, as when a card leaves the viewer's hand. */
export function slideFrom(element, box) {
  return animate(element, [{ transform: offset(element, box), offset: 0 }], { duration: 220 });
}

export function leaveFor(element, box) {
  const to = { transform: `${offset(element, box)} scale(0.4)`, opacity: 0 };
  return animate(element, [to], { duration: 380, easing: "ease-in", fill: "forwards" });
}

export function fly(element, from, to, delay) {
  const keyframes = [
    { transform: offset(element, from), opacity: 0 },
    { opacity: 1, offset: 0.15 },
    { opacity: 1, offset: 0.85 },
    { transform: `${offset(element, to)} rotate(180deg)`, opacity: 0 },
  ];
  return animate(element, keyframes, { duration: 300, delay, fill: "both" });
}

/** Turn a card face up over `box`, hold it there to be seen, and then move it to its place. */
export function turnOver(element, box) {
  const there = `${offset(element, box)} scale(1.9)`;
  const keyframes = [
    { transform: `${there} rotateY(90deg)` },
    { transform: `${there} rotateY(0deg)`, offset: 0.25 },
    { transform: `${there} rotateY(0deg)`, offset: 0.7 },
    { transform: "translate(0) scale(1) rotateY(0deg)" },
  ];
  return animate(element, keyframes, { duration: 800, easing: "linear" });
}
