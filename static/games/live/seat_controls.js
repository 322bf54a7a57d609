// Draws the controls for resigning, leaving and returning, and notices that explain why play has stopped.
import { byId, fill, html, joinWithAnd } from "../../core/dom.js";
import { closePanel } from "../table/panel.js";
import { room } from "../table/room.js";

let latest;
let send;
let leaving = false;
/** If an organiser has given the viewer's seat to a substitute, this holds the text of that event. */
let unseated;

export function drawSeatControls(frame, sender) {
  if (latest?.you && !frame.you) unseated = frame.events.find((event) => event.kind === "substituted")?.text;
  latest = frame;
  send = sender;
  const may = frame.you?.may ?? [];
  if (leaving && !may.includes("leave")) location.assign(byId("back").href);
  byId("resign").hidden = !may.includes("resign") || frame.you.resigning !== null;
  byId("leave").hidden = !may.includes("leave");
  if (byId("flag")) byId("flag").hidden = !frame.you;

  const notices = frame.state === "closed" ? [] : [stoppageNotice(frame), ownNotice(frame)].filter(Boolean);
  fill(byId("notice"), notices.map(drawNotice));
  byId("notice").hidden = notices.length === 0;

  const finished = frame.game - !frame.over;
  const replayLink = (_, at) =>
    html("li", {}, html("a", { class: "row", href: `${room.dataset.url}games/${at + 1}/` }, `Replay game ${at + 1}`));
  fill(byId("replays"), Array.from({ length: finished }, replayLink));
  byId("replays").hidden = finished < 1;
}

const drawNotice = ([text, ...buttons]) => html("div", { class: "table-notice" }, html("p", {}, text), buttons);
const resign = () => send({ type: "resign", game: latest.game });
const button = (label, click, look = "") => html("button", { class: `small ${look}`, click }, label);

/** Return a notice, as [text, ...buttons], if play has stopped for everyone. */
function stoppageNotice({ state, paused, seats, you }) {
  if (paused) return ["An organiser has paused the table. The clock is stopped."];
  if (state === "waiting") return null;
  // The button needs no handler, because `idle.js` reports any touch to the server.
  if (seats[you?.seat]?.awaited) return ["Are you still there?", button("I am here", null, "primary")];
  const missing = seats.filter((seat) => seat.awaited || !seat.seated).map((seat) => seat.name);
  return missing.length > 0 && [`Waiting for ${joinWithAnd(missing)}. No clock is running.`];
}

function ownNotice({ seats, you }) {
  if (unseated && !you) return [`${unseated}. You are now watching.`];
  const playOn = button("Play on", () => send({ type: "play-on" }));
  if (you?.warning) return [you.warning, button("I am back", () => send({ type: "back" }), "primary")];
  if (you && you.resigning === you.seat) return ["You have offered to resign. Your partner must agree.", playOn];
  if (you && you.resigning !== null) {
    return [`${seats[you.resigning].name} wants to resign.`, playOn, button("Resign", resign, "danger")];
  }
  return null;
}

byId("resign").addEventListener("click", () => {
  if (confirm("Resign this game? It counts as a loss.") && resign()) closePanel();
});

byId("leave").addEventListener("click", () => {
  const sure = latest.state === "waiting" || confirm("Leave this game for good? You cannot take the seat back.");
  leaving = sure && send({ type: "leave" });
});
