// Draws the count at the end of a hand, one line for each point, in the order of scoring.

import { classes, html, signed } from "../../core/dom.js";
import { cardName, drawCard, drawLabel } from "../cards.js";
import { ownSide, shortName } from "./felt.js";

export function drawCount(lines, frame) {
  const items = lines.map((line) => drawLine(line, frame));
  // The CSS uses `--turn` to reveal the lines one after another.
  for (const [index, item] of items.entries()) item.style.setProperty("--turn", Math.min(index, 5));
  return html("ol", { class: "count" }, items);
}

/** Return whether an event scores in mid-hand, as kicks, gifts and pegs do. Other points wait for the count. */
export const scoresImmediately = (event) =>
  event.kind === "scored" && ["kick", "gift", "peg"].includes(event.award.kind);

/** Add a word joiner, so that a score such as "7–4" does not break across lines. */
export const keepScoreTogether = (text) => text.replaceAll("–", "–\u2060");

export const describeCountLine = ({ title, detail, cards }) =>
  `${title}: ${[detail, ...cards.map(([card, value]) => `${value} for the ${cardName(card)}`)].join(", ")}.`;

const drawValue = ([card, value]) => html("span", {}, drawLabel(card), ` ${value}`);
const drawValues = (cards) => html("span", { class: "values" }, cards.map(drawValue));

function drawLine({ title, detail, points, card, cards, side }, frame) {
  const ours = side === ownSide(frame);
  return html(
    "li",
    { class: classes(points === 0 && "uncounted", title === "Hang jack" && "hung", ours && points > 0 && "ours") },
    card ? drawCard(card) : html("span"),
    html("span", {}, html("strong", {}, title), html("small", {}, detail), cards.length > 0 && drawValues(cards)),
    points !== 0 && html("b", {}, signed(points), frame.you && html("i", {}, shortName(frame, side))),
  );
}
