// Sends and shows chat, both in the panel and as speech bubbles beside the seats.

import { byId, classes, html } from "../../core/dom.js";
import { placeOf } from "../table/felt.js";
import { append, speak } from "../table/log.js";
import { isShowing } from "../table/panel.js";
import { isEnabled } from "../table/preferences.js";
import { sound } from "./sound.js";

const MAX_LINES = 200;
const BUBBLE_MS = 5000;

const form = byId("chat-form");
let lastSent = "";

export function startChat(send) {
  function sendChat(text) {
    lastSent = text;
    byId("chat-note").textContent = "";
    return text.trim() && send({ type: "chat", text });
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (sendChat(form.elements.text.value)) form.reset();
  });
  for (const phrase of form.querySelectorAll(".phrases button")) {
    phrase.addEventListener("click", () => sendChat(phrase.textContent));
  }
  byId("panel").addEventListener("shown", (event) => event.detail === "chat" && markUnread(false));
}

let permanentNote;

export function drawChat(frame, signedIn) {
  const allowed = frame.you ? frame.you.may.includes("chat") : signedIn;
  const watching = signedIn ? "The players cannot see what spectators say." : "Sign in to chat while you watch.";
  const note = !frame.you ? watching : allowed ? "" : "Chat is off during the hands of this partnership game.";
  form.hidden = !allowed;
  if (note !== permanentNote) byId("chat-note").textContent = permanentNote = note;
}

export function showChatRefusal(reason) {
  byId("chat-note").textContent = reason;
  form.elements.text.value ||= lastSent;
}

export function setChatHistory(lines) {
  byId("chat").replaceChildren();
  append(byId("chat"), lines.map(drawLine), MAX_LINES);
}

export function receiveChat(line, frame) {
  if (byId("chat").querySelector(`[data-line="${line.id}"]`)) return;
  append(byId("chat"), [drawLine(line)], MAX_LINES);
  if (isEnabled("muted-chat") || !frame || line.seat === frame.you?.seat) return;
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
