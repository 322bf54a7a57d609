// A frame says how things stand afterwards. This acts out its events first, slowly enough to follow.
import { drawCard } from "../cards.js";
import { scoresAtOnce } from "../table/count.js";
import { byId, html } from "../../core/dom.js";
import { boxOf, gatherTrick } from "../table/felt.js";
import { fly, isStill, linger, turnOver } from "../table/motion.js";
import { sound } from "./sound.js";

const DEAL_MS = 600;

/** The same frame with nothing for anyone to do. */
export const stilled = (frame) => ({
  ...frame,
  to_act: null,
  you: frame.you && { ...frame.you, legal: [], why_not: {} },
});

/** `draw` shows a frame, and takes the words to put under the table and which card is winning. */
export async function perform(frame, before, draw) {
  const stage = setStage(frame, before);
  const deals = frame.events.filter((event) => event.kind === "dealt");
  for (const event of frame.events) {
    const alreadyHeard = event.kind === "played" && event.seat === frame.you?.seat;
    if (["dealt", "kicked", "played", "game-won"].includes(event.kind) && !alreadyHeard) sound(event.kind);
    if (event.kind === "dealt") {
      await deal(stage, event, event === deals.at(-1) && frame.you?.cards, draw);
    } else if (event.kind === "kicked") {
      stage.turned = [...stage.turned, event.card];
      draw(stage, { words: event.text });
      await turnOver(document.querySelector(".turned > :last-child"), byId("trick").getBoundingClientRect());
      if (isStill()) await linger(600);
    } else if (event.kind === "trick-won") {
      await gather(stage, frame, draw);
    } else if (scoresAtOnce(event)) {
      stage.sides[event.award.side].score += event.award.points;
      sound("scored");
      const points = html("b", {}, `+${event.award.points}`);
      const shown = flash(
        html("p", { class: "points" }, points, ` ${event.text}`),
        2200 + 600 * event.award.cards.length,
      );
      // The count would cover it.
      if (frame.count) await shown;
    } else if (event.kind === "jack-won") {
      flash(html("p", { class: "points" }, event.text), 2200);
    }
  }
}

/** The table as it was when the frame's first event began. */
function setStage(frame, before) {
  const all = (kind) => frame.events.filter((event) => event.kind === kind);
  const stage = structuredClone({ ...stilled(frame), state: "playing", winner: null, count: null });
  stage.sides.forEach((side, index) => {
    side.games = before.sides[index].games;
  });
  for (const { award } of all("scored")) stage.sides[award.side].score -= award.points;
  if (all("dealt").length + all("kicked").length === 0) return stage;

  stage.turned.length -= all("kicked").length;
  stage.trumps = null;
  for (const seat of stage.seats) seat.cards -= all("dealt").reduce((sum, event) => sum + event.cards_each, 0);
  if (stage.you) {
    const held = all("dealt").some((event) => !event.run) ? [] : (before.you?.cards ?? []);
    Object.assign(stage.you, { cards: held, to_discard: 0 });
  }
  return stage;
}

/** The viewer's new cards all come with the last round, since the frame does not say which came when. */
async function deal(stage, { dealer, cards_each: each, text }, own, draw) {
  if (own) stage.you.cards = own;
  draw(stage, { words: text });
  const count = stage.seats.length;
  const flights = [];
  for (let card = 0; card < each * count && !isStill(); card++) {
    const seat = (dealer + 1 + card) % count;
    if (own && seat === stage.you.seat) continue;
    const back = byId("effects").appendChild(html("span", { class: "card-back" }));
    const from = byId("trick").getBoundingClientRect();
    flights.push(fly(back, from, boxOf(stage, seat), (DEAL_MS * card) / (each * count)).then(() => back.remove()));
  }
  await Promise.all(flights);
  for (const seat of stage.seats) seat.cards += each;
}

async function gather(stage, frame, draw) {
  const { plays, winner } = frame.last_trick;
  const hanging = frame.events.find((event) => event.kind === "jack-hung");
  const seats = stage.seats.map((seat, number) => ({ ...seat, tricks: seat.tricks - (number === winner) }));
  const words = winner === frame.you?.seat ? "You win the trick." : `${frame.seats[winner].name} wins the trick.`;
  draw({ ...stage, seats, trick: plays }, { winner, words });
  await linger(hanging ? 500 : 900);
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
  await linger(ms);
  element.remove();
}
