// Draws the count at the end of a hand, one line for each point, in the order of scoring.

import { classes, html, signed } from "../../core/dom.js";
import { cardName, drawCard, drawLabel } from "../cards.js";
import { figure, ownSide, shortName } from "./felt.js";
import { guide } from "./trump_cards.js";

const MAX_ROOMY_LINES = 6;

const isVerdict = ({ title }) => title === "Bid made" || title === "Set back";

export function drawCount(lines, frame) {
  const isLong = lines.length > MAX_ROOMY_LINES;
  // A long count runs off a phone's screen, so what became of the bid goes first.
  const ordered = isLong ? [...lines.filter(isVerdict), ...lines.filter((line) => !isVerdict(line))] : lines;
  const items = ordered.map((line) => drawLine(line, frame));
  // The CSS uses `--turn` to reveal the lines one after another.
  for (const [index, item] of items.entries()) item.style.setProperty("--turn", Math.min(index, 5));
  return html("ol", { class: classes("count", isLong && "long") }, items);
}

/** Draw how the count changed each side's score, in the games whose points are too many to add up at a glance. */
export function drawSums(frame) {
  if (!guide || !frame.count || frame.deal) return null;
  const rows = frame.sides.map(({ score }, side) => {
    const change = frame.count.reduce((sum, line) => sum + (line.side === side ? line.points : 0), 0);
    const sum = `${figure(score - change)} ${change < 0 ? "−" : "+"} ${Math.abs(change)} =`;
    return html("li", {}, html("span", { class: "grow" }, shortName(frame, side)), sum, html("b", {}, figure(score)));
  });
  return html("ul", { class: "sums", "aria-label": "The new score" }, rows);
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
  const look = isVerdict({ title }) ? "verdict" : points === 0 && "uncounted";
  return html(
    "li",
    { class: classes(look, title === "Hang jack" && "hung", ours && points > 0 && "ours") },
    card ? drawCard(card) : html("span"),
    html("span", {}, html("strong", {}, title), html("small", {}, detail), cards.length > 0 && drawValues(cards)),
    points !== 0 && html("b", {}, signed(points), frame.you && html("i", {}, shortName(frame, side))),
  );
}
