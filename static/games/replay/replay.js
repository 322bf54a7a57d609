// Steps through a finished game with every hand face up. The URL's fragment names the move, as #hand.step.
import { request } from "../../core/requests.js";
import "../table/preferences.js";
import { byId, classes, fill, html } from "../../core/dom.js";
import { drawCount, drawSums, keepScoreTogether, scoresImmediately } from "../table/count.js";
import { drawScores, drawSeats, drawTrick, drawTrumps } from "../table/felt.js";
import { log, spellOutCards } from "../table/log.js";
import { openPanel } from "../table/panel.js";
import { room } from "../table/room.js";
import { drawMarkedCard, sortHand } from "../table/trump_cards.js";
import { drawDealCheck } from "./deal_check.js";

const HANDS = byId("hand-number").length;
const MAX_CARDS_BESIDE_NAME = 8;
const loaded = new Map();
let hand = 1;
let step = 0;
let latestRequest = 0;
let pending = Promise.resolve();

async function loadHand(number) {
  if (!loaded.has(number)) {
    const response = await request(`${room.dataset.replay}hands/${number}.json`);
    const { deal, steps: moves } = await response.json();
    loaded.set(number, { deal, moves, steps: moves.flatMap(splitIntoSteps) });
  }
  return loaded.get(number);
}

/** Split a hand's last move into two steps: the move with its trick still on the table, and then the count. */
function splitIntoSteps(frame) {
  const won = frame.events.some((event) => event.kind === "trick-won");
  const move = { ...frame, trick: won ? frame.last_trick.plays : frame.trick, taker: won && frame.last_trick.winner };
  if (!frame.count && !frame.over) return [move];
  const isOfTheCount = (event) =>
    ["scored", "carried", "hand-ended", "game-won", "game-drawn"].includes(event.kind) && !scoresImmediately(event);
  const counted = frame.events.filter(isOfTheCount);
  const sides = structuredClone(frame.sides);
  for (const { award } of counted) if (award) sides[award.side].score -= award.points;
  return [
    { ...move, events: frame.events.filter((event) => !isOfTheCount(event)), sides },
    { ...frame, events: counted, ended: true },
  ];
}

async function goTo(wantedHand, wantedStep) {
  const number = Math.min(HANDS, Math.max(1, wantedHand));
  const thisRequest = ++latestRequest;
  let found;
  try {
    found = await loadHand(number);
  } catch (error) {
    byId("connection").textContent = `That hand could not be loaded. ${error.message}`;
    return;
  }
  if (thisRequest !== latestRequest) return;
  hand = number;
  step = Math.min(found.steps.length - 1, Math.max(0, wantedStep));
  draw(found.steps);
  drawDealCheck(hand, found.deal, found.moves);
}

/** Takes a step once the earlier ones are drawn, so that a tap is not lost while a hand is loading. */
function move(by) {
  pending = pending.then(() => takeStep(by));
}

/** Steps forwards or back, crossing into the next or the previous hand at either end. */
function takeStep(by) {
  const last = (loaded.get(hand)?.steps.length ?? 1) - 1;
  if (step + by > last && hand < HANDS) return goTo(hand + 1, 0);
  if (step + by < 0 && hand > 1) return goTo(hand - 1, Number.POSITIVE_INFINITY);
  return goTo(hand, step + by);
}

function draw(steps) {
  const frame = steps[step];
  byId("connection").textContent = "";
  byId("overlay").hidden = !room.classList.toggle("at-rest", Boolean(frame.ended));
  const heading = frame.over ? keepScoreTogether(frame.outcome) : "The count";
  const count = frame.count && [drawCount(frame.count, frame), drawSums(frame)];
  fill(byId("overlay-body"), frame.ended && [html("h2", {}, heading), count]);
  drawScores(frame);
  drawSeats(frame);
  drawTrumps(frame);
  drawTrick(frame, { winner: frame.taker });
  const openHands = frame.seats.map((_, seat) => drawOpenHand(frame, seat));
  fill(byId("open-hands"), openHands);
  byId("open-hands").classList.toggle("long", steps[0].held[0].length > MAX_CARDS_BESIDE_NAME);

  const caption = frame.ended ? frame.outcome : frame.events.map((event) => event.text).join(". ");
  fill(byId("caption"), sentence(caption), frame.advice && sentence(frame.advice.text, "advice"));
  const eventsSoFar = steps.slice(0, step + 1).flatMap((earlier) => earlier.events);
  log(eventsSoFar, true);
  byId("hand-number").value = hand;
  byId("previous-hand").ariaDisabled = byId("previous-step").ariaDisabled = hand === 1 && step === 0;
  byId("next-hand").ariaDisabled = byId("next-step").ariaDisabled = hand === HANDS && step === steps.length - 1;

  history.replaceState(null, "", `#${hand}.${step}`);
  const link = document.querySelector(".share input");
  link.value = link.nextElementSibling.dataset.copy = link.defaultValue + location.hash;
}

function sentence(text, kind = "") {
  return [
    html("span", { class: kind, "aria-hidden": "true" }, text),
    html("span", { class: "visually-hidden" }, spellOutCards(text)),
  ];
}

function drawOpenHand(frame, seat) {
  const discards = frame.discards.filter((discard) => discard.seat === seat).map((discard) => discard.card);
  const advised = frame.advice?.action.split(" ")[1];
  const drawFace = (card) => drawMarkedCard(card, frame.trumps);
  const held = sortHand(frame.held[seat], frame.trumps).map((card) =>
    html("span", { class: classes(card === advised && "hinted") }, drawFace(card)),
  );
  const thrown = discards.map((card) => html("span", { class: "discarded", title: "Discarded" }, drawFace(card)));
  const divider = thrown.length > 0 && html("i", { class: "visually-hidden" }, "Discarded:");
  const cards = html("span", { class: "cards" }, held, divider, thrown);
  return html(
    "li",
    { class: classes(frame.to_act === seat && "to-act") },
    html("b", {}, frame.seats[seat].name),
    cards,
  );
}

function goToFragment() {
  const [, wantedHand = 1, wantedStep = 0] = location.hash.match(/^#(\d+)\.(\d+)$/) ?? [];
  pending = goTo(Number(wantedHand), Number(wantedStep));
}

const CONTROLS = {
  "previous-step": ["ArrowLeft", () => move(-1)],
  "next-step": ["ArrowRight", () => move(1)],
  "previous-hand": ["ArrowUp", () => goTo(step > 0 ? hand : hand - 1, 0)],
  "next-hand": ["ArrowDown", () => (hand < HANDS ? goTo(hand + 1, 0) : goTo(hand, Number.POSITIVE_INFINITY))],
};
for (const [id, [key, go]] of Object.entries(CONTROLS)) {
  byId(id).addEventListener("click", go);
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || event.metaKey || event.target.matches("input, select, .log")) return;
    event.preventDefault();
    go();
  });
}
byId("hand-number").addEventListener("change", (event) => goTo(Number(event.target.value), 0));
addEventListener("hashchange", goToFragment);
if (byId("panel").open) openPanel("about");
goToFragment();
