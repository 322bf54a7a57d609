// Opens and closes the guide to the cards that score, which the label that names trumps leads to.
import { byId, fill } from "../../core/dom.js";
import { drawCardGuide, guide } from "./trump_cards.js";

const box = byId("what-scores");
let shownSuit = null;

export function drawWhatScores({ trumps, count }) {
  if (!guide) return;
  if (trumps !== shownSuit) fill(box, trumps && drawCardGuide(trumps));
  show(!box.hidden && trumps === shownSuit && !count);
  shownSuit = trumps;
}

export const toggleWhatScores = () => show(box.hidden && Boolean(shownSuit));

function show(open) {
  box.hidden = !open;
  byId("trumps").querySelector("button")?.setAttribute("aria-expanded", open);
}

document.addEventListener("click", ({ target }) =>
  target.closest("#trumps button") ? toggleWhatScores() : show(false),
);
document.addEventListener("keydown", (event) => event.key === "Escape" && show(false));
