// Giving up, leaving and coming back, and the notice of anything that is holding play up.
import { byId, fill, html, room } from "../../core/dom.js";
import { closePanel } from "../table/panel.js";

let latest;
let send;
let leaving = false;
/** Why the viewer no longer has a seat, if an organiser took it. */
let unseated;

export function drawConduct(frame, sender) {
  if (latest?.you && !frame.you) unseated = frame.events.find((event) => event.kind === "substituted")?.text;
  latest = frame;
  send = sender;
  const may = frame.you?.may ?? [];
  if (leaving && !may.includes("leave")) location.assign(byId("back").href);
  byId("resign").hidden = !may.includes("resign") || frame.you.resigning !== null;
  byId("leave").hidden = !may.includes("leave");
  if (byId("flag")) byId("flag").hidden = !frame.you;

  const notices = frame.state === "closed" ? [] : [holdUp(frame), ownNotice(frame)].filter(Boolean);
  fill(
    byId("notice"),
    notices.map(([text, ...buttons]) => html("div", { class: "table-notice" }, html("p", {}, text), buttons)),
  );
  byId("notice").hidden = notices.length === 0;

  const finished = frame.game - (frame.winner === null);
  const link = (_, at) =>
    html("a", { class: "row", href: `${room.dataset.url}games/${at + 1}/` }, `Replay game ${at + 1}`);
  fill(
    byId("replays"),
    Array.from({ length: finished }, link).map((each) => html("li", {}, each)),
  );
  byId("replays").hidden = finished < 1;
}

const resign = () => send({ type: "resign", game: latest.game });
const button = (label, click, look = "") => html("button", { class: `small ${look}`, click }, label);

/** Why play has stopped for everyone, if it has. */
function holdUp({ state, paused, seats, you }) {
  if (paused) return ["An organiser has paused the table. The clock is stopped."];
  if (state === "waiting") return null;
  // Any touch tells the server that the viewer is here, so the button need do nothing itself.
  if (seats[you?.seat]?.awaited) return ["Are you still there?", button("I am here", null, "primary")];
  const missing = seats.filter((seat) => seat.awaited || !seat.seated).map((seat) => seat.name);
  return missing.length > 0 && [`Waiting for ${missing.join(" and ")}. No clock is running.`];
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
