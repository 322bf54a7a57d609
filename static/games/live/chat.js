import { chosen } from "../table/preferences.js";
import { byId, classes, html } from "../../core/dom.js";
import { placeOf } from "../table/felt.js";
import { append, speak } from "../table/log.js";
import { isShowing } from "../table/panel.js";
import { sound } from "./sound.js";

const LINES = 200;
const BUBBLE_MS = 5000;

const form = byId("chat-form");
let sent = "";

export function startChat(send) {
  function tell(text) {
    sent = text;
    byId("chat-note").textContent = "";
    return text.trim() && send({ type: "chat", text });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (tell(form.elements.text.value)) form.reset();
  });
  for (const phrase of form.querySelectorAll(".phrases button")) {
    phrase.addEventListener("click", () => tell(phrase.textContent));
  }
  byId("panel").addEventListener("shown", (event) => event.detail === "chat" && markUnread(false));
}

let standingNote;

export function drawChat(frame, signedIn) {
  const allowed = frame.you ? frame.you.may.includes("chat") : signedIn;
  const watching = signedIn ? "The players cannot see what spectators say." : "Sign in to chat while you watch.";
  const note = !frame.you ? watching : allowed ? "" : "Chat is off during the hands of a rated partnership game.";
  form.hidden = !allowed;
  if (note !== standingNote) byId("chat-note").textContent = standingNote = note;
}

export function chatRefused(reason) {
  byId("chat-note").textContent = reason;
  form.elements.text.value ||= sent;
}

export function chatHistory(lines) {
  byId("chat").replaceChildren();
  append(byId("chat"), lines.map(drawLine), LINES);
}

export function chatHeard(line, frame) {
  if (byId("chat").querySelector(`[data-line="${line.id}"]`)) return;
  append(byId("chat"), [drawLine(line)], LINES);
  if (chosen("muted-chat") || !frame || line.seat === frame.you?.seat) return;
  speak(`${line.name} says: ${line.text}`);
  sound("chat");
  if (isShowing("chat")) return;
  markUnread(true);
  if (line.seat === null) return;
  const place = placeOf(frame, line.seat);
  document.querySelector(`.bubble.${place}`)?.remove();
  const bubble = byId("effects").appendChild(html("p", { class: `bubble ${place}` }, line.text));
  setTimeout(() => bubble.remove(), BUBBLE_MS);
}

const drawLine = ({ id, name, seat, text }) =>
  html(
    "li",
    { "data-line": id, class: classes(seat === null && "spectator") },
    html("b", {}, html("bdi", {}, name), seat === null && " (watching)"),
    " ",
    html("bdi", {}, text),
  );

function markUnread(unread) {
  for (const mark of document.querySelectorAll(".unread")) mark.hidden = !unread;
  byId("open-chat").ariaLabel = unread ? "Chat, with new messages" : "Chat";
}
