// The count, line by line in the order that it is scored.
import { drawCard } from "./cards.js";
import { classes, html } from "./dom.js";
import { shortName } from "./felt.js";

export const drawCount = (lines, frame) =>
  html(
    "ol",
    { class: "count" },
    lines.map((line) => drawLine(line, frame)),
  );

/** A word joiner keeps the two halves of a score on one line. */
export const unbroken = (text) => text.replaceAll("–", "–\u2060");

function drawLine({ title, detail, points, card, side }, frame) {
  const ours = frame.you && side === frame.seats[frame.you.seat].side;
  return html(
    "li",
    { class: classes(points === 0 && "uncounted", title === "Hang jack" && "hung", ours && points > 0 && "ours") },
    card ? drawCard(card) : html("span"),
    html("span", {}, html("strong", {}, title), html("small", {}, detail)),
    points !== 0 &&
      html(
        "b",
        {},
        points > 0 ? `+${points}` : `−${-points}`,
        frame.you && html("i", {}, shortName(frame, side).split(" ")[0]),
      ),
  );
}
