// Lists the table's events in the log, and announces text to screen readers.

import { byId, html } from "../../core/dom.js";
import { cardName } from "../cards.js";

const LOG_LINES = 300;
const SPOKEN_LINES = 20;
const SIGNS = { "♣": "C", "♦": "D", "♥": "H", "♠": "S" };

/**
 * Add items to a list, keep only the last `limit`, and scroll to the end unless the viewer has scrolled back.
 * Scrolling forces a layout, so it is put off until the next paint, where it cannot delay the response to a tap.
 */
export function append(list, items, limit) {
  list.append(...items);
  while (list.children.length > limit) list.firstChild.remove();
  if (list.matches(".pane:not([hidden]) > :not([data-reading])")) requestAnimationFrame(() => list.scrollTo(0, 1e6));
}

// A list that the viewer has scrolled back stops following new lines.
for (const list of document.querySelectorAll(".log")) {
  list.addEventListener("scroll", () => {
    list.toggleAttribute("data-reading", list.scrollHeight - list.scrollTop - list.clientHeight > 200);
  });
}

export function log(events, replace = false) {
  if (replace) byId("log").replaceChildren();
  const lines = events.map((event) => html("li", { class: `said-${event.kind}` }, event.text));
  append(byId("log"), lines, LOG_LINES);
}

/** Write cards out in full, because a screen reader would say "J♥" as "J, black heart suit". */
export const spellOutCards = (text) =>
  text.replace(/(10|[2-9JQKA])([♣♦♥♠])/g, (_, rank, sign) => cardName((rank === "10" ? "T" : rank) + SIGNS[sign]));

export function speak(text) {
  append(byId("spoken"), [html("p", {}, spellOutCards(text))], SPOKEN_LINES);
}
