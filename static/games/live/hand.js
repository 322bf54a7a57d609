// The viewer's own cards and calls. What is legal comes from the server; nothing here knows a rule.
import { cardName, drawCard, inHandOrder } from "../cards.js";
import { pick, picksFor, settle } from "./discards.js";
import { byId, capital, fill, html, plural } from "../../core/dom.js";
import { speak } from "../table/log.js";
import { arriveFrom } from "../table/motion.js";

const CALLS = { take: "Take it", leave: "Leave it", give: "Give a point", run: "Run the cards" };
const DOUBLE_TAP_MS = 700;
const narrow = matchMedia("(max-width: 599.98px), (max-height: 479.98px)");
const NO_SEAT = { cards: [], legal: [], why_not: {}, to_discard: 0 };

let you = NO_SEAT;
/** `act` sends an action, and `redraw` shows the table again. */
let table;

export function say(text, yours = false) {
  if (yours && text !== byId("prompt").textContent) speak(text);
  byId("prompt").textContent = text;
  byId("prompt").classList.toggle("yours", yours);
}

export function drawHand(frame, callbacks, words) {
  you = frame.you ?? NO_SEAT;
  table = callbacks;
  const { picks, settled } = picksFor(you);
  fill(byId("calls"), you.to_discard ? discardButton(picks, settled) : callButtons());
  byId("call-help").textContent = (you.legal.length && you.help) || "";
  drawCards(picks, settled);

  const lifted = byId("hand").querySelector(".lifted")?.dataset.held;
  if (words) say(words);
  else if (you.to_discard && !settled) say(`Pick ${plural(you.to_discard, "card")} to discard.`, true);
  else if (lifted) sayLifted(lifted);
  else if (you.legal.length && !you.to_discard) say(`Your turn: ${frame.task}.`, true);
  else if (frame.to_act === null || frame.to_act === you.seat) say("");
  else say(`${frame.seats[frame.to_act].name} to ${frame.task}…`);
}

const sayLifted = (card) => say(`Tap again to play the ${cardName(card)}.`, true);

function callButtons() {
  return you.legal
    .filter((action) => !action.startsWith("play "))
    .map((call) => {
      const label = CALLS[call] ?? capital(call);
      const names = { "aria-label": label, "aria-description": you.means[call] };
      const help = you.means[call] && html("small", {}, you.means[call]);
      return html(
        "button",
        { class: "primary", "data-action": call, ...names, click: () => table.act(call) },
        label,
        help,
      );
    });
}

let settledAt = 0;

function discardButton(picks, settled) {
  function press(event) {
    // The button that undoes this appears under the finger, where a double tap would hit it.
    if (settled && event.timeStamp - settledAt < DOUBLE_TAP_MS) return;
    settledAt = event.timeStamp;
    settle(!settled);
    table.redraw();
  }
  if (settled) return html("button", { "data-unsettle": true, click: press }, "Change my discards");
  const short = you.to_discard - picks.length;
  const label = short ? `${picks.length} of ${you.to_discard} picked` : `Discard ${plural(picks.length, "card")}`;
  return html("button", { class: "primary", "data-settle": true, disabled: short > 0, click: press }, label);
}

function drawCards(picks, settled) {
  const hand = byId("hand");
  const cards = inHandOrder(you.cards);
  for (const button of [...hand.children]) {
    if (!cards.includes(button.dataset.held)) button.remove();
  }
  const rows = Math.ceil(cards.length / (narrow.matches ? 7 : 12)) || 1;
  const columns = Math.ceil(cards.length / rows) || 1;
  hand.style.setProperty("--columns", columns);

  const dealt = [];
  cards.forEach((card, index) => {
    let button = hand.querySelector(`[data-held="${card}"]`);
    if (!button) {
      button = html(
        "button",
        { "data-held": card, tabindex: -1, click: (event) => choose(card, event) },
        drawCard(card),
      );
      hand.insertBefore(button, hand.children[index] ?? null);
      dealt.push(button);
    }
    const playable = you.legal.includes(`play ${card}`);
    const pickable = you.to_discard > 0 && !settled;
    button.style.setProperty("--fan", rows === 1 ? index - (columns - 1) / 2 : 0);
    button.classList.toggle("playable", playable);
    button.classList.toggle("pickable", pickable);
    button.classList.toggle("barred", card in you.why_not);
    if (!playable) button.classList.remove("lifted");
    button.ariaDisabled = !(playable || pickable);
    button.ariaPressed = you.to_discard ? picks.includes(card) : null;
    button.ariaLabel = cardName(card);
    button.title = you.why_not[card] ?? "";
  });
  if (hand.firstChild && !hand.querySelector("[tabindex='0']")) hand.firstChild.tabIndex = 0;
  const pack = dealt.length && byId("trick").getBoundingClientRect();
  for (const [index, button] of dealt.entries()) arriveFrom(button, pack, (index * 600) / dealt.length);
}

/** Under a finger one tap lifts a card and a second plays it, since a slip cannot be taken back. */
function choose(card, event) {
  const button = event.currentTarget;
  if (button.classList.contains("pickable")) {
    pick(card, you);
    table.redraw();
  } else if (!button.classList.contains("playable")) {
    if (card in you.why_not) say(you.why_not[card], true);
  } else if (byTouch && event.detail > 0 && !button.classList.contains("lifted")) {
    byId("hand").querySelector(".lifted")?.classList.remove("lifted");
    button.classList.add("lifted");
    sayLifted(card);
  } else {
    table.act(`play ${card}`, button.getBoundingClientRect());
  }
}

// Safari's click does not say what made it, so the pointer is noted as it goes down.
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
