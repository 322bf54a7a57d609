// Draws the overlay that covers the felt between hands: the seats to fill, the count, or the game's result.

import { byId, classes, fill, html, joinWithAnd, signed } from "../../core/dom.js";
import { drawCount, drawSums, keepScoreTogether } from "../table/count.js";
import { drawPresence, ownSide } from "../table/felt.js";
import { room } from "../table/room.js";

const SLOW_SECONDS = 3600;

/** A button can outlive the frame that drew it, so its handler reads the latest frame from here. */
let latest;

export function drawOverlay(frame, send, connected) {
  latest = frame;
  const waiting = frame.state === "waiting";
  const closed = frame.state === "closed";
  const ended = closed || frame.over || frame.count;
  fill(byId("overlay-body"), waiting ? drawSeating(frame, send, connected) : ended && drawResult(frame));
  const next = ended && frame.state === "playing" && frame.you && nextButton(frame, send);
  fill(byId("overlay-foot"), next, Boolean(frame.deal) && frame.over && compareLink(frame));
  byId("overlay").hidden = !room.classList.toggle("at-rest", Boolean(waiting || ended));
  byId("when-waiting").hidden = !waiting;
  byId("when-closed").hidden = !closed;
  byId("replay").hidden = byId("review").hidden = !frame.over || Boolean(frame.deal);
  if (frame.over) {
    byId("replay").href = `${room.dataset.url}games/${frame.game}/`;
    byId("review").action = `${byId("replay").href}review/`;
  }
  const rematch = byId("rematch");
  if (rematch) {
    rematch.hidden = !frame.you?.may.includes("rematch");
    rematch.querySelector("button").textContent = frame.rematch ? "Join the rematch" : "Rematch";
  }
}

function drawSeating(frame, send, connected) {
  const may = (action) => frame.you?.may.includes(action);
  const button = (label, message, look = "small") => html("button", { class: look, click: () => send(message) }, label);

  function sitButton(seat, number) {
    if (may("sit") && (seat.open || (seat.bot && frame.seats.length > 2))) {
      return frame.seats.length > 2 && button("Move here", { type: "sit", seat: number });
    }
    if (frame.you || !seat.open || !("maySit" in room.dataset)) return null;
    if ("signedIn" in room.dataset) return button("Sit here", { type: "sit", seat: number }, "small primary");
    return html("a", { class: "button small primary", href: `${room.dataset.url}seats/${number}/` }, "Sit here");
  }

  const row = (seat) => {
    const number = frame.seats.indexOf(seat);
    const own = number === frame.you?.seat;
    return html(
      "li",
      { class: classes("row", seat.open && "muted"), "data-seat": number },
      html(
        "span",
        { class: "grow" },
        drawPresence(seat, number, connected),
        seat.name,
        own && " · you",
        seat.awaited && !seat.open && html("small", {}, seat.seated ? "Away from the table" : "Not here yet"),
      ),
      own && seat.awaited && html("button", { class: "small primary" }, "I am here"),
      sitButton(seat, number),
      may("seat-bot") && !seat.seated && frame.seats.length > 2 && button("Bot", { type: "seat-bot", seat: number }),
    );
  };
  const list = (seats) => html("ul", { class: "rows" }, seats.map(row));
  const pair = (side) => list(frame.seats.filter((seat) => seat.side === side));
  const inPairs = frame.seats.length > frame.sides.length;
  const missing = frame.seats.filter((seat, number) => seat.awaited && number !== frame.you?.seat);
  const fillAll = missing.every((seat) => seat.seated) ? "Start with bots in their place" : "Fill with bots and start";
  const fillLabel = frame.seats.length > 2 ? fillAll : "Play a bot instead";
  const awaited = frame.seats.some((seat) => seat.awaited);
  const until = frame.turn_seconds >= SLOW_SECONDS ? "everyone has sat down" : "everyone is here at once";
  const help = awaited
    ? `Nothing is dealt until ${until}.`
    : "The site is full. This game starts as soon as there is room.";
  return [
    html("h2", {}, awaited ? "Waiting for players" : "Waiting for room"),
    html("p", { class: "help" }, help),
    inPairs ? [pair(0), html("p", { class: "versus" }, "against"), pair(1)] : list(frame.seats),
    may("seat-bot") && missing.length > 0 && button(fillLabel, { type: "seat-bot" }, ""),
  ];
}

function drawResult(frame) {
  const { over } = frame;
  if (frame.state === "closed" && !over) return [html("h2", {}, "This table has closed"), html("p", {}, frame.note)];
  const heading = over ? describeResult(frame) : frame.count.length ? "The count" : "No score";
  return [
    html("h2", { class: classes(frame.winner !== null && ownSide(frame) === frame.winner && "triumph") }, heading),
    frame.count && drawCount(frame.count, frame),
    drawSums(frame),
    !over && html("p", { class: "help" }, `${frame.outcome}.`),
    frame.note ? html("p", {}, html("strong", {}, frame.note)) : null,
    frame.ratings && drawRatings(frame.ratings, frame),
  ];
}

/** In a duplicate it is the margin that counts, and not who won the hand. */
function describeResult(frame) {
  if (!(frame.deal && frame.you)) return keepScoreTogether(frame.outcome);
  const margin = frame.sides[ownSide(frame)].score - frame.sides[1 - ownSide(frame)].score;
  return `You score ${margin ? signed(margin) : 0} on deal ${frame.deal}`;
}

const compareLink = ({ deal }) =>
  html("a", { class: "button", href: `${room.dataset.deals}${deal}/` }, "Compare with the others");

function drawRatings({ changes, games, note }, frame) {
  const row = ({ seat, before, after, change }) =>
    html(
      "li",
      { class: classes(seat === frame.you?.seat && "ours") },
      html("span", { class: "grow" }, frame.seats[seat].name),
      `${before} → ${after}`,
      html("b", { class: classes(change > 0 && "up", change < 0 && "down") }, change ? signed(change) : "same"),
    );
  return html(
    "div",
    { class: "rating-changes" },
    changes.length > 0 && [
      html("h3", {}, games > 1 ? `Ratings, over ${games} games` : "Ratings"),
      html("ul", {}, changes.map(row)),
    ],
    note ? html("p", { class: "help" }, note) : null,
  );
}

function nextButton(frame, send) {
  const own = frame.seats[frame.you.seat];
  if (own.ready) {
    const others = frame.seats.filter((seat) => !seat.ready).map((seat) => seat.name);
    return html("p", { class: "help" }, others.length ? `Waiting for ${joinWithAnd(others)}…` : "Dealing soon…");
  }
  const click = () => send({ type: "ready", move: latest.move });
  const label = frame.deal ? "Next deal" : frame.over ? "Next game" : "Next hand";
  return html("button", { class: "primary", "data-next": true, click }, label);
}
