// Everything that the whole table can see: the score, the seats, trumps and the trick.
import { drawCard, drawSuit, SUITS } from "../cards.js";
import { byId, capital, classes, fill, html, plural, room } from "../../core/dom.js";
import { arriveFrom, leaveFor, slideFrom } from "./motion.js";

const PLACES = { 2: ["bottom", "top"], 3: ["bottom", "left", "right"], 4: ["bottom", "left", "top", "right"] };
const MOST_BACKS = 8;
const WAY_ROUND = "toTheRight" in room.dataset ? -1 : 1;

export function placeOf(frame, seat) {
  const count = frame.seats.length;
  return PLACES[count][(WAY_ROUND * (seat - (frame.you?.seat ?? 0)) + count) % count];
}

export const boxOf = (frame, seat) => document.querySelector(`.seat.${placeOf(frame, seat)}`).getBoundingClientRect();

/** What the viewer would call a side. */
export function shortName(frame, side) {
  const seats = frame.seats.filter((seat) => seat.side === side);
  if (side === frame.seats[frame.you?.seat]?.side) return seats.length > 1 ? "Us" : "You";
  if (seats.length > 1 && frame.you) return "Them";
  return seats.map((seat) => seat.short_name).join(" & ");
}

export function drawScores(frame) {
  const ours = frame.you && frame.seats[frame.you.seat].side;
  const sides = frame.sides.map((side, index) =>
    html(
      "p",
      { class: classes("score", index === ours && "ours"), title: side.name },
      html(
        "span",
        {},
        shortName(frame, index),
        "match" in room.dataset && html("small", {}, plural(side.games, "game")),
      ),
      html("b", {}, String(side.score).replace("-", "−")),
    ),
  );
  byId("scores").classList.toggle("crowded", sides.length > 2);
  fill(byId("scores"), sides, html("small", {}, `to ${frame.target}`));
}

/** Whether a person has the table open. `connected` is null until the server has said. */
export function presenceOf(seat, number, connected) {
  if (!connected || !seat.seated || seat.bot) return null;
  const here = connected.includes(number);
  return html("span", {
    class: classes("dot", here && "on"),
    role: "img",
    "aria-label": here ? "Connected" : "Offline",
  });
}

/** In letters. A seat at the side has only what the trick leaves it, and a bot needs none for a dot. */
const ROOM = { left: 7, right: 7, top: 14, bottom: 14 };
function nameAt(place, seat, seats) {
  const shared = seats.some((other) => other !== seat && other.name === seat.name);
  return shared || seat.name.length > ROOM[place] + (seat.bot ? 2 : 0) ? seat.short_name : seat.name;
}

export function drawSeats(frame, connected = null) {
  const calling = !frame.last_trick && frame.trick.length === 0;
  const seats = frame.seats.map((seat, number) => {
    const place = placeOf(frame, number);
    const said = frame.bid?.seat === number ? `bid ${frame.bid.points}` : calling && seat.said;
    const backs = Array.from({ length: Math.min(seat.cards, MOST_BACKS) }, () => html("span", { class: "card-back" }));
    const presence = presenceOf(seat, number, connected);
    const absent = seat.away || seat.awaited ? "Away" : presence && !connected.includes(number) && "Offline";
    return html(
      "div",
      { class: classes("seat", place, frame.to_act === number && "to-act") },
      place !== "bottom" &&
        html("span", { class: "backs", role: "img", "aria-label": plural(seat.cards, "card") }, backs),
      html("span", { class: "name", title: seat.name }, presence, nameAt(place, seat, frame.seats)),
      html(
        "span",
        { class: "marks" },
        frame.to_act === number && frame.seconds_left != null && html("span", { class: "clock", role: "timer" }),
        absent && html("span", { class: "absent" }, absent),
        frame.dealer === number && html("span", { class: "dealer" }, "Dealer"),
        said && html("span", { class: "said" }, capital(said)),
        seat.tricks > 0 && html("span", {}, plural(seat.tricks, "trick")),
      ),
    );
  });
  fill(byId("seats"), seats);
}

export function drawTrumps(frame) {
  const suit = frame.trumps;
  fill(
    byId("trumps"),
    frame.turned.length > 0 && html("span", { class: "turned" }, frame.turned.slice(-3).map(drawCard)),
    suit &&
      html(
        "span",
        { class: `named suit-${suit}` },
        drawSuit(suit),
        " Trumps",
        html("span", { class: "visually-hidden" }, ` are ${SUITS[suit]}`),
      ),
    !suit && frame.turned.length > 0 && "Turned up",
  );
}

/** Cards already on the table stay where they are; a new one travels from its seat, or from `origin`. */
export function drawTrick(frame, { winner, origin } = {}) {
  const trick = byId("trick");
  for (const lying of [...trick.children]) {
    if (!frame.trick.some((play) => play.card === lying.dataset.played)) lying.remove();
  }
  for (const { seat, card } of frame.trick) {
    let lying = trick.querySelector(`[data-played="${card}"]`);
    if (!lying) {
      lying = trick.appendChild(html("div", { class: placeOf(frame, seat), "data-played": card }, drawCard(card)));
      if (origin) slideFrom(lying, origin);
      else arriveFrom(lying, boxOf(frame, seat));
    }
    lying.classList.toggle("winning", seat === winner);
  }
}

export function gatherTrick(frame, winner) {
  return Promise.all([...byId("trick").children].map((lying) => leaveFor(lying, boxOf(frame, winner))));
}
