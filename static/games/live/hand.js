// Draws the viewer's cards and calls. The server says which are legal, so there are no game rules here.

import { byId, capital, fill, html, plural } from "../../core/dom.js";
import { cardName, drawSuit, SUITS } from "../cards.js";
import { speak } from "../table/log.js";
import { arriveFrom } from "../table/motion.js";
import { describeCard, drawMarkedCard, guide, sortHand } from "../table/trump_cards.js";
import { currentPicks, pick, picksDue, settle } from "./discards.js";

const CALLS = { take: "Take it", leave: "Leave it", give: "Give a point", run: "Run the cards" };
const DOUBLE_TAP_MS = 700;
const MAX_CALLS_IN_A_ROW = 5;
const narrow = matchMedia("(max-width: 599.98px), (max-height: 479.98px)");
const wide = matchMedia("(min-width: 75rem)");
const NO_SEAT = { cards: [], legal: [], why_not: {}, to_discard: 0 };

let you = NO_SEAT;
/** This holds two callbacks: `act` sends an action, and `redraw` draws the table again. */
let table;

export function showPrompt(text, yours = false) {
  if (yours && text !== byId("prompt").textContent) speak(text);
  byId("prompt").textContent = text;
  byId("prompt").classList.toggle("yours", yours);
}

export function drawHand(frame, callbacks, message) {
  you = frame.you ?? NO_SEAT;
  table = callbacks;
  const { picks, settled } = currentPicks(you);
  const calls = you.legal.filter((action) => !/^(play|discard) /.test(action));
  fill(byId("calls"), picksDue(you) ? discardButton(picks, settled) : calls.map(callButton));
  byId("calls").classList.toggle("many", calls.length > MAX_CALLS_IN_A_ROW);
  byId("call-help").textContent = (you.legal.length && you.help) || "";
  drawCards(frame, picks, settled);

  const lifted = byId("hand").querySelector(".lifted")?.dataset.held;
  if (message) showPrompt(message);
  else if (picksDue(you) && !settled) showPrompt(`Pick ${plural(you.to_discard, "card")} to discard.`, true);
  else if (lifted) promptToPlay(lifted);
  else if (you.legal.length && !picksDue(you)) showPrompt(`Your turn: ${describeTask(frame)}.`, true);
  else if (frame.to_act === null || frame.to_act === you.seat) showPrompt("");
  else if (frame.draw?.out.includes(you.seat)) showPrompt("You have no trumps, so you sit out this hand.");
  else showPrompt(`${frame.seats[frame.to_act].name} to ${frame.task}…`);
}

const describeTask = ({ task }) => (you.to_discard ? `discard ${plural(you.to_discard, "card")}, face up` : task);

/** Return what a tap on a card does, outside the picking of face-down discards. */
const verb = () => (you.to_discard ? "discard" : "play");

const promptToPlay = (card) => showPrompt(`Tap again to ${verb()} the ${cardName(card)}.`, true);

function callButton(call) {
  const suit = call.match(/^trumps (.)$/)?.[1];
  const label = SUITS[suit] ?? CALLS[call] ?? capital(call);
  const names = { "aria-label": label, "aria-description": you.means[call] };
  const help = you.means[call] && html("small", {}, you.means[call]);
  const look = suit ? `suit-call suit-${suit}` : "primary";
  const click = () => table.act(call);
  return html("button", { class: look, "data-action": call, ...names, click }, suit && drawSuit(suit), label, help);
}

let settledAt = 0;

function discardButton(picks, settled) {
  function press(event) {
    // "Change my discards" replaces the confirming button, so the second half of a double tap must be ignored.
    if (settled && event.timeStamp - settledAt < DOUBLE_TAP_MS) return;
    settledAt = event.timeStamp;
    settle(!settled);
    table.redraw();
  }
  if (settled) return html("button", { "data-unsettle": true, click: press }, "Change my discards");
  const missing = you.to_discard - picks.length;
  const label = missing ? `${picks.length} of ${you.to_discard} picked` : `Discard ${plural(picks.length, "card")}`;
  return html("button", { class: "primary", "data-settle": true, disabled: missing > 0, click: press }, label);
}

function drawCards({ trumps, draw }, picks, settled) {
  const hand = byId("hand");
  const cards = sortHand(you.cards, trumps);
  for (const button of [...hand.children]) {
    if (!cards.includes(button.dataset.held)) button.remove();
  }
  // No card is tapped before a draw, so the hand closes up into one row and leaves room for the bids.
  const closedUp = Boolean(guide?.draw) && !draw;
  const rows = Math.ceil(cards.length / (narrow.matches && !closedUp ? 7 : wide.matches ? 13 : 9)) || 1;
  hand.classList.toggle("closed-up", closedUp);
  const columns = Math.ceil(cards.length / rows) || 1;
  hand.style.setProperty("--columns", columns);

  const dealt = [];
  cards.forEach((card, index) => {
    let button = hand.querySelector(`[data-held="${card}"]`);
    if (!button) {
      button = html("button", { "data-held": card, tabindex: -1, click: chooseCard });
      dealt.push(button);
    }
    if (button !== hand.children[index]) hand.insertBefore(button, hand.children[index] ?? null);
    const description = describeCard(card, trumps);
    if (button.ariaLabel !== description) button.replaceChildren(drawMarkedCard(card, trumps));
    const playable = !picksDue(you) && you.legal.includes(`${verb()} ${card}`);
    const pickable = picksDue(you) > 0 && !settled;
    button.style.setProperty("--fan", rows === 1 ? (index - (columns - 1) / 2) * Math.min(1, 7 / columns) : 0);
    button.classList.toggle("playable", playable);
    button.classList.toggle("pickable", pickable);
    button.classList.toggle("barred", card in you.why_not);
    if (!playable) button.classList.remove("lifted");
    button.ariaDisabled = !(playable || pickable);
    button.ariaPressed = picksDue(you) ? picks.includes(card) : null;
    button.ariaLabel = description;
    button.title = you.why_not[card] ?? "";
  });
  if (hand.firstChild && !hand.querySelector("[tabindex='0']")) hand.firstChild.tabIndex = 0;
  const pack = dealt.length && byId("trick").getBoundingClientRect();
  for (const [index, button] of dealt.entries()) arriveFrom(button, pack, (index * 600) / dealt.length);
}

/** Pick or play a card. On a touch screen one tap lifts it and a second plays it, since a slip cannot be undone. */
function chooseCard(event) {
  const button = event.currentTarget;
  const card = button.dataset.held;
  if (button.classList.contains("pickable")) {
    pick(card, you);
    table.redraw();
  } else if (!button.classList.contains("playable")) {
    if (card in you.why_not) showPrompt(you.why_not[card], true);
  } else if (byTouch && event.detail > 0 && !button.classList.contains("lifted")) {
    byId("hand").querySelector(".lifted")?.classList.remove("lifted");
    button.classList.add("lifted");
    promptToPlay(card);
  } else {
    table.act(`${verb()} ${card}`, button.getBoundingClientRect());
  }
}

// Safari's click event has no pointer type, so the type is recorded on pointerdown.
let byTouch = false;
byId("hand").addEventListener("pointerdown", (event) => {
  byTouch = event.pointerType !== "mouse";
});

document.addEventListener("click", (event) => {
  const lifted = byId("hand").querySelector(".lifted");
  if (!lifted || event.target.closest("#hand button")) return;
  lifted.classList.remove("lifted");
  table.redraw();
});
