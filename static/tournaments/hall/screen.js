// Turns the big screen's slides. They are stacked in one box that scrolls, so a live update does not restart them.
import "./keep_awake.js";
import "./timers.js";

const SLIDE_MS = 9000;
/** The slides that tell people their table (the calls and the A–Z list) are repeated after this many other slides. */
const OTHERS_IN_A_ROW = 3;
/** Text shrinks as far as this scale to keep each name on one line. If that is not enough, names wrap. */
const SMALLEST_UNWRAPPED = 0.65;
const SMALLEST = 0.35;

const slides = document.getElementById("slides");
let showing = 0;
let timer;

function runningOrder() {
  const all = [...slides.children];
  const tables = all.filter((slide) => ["calls", "names"].includes(slide.dataset.kind));
  const others = all.filter((slide) => !tables.includes(slide));
  if (!others.length) return tables;
  return others.flatMap((slide, index) => (index % OTHERS_IN_A_ROW ? [slide] : [...tables, slide]));
}

const isTooWide = (part) => part.scrollWidth > part.clientWidth + 1;

/** Shrinks a slide's text until the whole slide fits, so that no name is ever cut. */
function fit(slide) {
  for (const smallest of [SMALLEST_UNWRAPPED, SMALLEST]) {
    slide.classList.toggle("crowded", smallest === SMALLEST);
    for (let scale = 1; scale > smallest; scale *= 0.95) {
      slide.style.setProperty("--fit", scale);
      if (slide.scrollHeight <= slide.clientHeight && ![...slide.children].some(isTooWide)) return;
    }
  }
}

function show(index = showing) {
  const order = runningOrder();
  showing = (index + order.length) % order.length || 0;
  const slide = order[showing];
  if (!slide) return;
  fit(slide);
  slides.scrollTop += slide.getBoundingClientRect().top - slides.getBoundingClientRect().top;
  slides.dataset.showing = slide.dataset.kind ?? "";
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
new ResizeObserver(() => show()).observe(slides);
document.addEventListener("live-update", () => show());
turn(0);
