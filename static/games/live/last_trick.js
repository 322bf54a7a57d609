// Shows the last trick on request or, before a hand's first trick is over, the count of the previous hand.

import { byId, classes, fill, html } from "../../core/dom.js";
import { describeCountLine, drawCount } from "../table/count.js";
import { speak } from "../table/log.js";
import { drawMarkedCard } from "../table/trump_cards.js";

const button = byId("look-back");
const box = byId("looked-back");
let lastCount = null;
let spoken = "";

export function setLastCount(count) {
  lastCount = count;
}

export function drawLastTrick(frame) {
  const trick = frame.last_trick;
  const label = trick ? "Last trick" : "Last hand";
  if (label !== button.textContent || frame.count) show(false);
  button.textContent = label;
  button.hidden = !(trick || lastCount?.length);
  const name = (seat) => frame.seats[seat].name;
  const drawPlay = ({ seat, card }) =>
    html(
      "li",
      { class: classes(seat === trick.winner && "winning") },
      drawMarkedCard(card, frame.trumps),
      frame.seats[seat].short_name,
    );
  if (trick) {
    fill(box, html("ol", { class: "plays" }, trick.plays.map(drawPlay)), html("p", {}, `Won by ${name(trick.winner)}`));
    const cards = [...box.querySelectorAll(".card")].map(
      (card, at) => `${name(trick.plays[at].seat)}, ${card.ariaLabel}`,
    );
    spoken = `Last trick: ${cards.join("; ")}. Won by ${name(trick.winner)}.`;
  } else if (lastCount) {
    fill(box, drawCount(lastCount, frame));
    spoken = `Last hand. ${lastCount.map(describeCountLine).join(" ")}`;
  }
}

export function toggleLastTrick() {
  show(box.hidden && !button.hidden);
  if (!box.hidden) speak(spoken);
}

function show(open) {
  box.hidden = !open;
  button.ariaExpanded = open;
}

document.addEventListener("click", (event) => (event.target === button ? toggleLastTrick() : show(false)));
document.addEventListener("keydown", (event) => event.key === "Escape" && show(false));
