// The viewer's own cards and calls. What is legal comes from the server; nothing here knows a rule.
import { cardName, drawCard } from "./cards.js";
import { byId, capital, html } from "./dom.js";
import { arriveFrom } from "./motion.js";

const CALLS = { take: "Take it", leave: "Leave it", give: "Give a point", run: "Run the cards" };
const SUIT_ORDER = "SHCD";

let shown;
let act;

export function say(text, yours = false) {
  byId("prompt").textContent = text;
  byId("prompt").classList.toggle("yours", yours);
}

export function drawHand(frame, onAction) {
  shown = frame.you ?? { cards: [], legal: [], why_not: {} };
  act = onAction;
  const hadFocus = byId("hand").parentElement.contains(document.activeElement);
  drawCalls();
  drawCards();
  if (shown.legal.length) say(`Your turn: ${frame.task}.`, true);
  else
    say(
      frame.to_act === null || frame.state !== "playing" ? "" : `${frame.seats[frame.to_act].name} to ${frame.task}…`,
    );
  if (hadFocus && document.activeElement === document.body) {
    (document.querySelector("#calls button, .playable") ?? byId("hand").firstElementChild)?.focus({
      preventScroll: true,
    });
  }
}

const actionFor = (card) => shown.legal.find((action) => action.endsWith(` ${card}`));

function drawCalls() {
  const calls = shown.legal.filter((action) => !shown.cards.includes(action.slice(-2)));
  byId("calls").replaceChildren(
    ...calls.map((call) =>
      html("button", { class: "primary", "data-action": call, click: () => act(call) }, CALLS[call] ?? capital(call)),
    ),
  );
}

function drawCards() {
  const hand = byId("hand");
  const cards = shown.cards.toReversed().sort((a, b) => SUIT_ORDER.indexOf(a[1]) - SUIT_ORDER.indexOf(b[1]));
  for (const button of [...hand.children]) {
    if (!cards.includes(button.dataset.held)) button.remove();
  }
  const rows = Math.ceil(cards.length / (hand.parentElement.clientWidth < 600 ? 7 : 12)) || 1;
  const columns = Math.ceil(cards.length / rows) || 1;
  hand.style.setProperty("--columns", columns);

  const dealt = [];
  cards.forEach((card, index) => {
    let button = hand.querySelector(`[data-held="${card}"]`);
    if (!button) {
      button = html("button", { "data-held": card, click: (event) => choose(card, event) }, drawCard(card));
      hand.insertBefore(button, hand.children[index] ?? null);
      dealt.push(button);
    }
    const action = actionFor(card);
    button.style.setProperty("--fan", rows === 1 ? index - (columns - 1) / 2 : 0);
    button.classList.toggle("playable", Boolean(action));
    button.classList.toggle("barred", card in shown.why_not);
    if (!action) button.classList.remove("lifted");
    button.setAttribute("aria-disabled", !action);
    button.setAttribute("aria-label", cardName(card));
    button.title = shown.why_not[card] ?? "";
  });
  const pack = byId("trick").getBoundingClientRect();
  for (const [index, button] of dealt.entries()) arriveFrom(button, pack, index * 60);
}

/** Under a finger one tap lifts a card and a second plays it, since a slip cannot be taken back. */
function choose(card, event) {
  const button = event.currentTarget;
  const action = actionFor(card);
  if (!action) {
    if (card in shown.why_not) say(shown.why_not[card], true);
  } else if (event.pointerType === "touch" && !button.classList.contains("lifted")) {
    document.querySelector(".lifted")?.classList.remove("lifted");
    button.classList.add("lifted");
    say(`Tap again to ${action.split(" ")[0]} the ${cardName(card)}.`, true);
  } else {
    act(action, button.getBoundingClientRect());
  }
}
