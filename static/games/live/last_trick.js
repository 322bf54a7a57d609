// The last trick on request; or, before there is one, the count of the hand before.
import { drawCard } from "../cards.js";
import { drawCount, lineInWords } from "../table/count.js";
import { byId, classes, fill, html } from "../../core/dom.js";
import { speak } from "../table/log.js";

const button = byId("look-back");
const box = byId("looked-back");
let lastCount = null;
let spoken = "";

export function keepCount(count) {
  lastCount = count;
}

export function drawLookBack(frame) {
  const trick = frame.last_trick;
  const label = trick ? "Last trick" : "Last hand";
  if (label !== button.textContent || frame.count) show(false);
  button.textContent = label;
  button.hidden = !(trick || lastCount?.length);
  const name = (seat) => frame.seats[seat].name;
  const drawPlay = ({ seat, card }) =>
    html("li", { class: classes(seat === trick.winner && "winning") }, drawCard(card), frame.seats[seat].short_name);
  if (trick) {
    fill(box, html("ol", { class: "plays" }, trick.plays.map(drawPlay)), html("p", {}, `Won by ${name(trick.winner)}`));
    const cards = [...box.querySelectorAll(".card")].map(
      (card, at) => `${name(trick.plays[at].seat)}, ${card.ariaLabel}`,
    );
    spoken = `Last trick: ${cards.join("; ")}. Won by ${name(trick.winner)}.`;
  } else if (lastCount) {
    fill(box, drawCount(lastCount, frame));
    spoken = `Last hand. ${lastCount.map(lineInWords).join(" ")}`;
  }
}

export function toggleLookBack() {
  show(box.hidden && !button.hidden);
  if (!box.hidden) speak(spoken);
}

function show(open) {
  box.hidden = !open;
  button.ariaExpanded = open;
}

document.addEventListener("click", (event) => (event.target === button ? toggleLookBack() : show(false)));
document.addEventListener("keydown", (event) => event.key === "Escape" && show(false));
