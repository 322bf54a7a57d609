// Animates a frame's events, slowly enough to follow, before the frame's final position is drawn.

import { byId, html } from "../../core/dom.js";
import { drawCard } from "../cards.js";
import { scoresImmediately } from "../table/count.js";
import { gatherTrick, seatBox } from "../table/felt.js";
import { fly, isMotionOff, pause, turnOver } from "../table/motion.js";
import { trumpOrder } from "../table/trump_cards.js";
import { sound } from "./sound.js";

const DEAL_MS = 600;

/** Return a copy of a frame in which it is nobody's turn. */
export const withoutTurn = (frame) => ({
  ...frame,
  to_act: null,
  you: frame.you && { ...frame.you, legal: [], why_not: {} },
});

/**
 * Animate each of a frame's events in turn. `before` is the previous frame.
 * `draw(frame, options)` is called to draw each step. The options may give a `message` and the trick's `winner`.
 */
export async function animateEvents(frame, before, draw) {
  const scene = rewind(frame, before);
  const deals = frame.events.filter((event) => event.kind === "dealt");
  for (const event of frame.events) {
    const alreadyHeard = event.kind === "played" && event.seat === frame.you?.seat;
    if (["dealt", "kicked", "played", "game-won"].includes(event.kind) && !alreadyHeard) sound(event.kind);
    if (event.kind === "dealt") {
      await deal(scene, event, event === deals.at(-1) && frame.you?.cards, draw);
    } else if (event.kind === "kicked") {
      scene.turned = [...scene.turned, event.card];
      draw(scene, { message: event.text });
      await turnOver(document.querySelector(".turned > :last-child"), byId("trick").getBoundingClientRect());
      if (isMotionOff()) await pause(600);
    } else if (event.kind === "drew") {
      await makeDraw(scene, frame, event, draw);
    } else if (event.kind === "trick-won") {
      await gather(scene, frame, draw);
    } else if (scoresImmediately(event)) {
      scene.sides[event.award.side].score += event.award.points;
      sound("scored");
      const points = html("b", {}, `+${event.award.points}`);
      const readingTime = 2200 + 600 * event.award.cards.length;
      const shown = flash(html("p", { class: "points" }, points, ` ${event.text}`), readingTime);
      // Wait for the points to be read, because the count is about to cover them.
      if (frame.count) await shown;
    } else if (isAnnounced(event) && !frame.count) {
      // After the last trick this would lie across the count, which says the same.
      flash(html("p", { class: "points" }, event.text), 2200);
    }
  }
}

/** Return whether an event would pass unnoticed unless it were written across the felt. */
const isAnnounced = ({ kind, card }) =>
  ["jack-won", "counters-taken", "passed-over"].includes(kind) || (kind === "discarded" && Boolean(card));

/** Return the position before the frame's first event, which the animations then advance. */
function rewind(frame, before) {
  const all = (kind) => frame.events.filter((event) => event.kind === kind);
  const scene = structuredClone({ ...withoutTurn(frame), state: "playing", over: false, winner: null, count: null });
  scene.sides.forEach((side, index) => {
    side.games = before.sides[index].games;
  });
  for (const { award } of all("scored")) scene.sides[award.side].score -= award.points;
  scene.muck = before.muck;
  if (all("drew").length > 0) {
    Object.assign(scene, { draw: null, taken: null, seats: before.seats });
    if (scene.you) Object.assign(scene.you, { cards: before.you?.cards ?? [], to_discard: 0 });
  }
  if (all("dealt").length + all("kicked").length === 0) return scene;

  scene.turned.length -= all("kicked").length;
  scene.trumps = null;
  for (const seat of scene.seats) seat.cards -= all("dealt").reduce((sum, event) => sum + event.cards_each, 0);
  if (scene.you) {
    const held = all("dealt").some((event) => !event.run) ? [] : (before.you?.cards ?? []);
    Object.assign(scene.you, { cards: held, to_discard: 0 });
  }
  return scene;
}

/**
 * Animate one round of dealing. `own` is the viewer's whole hand, and is passed only with the frame's last round,
 * because the frame does not say which round brought each card.
 */
async function deal(scene, { dealer, cards_each: each, text }, own, draw) {
  if (own) scene.you.cards = own;
  draw(scene, { message: text });
  const count = scene.seats.length;
  const flights = [];
  for (let card = 0; card < each * count && !isMotionOff(); card++) {
    const seat = (dealer + 1 + card) % count;
    if (own && seat === scene.you.seat) continue;
    const back = byId("effects").appendChild(html("span", { class: "card-back" }));
    const from = byId("trick").getBoundingClientRect();
    flights.push(fly(back, from, seatBox(scene, seat), (DEAL_MS * card) / (each * count)).then(() => back.remove()));
  }
  await Promise.all(flights);
  for (const seat of scene.seats) seat.cards += each;
}

/** Show a draw in three steps: the hand as dealt with its trumps first, then the trumps alone, then the new cards. */
async function makeDraw(scene, frame, { text }, draw) {
  draw(scene, { message: `${frame.events.find((event) => event.kind === "trumps-made").text}.` });
  await pause(1500);
  if (scene.you) scene.you.cards = scene.you.cards.filter((card) => trumpOrder(frame.trumps).includes(card));
  draw(scene, { message: "Everyone keeps only trumps, and draws." });
  await pause(1300);
  sound("dealt");
  flash(html("p", { class: "points" }, text), 4000);
}

async function gather(scene, frame, draw) {
  const { plays, winner } = frame.last_trick;
  const hanging = frame.events.find((event) => event.kind === "jack-hung");
  const seats = scene.seats.map((seat, number) => ({ ...seat, tricks: seat.tricks - (number === winner) }));
  const message = winner === frame.you?.seat ? "You win the trick." : `${frame.seats[winner].name} wins the trick.`;
  draw({ ...scene, seats, trick: plays }, { winner, message });
  await pause(hanging ? 500 : 900);
  if (hanging) await hangJack(hanging);
  await gatherTrick(frame, winner);
}

function hangJack({ card, text }) {
  sound("jack-hung");
  const dangling = html("span", { class: "dangling" }, drawCard(card));
  return flash(html("div", { class: "hang-jack" }, dangling, html("strong", {}, "Hang jack!"), text), 2000);
}

async function flash(element, ms) {
  byId("effects").append(element);
  await pause(ms);
  element.remove();
}
