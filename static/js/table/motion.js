const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const pace = Number(document.querySelector(".room").dataset.pace);

/** A pause for the eye, at the site's pace. Nobody is looking at a hidden page. */
export const linger = (ms) => new Promise((done) => (document.hidden ? done() : setTimeout(done, ms * pace)));

function offset(element, box) {
  const own = element.getBoundingClientRect();
  const x = box.left + box.width / 2 - own.left - own.width / 2;
  const y = box.top + box.height / 2 - own.top - own.height / 2;
  return `translate(${x}px, ${y}px)`;
}

function animate(element, keyframes, options) {
  if (reduced.matches || document.hidden) return Promise.resolve();
  const timing = {
    easing: "ease-out",
    ...options,
    duration: options.duration * pace,
    delay: (options.delay ?? 0) * pace,
  };
  element.animate(keyframes, timing);
  return linger(options.duration + (options.delay ?? 0));
}

export function arriveFrom(element, box, delay = 0) {
  const from = { transform: `${offset(element, box)} scale(0.6)`, opacity: 0, offset: 0 };
  return animate(element, [from, { opacity: 1, offset: 0.3 }], { duration: 320, delay, fill: "backwards" });
}

export function leaveFor(element, box) {
  const to = { transform: `${offset(element, box)} scale(0.4)`, opacity: 0 };
  return animate(element, [to], { duration: 380, easing: "ease-in", fill: "forwards" });
}
