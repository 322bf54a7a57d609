// The table's events in words: listed for everyone, and spoken by a screen reader.
import { cardName } from "../cards.js";
import { byId, html } from "../../core/dom.js";

const LOG_LINES = 300;
const SPOKEN_LINES = 20;
const SIGNS = { "♣": "C", "♦": "D", "♥": "H", "♠": "S" };

/** Scrolling waits for the next frame, since measuring now would make a tap wait for a layout. */
export function append(list, items, most) {
  list.append(...items);
  while (list.children.length > most) list.firstChild.remove();
  if (list.matches(".pane:not([hidden]) > :not([data-reading])")) requestAnimationFrame(() => list.scrollTo(0, 1e6));
}

// Someone who has scrolled back is left where they are.
for (const list of document.querySelectorAll(".log")) {
  list.addEventListener("scroll", () => {
    list.toggleAttribute("data-reading", list.scrollHeight - list.scrollTop - list.clientHeight > 200);
  });
}

export function log(events, afresh = false) {
  if (afresh) byId("log").replaceChildren();
  const lines = events.map((event) => html("li", { class: `said-${event.kind}` }, event.text));
  append(byId("log"), lines, LOG_LINES);
}

/** A reader would say "J♥" as "J, black heart suit". */
export const inWords = (text) =>
  text.replace(/(10|[2-9JQKA])([♣♦♥♠])/g, (_, rank, sign) => cardName((rank === "10" ? "T" : rank) + SIGNS[sign]));

export function speak(text) {
  append(byId("spoken"), [html("p", {}, inWords(text))], SPOKEN_LINES);
}
