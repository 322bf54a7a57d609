// The count, line by line in the order that it is scored.
import { drawCard } from "./cards.js";
import { classes, html } from "./dom.js";

export const drawCount = (lines) => html("ol", { class: "count" }, lines.map(drawLine));

/** A word joiner keeps the two halves of a score on one line. */
export const unbroken = (text) => text.replaceAll("–", "–\u2060");

function drawLine({ title, detail, points, card }) {
  return html(
    "li",
    { class: classes(points === 0 && "uncounted", title === "Hang jack" && "hung") },
    card ? drawCard(card) : html("span"),
    html("span", {}, html("strong", {}, title), html("small", {}, detail)),
    html("b", {}, points > 0 ? `+${points}` : points < 0 ? `−${-points}` : ""),
  );
}
