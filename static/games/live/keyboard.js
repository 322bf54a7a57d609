// Lets the viewer play by keyboard. The letter keys can be turned off, because speech input can trigger them.

import { byId, plural } from "../../core/dom.js";
import { cardName, SUITS } from "../cards.js";
import { gameLength } from "../table/felt.js";
import { speak } from "../table/log.js";
import { closePanel, openPanel } from "../table/panel.js";
import { isEnabled } from "../table/preferences.js";
import { describeCard, sortHand } from "../table/trump_cards.js";
import { toggleWhatScores } from "../table/what_scores.js";
import { askForHint } from "./hint.js";
import { toggleLastTrick } from "./last_trick.js";

const area = document.querySelector(".table-area");
const visible = (selector) => [...area.querySelectorAll(selector)].filter((element) => element.offsetParent);
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
/** Selectors for the controls that the viewer may need to use next, most urgent first. */
const FOCUS_ORDER = [
  "#notice button",
  "#overlay :is([data-next], #when-closed .primary)",
  "[data-action]",
  "[data-settle]:enabled",
  ".playable",
  ".pickable",
];

let frame;
let byKeyboard = false;

/** Move the focus to the next control to use, unless the viewer has deliberately put it elsewhere. */
export function guideFocus(shown) {
  frame = shown;
  if (!byKeyboard) return;
  const focused = document.activeElement;
  const free = focused === document.body || !focused.offsetParent || focused.closest(".hand, .calls");
  if (!free) return;
  const choices = FOCUS_ORDER.map(visible).find((found) => found.length) ?? [];
  const staying =
    choices.includes(focused) || (!choices.length && focused.matches("[data-held]") && focused.offsetParent);
  if (!staying) focus(choices[0] ?? visible("[data-held]")[0]);
}

function focus(element) {
  if (element?.dataset.held) {
    for (const card of byId("hand").children) card.tabIndex = card === element ? 0 : -1;
  }
  element?.focus({ preventScroll: true });
}

function step(by) {
  const row = visible(".own button:enabled");
  const at = row.indexOf(document.activeElement);
  focus(at < 0 ? row[0] : row.at((at + by) % row.length));
}

function goToRank(rank) {
  const cards = visible(`[data-held^="${rank}"]`);
  focus(cards[(cards.indexOf(document.activeElement) + 1) % cards.length]);
}

function speakPosition() {
  const name = (seat) => frame.seats[seat].name;
  const describeDraw = ({ out }, seat, kept) =>
    out.includes(seat) ? `${name(seat)} has no trumps left` : `${name(seat)} kept ${plural(kept, "trump")}`;
  const parts = [
    `${frame.sides.map((side) => `${side.name} ${side.score}`).join(", ")}, playing ${gameLength(frame)}`,
    frame.trumps && `${SUITS[frame.trumps]} are trumps`,
    !frame.trumps && frame.turned.length && `The ${cardName(frame.turned.at(-1))} is turned up`,
    frame.dealer !== null && `${name(frame.dealer)} dealt`,
    frame.bid && `${name(frame.bid.seat)} bid ${frame.bid.points}`,
    frame.muck && `The muck is worth ${frame.muck}`,
    frame.taken && `In this hand, ${frame.sides.map((side, at) => `${side.name} have ${frame.taken[at]}`).join(", ")}`,
    ...(frame.draw?.kept.map((kept, seat) => describeDraw(frame.draw, seat, kept)) ?? []),
    ...frame.trick.map(({ seat, card }) => `${name(seat)} played the ${describeCard(card, frame.trumps)}`),
    frame.to_act !== null && `${name(frame.to_act)} to ${frame.task}`,
    frame.you?.cards.length && describeOwnCards(frame),
  ];
  speak(`${parts.filter(Boolean).join(". ")}.`);
}

export function describeOwnCards({ you, trumps }) {
  const names = sortHand(you.cards, trumps).map((card) => describeCard(card, trumps));
  return `You hold ${names.join("; ") || "no cards"}`;
}

function readWhatScores() {
  toggleWhatScores();
  const box = byId("what-scores");
  const parts = [...box.querySelectorAll("h2, .card, p")].map((part) => part.ariaLabel ?? part.textContent);
  if (!box.hidden) speak(parts.join(". "));
}

function openChat() {
  openPanel("chat");
  byId("chat-form").elements.text.focus();
}

const LETTERS = { H: askForHint, L: toggleLastTrick, S: speakPosition, C: openChat, W: readWhatScores };

document.addEventListener("pointerdown", () => {
  byKeyboard = false;
});

document.addEventListener("keydown", (event) => {
  byKeyboard = true;
  const { target } = event;
  const key = event.key?.toUpperCase();
  if (!frame || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "ESCAPE" && byId("panel").contains(target)) {
    closePanel();
    target.blur();
    guideFocus(frame);
  }
  if (target.matches("input") || !(area.contains(target) || target === document.body)) return;

  const letters = !isEnabled("no-letter-keys");
  if (event.key in STEPS) step(STEPS[event.key]);
  else if (key in LETTERS && letters) LETTERS[key]();
  else if (/^[2-9TJQKAX]$/.test(key) && letters) goToRank(key);
  // A key that is held down must not play a second card.
  else if (!(event.repeat && key === "ENTER")) return;
  event.preventDefault();
});
