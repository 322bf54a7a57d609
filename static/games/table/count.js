// The count, line by line in the order that it is scored.
import { cardName, drawCard, drawLabel } from "../cards.js";
import { classes, html, signed } from "../../core/dom.js";
import { shortName } from "./felt.js";

export const drawCount = (lines, frame) =>
  html(
    "ol",
    { class: "count" },
    lines.map((line) => drawLine(line, frame)),
  );

/** Kicks, gifts and pegs score in the middle of a hand. The rest wait for the count. */
export const scoresAtOnce = (event) => event.kind === "scored" && ["kick", "gift", "peg"].includes(event.award.kind);

/** A word joiner keeps the two halves of a score on one line. */
export const unbroken = (text) => text.replaceAll("–", "–\u2060");

export const lineInWords = ({ title, detail, cards }) =>
  `${title}: ${[detail, ...cards.map(([card, value]) => `${value} for the ${cardName(card)}`)].join(", ")}.`;

const drawValues = (cards) =>
  html(
    "span",
    { class: "values" },
    cards.map(([card, value]) => html("span", {}, drawLabel(card), ` ${value}`)),
  );

function drawLine({ title, detail, points, card, cards, side }, frame) {
  const ours = frame.you && side === frame.seats[frame.you.seat].side;
  return html(
    "li",
    { class: classes(points === 0 && "uncounted", title === "Hang jack" && "hung", ours && points > 0 && "ours") },
    card ? drawCard(card) : html("span"),
    html("span", {}, html("strong", {}, title), html("small", {}, detail), cards.length > 0 && drawValues(cards)),
    points !== 0 && html("b", {}, signed(points), frame.you && html("i", {}, shortName(frame, side))),
  );
}
