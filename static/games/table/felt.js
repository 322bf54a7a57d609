// Draws what everyone at the table can see: the score, the seats, trumps and the trick.

import { byId, capital, classes, fill, html, plural } from "../../core/dom.js";
import { drawCard, drawLabel, drawSuit, SUITS } from "../cards.js";
import { arriveFrom, leaveFor, slideFrom } from "./motion.js";
import { room } from "./room.js";
import { drawMarkedCard, guide } from "./trump_cards.js";
import { drawWhatScores } from "./what_scores.js";

const PLACES = { 2: ["bottom", "top"], 3: ["bottom", "left", "right"], 4: ["bottom", "left", "top", "right"] };
const MAX_CARD_BACKS = 8;
const DIRECTION = "toTheRight" in room.dataset ? -1 : 1;

/** Return where a seat is drawn, with the viewer's seat at the bottom. */
export function placeOf(frame, seat) {
  const count = frame.seats.length;
  return PLACES[count][(DIRECTION * (seat - (frame.you?.seat ?? 0)) + count) % count];
}

export const seatBox = (frame, seat) => document.querySelector(`.seat.${placeOf(frame, seat)}`).getBoundingClientRect();

export const ownSide = (frame) => frame.seats[frame.you?.seat]?.side;

/** Return the viewer's name for a side, such as "Us", "Them" or "Ann & Bo". */
export function shortName(frame, side) {
  const seats = frame.seats.filter((seat) => seat.side === side);
  if (side === ownSide(frame)) return seats.length > 1 ? "Us" : "You";
  if (seats.length > 1 && frame.you) return "Them";
  return seats.map((seat) => seat.short_name).join(" & ");
}

/** Say how long the game is, as in "to 14" or "hand 3 of 8". */
export function gameLength({ target, hand, hands, deal }) {
  if (deal) return `deal ${deal}`;
  if (!hands) return `to ${target}`;
  return hand > hands ? "extra hand" : `hand ${hand} of ${hands}`;
}

export const figure = (score) => String(score).replace("-", "−");

/** Say what a side has taken in this hand, in a game whose counters are not added until the count. */
function describeTaken({ taken, bid, seats, count }, side) {
  if (!taken || count) return null;
  return seats[bid.seat].side === side ? `took ${taken[side]} of ${bid.points}` : `took ${taken[side]}`;
}

export function drawScores(frame) {
  const sides = frame.sides.map((side, index) => {
    const games = "match" in room.dataset && !frame.hands && html("small", {}, plural(side.games, "game"));
    const taken = describeTaken(frame, index);
    return html(
      "p",
      { class: classes("score", index === ownSide(frame) && "ours"), title: side.name },
      html("span", {}, shortName(frame, index), games, taken && html("small", { class: "taken" }, taken)),
      html("b", {}, figure(side.score)),
    );
  });
  const muck = frame.muck && html("b", { class: "muck" }, `muck ${frame.muck}`);
  byId("scores").classList.toggle("crowded", sides.length > 2);
  fill(byId("scores"), sides, html("small", {}, gameLength(frame), muck));
}

/** Draw the dot that shows whether a person has the table open. `connected` is null until the server reports it. */
export function drawPresence(seat, number, connected) {
  if (!connected || !seat.seated || seat.bot) return null;
  const here = connected.includes(number);
  const label = here ? "Connected" : "Offline";
  return html("span", { class: classes("dot", here && "on"), role: "img", "aria-label": label });
}

/**
 * The most characters of a name that fit at each place. The trick leaves less room at the left and right.
 * A bot's name may be two characters longer, because it has no presence dot beside it.
 */
const MAX_NAME_LENGTH = { left: 7, right: 7, top: 14, bottom: 14 };
function nameThatFits(place, seat, seats) {
  const hasNamesake = seats.some((other) => other !== seat && other.name === seat.name);
  return hasNamesake || seat.name.length > MAX_NAME_LENGTH[place] + (seat.bot ? 2 : 0) ? seat.short_name : seat.name;
}

export function drawSeats(frame, connected = null) {
  const calling = !frame.last_trick && frame.trick.length === 0 && !frame.draw;
  const seats = frame.seats.map((seat, number) => {
    const place = placeOf(frame, number);
    const said = frame.bid?.seat === number ? `bid ${frame.bid.points}` : calling && seat.said;
    const backs = Array.from({ length: Math.min(seat.cards, MAX_CARD_BACKS) }, () =>
      html("span", { class: "card-back" }),
    );
    const presence = drawPresence(seat, number, connected);
    const absent = seat.away || seat.awaited ? "Away" : presence && !connected.includes(number) && "Offline";
    return html(
      "div",
      { class: classes("seat", place, frame.to_act === number && "to-act") },
      place !== "bottom" &&
        html("span", { class: "backs", role: "img", "aria-label": plural(seat.cards, "card") }, backs),
      html("span", { class: "name", title: seat.name }, presence, nameThatFits(place, seat, frame.seats)),
      html(
        "span",
        { class: "marks" },
        frame.to_act === number && frame.seconds_left != null && html("span", { class: "clock", role: "timer" }),
        absent && html("span", { class: "absent" }, absent),
        frame.dealer === number && html("span", { class: "dealer" }, "Dealer"),
        said && html("span", { class: "said" }, capital(said)),
        frame.draw ? drawKept(frame.draw, number) : seat.tricks > 0 && html("span", {}, plural(seat.tricks, "trick")),
      ),
    );
  });
  fill(byId("seats"), seats);
}

/** Draw what the draw showed of a seat. It stands in place of the seat's tricks, which score nothing in such games. */
function drawKept({ kept, out }, seat) {
  if (out.includes(seat)) return html("span", { class: "absent" }, "No trumps");
  return html("span", { class: "kept" }, `Kept ${kept[seat]}`, html("i", {}, kept[seat] === 1 ? " trump" : " trumps"));
}

export function drawTrumps(frame) {
  const suit = frame.trumps;
  const spokenSuit = html("span", { class: "visually-hidden" }, ` are ${SUITS[suit]}`);
  const named = suit && html("span", {}, drawSuit(suit), " Trumps", spokenSuit);
  const label = { class: `named suit-${suit}` };
  const opener = { ...label, "aria-controls": "what-scores", "aria-expanded": String(!byId("what-scores").hidden) };
  fill(
    byId("trumps"),
    frame.turned.length > 0 && html("span", { class: "turned" }, frame.turned.slice(-3).map(drawCard)),
    suit && (guide ? html("button", opener, named, html("small", {}, "What scores")) : html("span", label, named)),
    !suit && frame.turned.length > 0 && "Turned up",
  );
  const thrown = frame.draw?.discards.map(({ card }) => drawLabel(card)) ?? [];
  fill(byId("thrown"), thrown.length > 0 && [html("b", {}, "Discarded"), thrown]);
  drawWhatScores(frame);
}

/** Draw the trick. Cards already there stay put, and a new card travels from its seat, or from `origin` if given. */
export function drawTrick(frame, { winner, origin } = {}) {
  const trick = byId("trick");
  for (const element of [...trick.children]) {
    if (!frame.trick.some((play) => play.card === element.dataset.played)) element.remove();
  }
  for (const { seat, card } of frame.trick) {
    const face = drawMarkedCard(card, frame.trumps);
    let element = trick.querySelector(`[data-played="${card}"]`);
    if (!element) {
      element = trick.appendChild(html("div", { class: placeOf(frame, seat), "data-played": card }, face));
      if (origin) slideFrom(element, origin);
      else arriveFrom(element, seatBox(frame, seat));
    } else {
      // A lead that makes trumps is drawn before the server says so, and gains its mark afterwards.
      fill(element, face);
    }
    element.classList.toggle("winning", seat === winner);
  }
}

export function gatherTrick(frame, winner) {
  return Promise.all([...byId("trick").children].map((element) => leaveFor(element, seatBox(frame, winner))));
}
