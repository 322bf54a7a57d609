// What lies over the felt when no hand is in play: who is missing, the count, or how it ended.
import { drawCard } from "./cards.js";
import { byId, classes, html } from "./dom.js";

export function drawSheet(frame, send) {
  const waiting = frame.state === "waiting";
  const closed = frame.state === "closed";
  const hadFocus = byId("sheet").contains(document.activeElement);
  const parts = waiting ? seating(frame, send) : closed || frame.count ? afterHand(frame, send) : [];
  byId("sheet-body").replaceChildren(...parts.filter(Boolean));
  byId("sheet").hidden = parts.length === 0;
  byId("when-waiting").hidden = !waiting;
  byId("when-closed").hidden = !closed;
  const end = byId("end-game");
  if (end) end.hidden = closed || !(frame.you?.may_end || "organiser" in end.dataset);
  if (hadFocus) byId("sheet-body").querySelector("button")?.focus();
}

function seating(frame, send) {
  const { host, signedIn } = document.querySelector(".room").dataset;
  const button = (label, type, seat) => html("button", { class: "small", click: () => send({ type, seat }) }, label);
  const rows = frame.seats.map((seat, number) => {
    const partner = frame.seats.find((other) => other !== seat && other.side === seat.side && !other.open);
    const status = seat.seated ? "Seated" : seat.open ? "Free" : "Not here yet";
    return html(
      "li",
      { class: "row" },
      html("span", { class: "grow" }, seat.name, html("small", {}, status, partner && ` · with ${partner.name}`)),
      seat.open && !frame.you && signedIn !== undefined && button("Sit here", "sit", number),
      !seat.seated && host !== undefined && button("Seat a bot", "seat-bot", number),
    );
  });
  return [html("h2", {}, "Waiting for players"), html("ul", { class: "rows" }, rows)];
}

function afterHand(frame, send) {
  const won = frame.winner !== null;
  const closed = frame.state === "closed";
  const cutShort = closed && !won;
  return [
    html(
      "h2",
      {},
      cutShort ? "This table has closed" : won ? frame.outcome : frame.count?.length ? "The count" : "No score",
    ),
    !cutShort && frame.count && html("ol", { class: "count" }, frame.count.map(countLine)),
    !closed && !won && frame.outcome && html("p", { class: "help" }, `${frame.outcome}.`),
    frame.note && html("p", {}, html("strong", {}, frame.note)),
    frame.state === "playing" && frame.you && nextButton(frame, send),
  ];
}

function countLine({ title, detail, points, card }) {
  return html(
    "li",
    { class: classes(points === 0 && "uncounted") },
    card ? drawCard(card) : html("span"),
    html("span", {}, html("strong", {}, title), html("small", {}, detail)),
    html("b", {}, points > 0 ? `+${points}` : points < 0 ? `−${-points}` : ""),
  );
}

function nextButton(frame, send) {
  if (frame.seats[frame.you.seat].ready) {
    const others = frame.seats.filter((seat) => !seat.ready).map((seat) => seat.name);
    return html("p", { class: "help" }, others.length ? `Waiting for ${others.join(" and ")}…` : "Dealing…");
  }
  const label = frame.winner === null ? "Next hand" : "Next game";
  return html(
    "button",
    { class: "primary", "data-next": true, click: () => send({ type: "ready", move: frame.move }) },
    label,
  );
}
