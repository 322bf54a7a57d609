// Turns the big screen's slides. They are stacked in one box that scrolls, so a live update does not restart them.
import "./timers.js";

const SLIDE_MS = 9000;

const slides = document.getElementById("slides");
let showing = 0;
let timer;

function show(index = showing) {
  showing = (index + slides.children.length) % slides.children.length || 0;
  slides.scrollTop = showing * slides.clientHeight;
  slides.dataset.showing = slides.children[showing]?.dataset.kind ?? "";
}

function turn(by) {
  show(showing + by);
  clearTimeout(timer);
  timer = setTimeout(turn, SLIDE_MS, 1);
}

addEventListener("keydown", (event) => {
  if (event.key === "ArrowRight" || event.key === "ArrowLeft") turn(event.key === "ArrowRight" ? 1 : -1);
  if (event.key === " ") {
    event.preventDefault();
    timer = timer ? clearTimeout(timer) : setTimeout(turn, 0, 1);
  }
});
addEventListener("dblclick", () => document.documentElement.requestFullscreen?.());
addEventListener("resize", () => show());
new MutationObserver(() => show()).observe(slides, { childList: true });
navigator.wakeLock?.request().catch(() => {});
turn(0);
