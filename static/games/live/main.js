// Runs a live table: shows the server's frames in order, and sends the viewer's moves. See docs/sockets.md.

import { byId } from "../../core/dom.js";
import { connect } from "../../core/socket.js";
import { drawScores, drawSeats, drawTrick, drawTrumps } from "../table/felt.js";
import { log, speak } from "../table/log.js";
import { room } from "../table/room.js";
import { noteDeal } from "../table/seen_deals.js";
import { animateEvents, withoutTurn } from "./animation.js";
import { drawChat, receiveChat, setChatHistory, showChatRefusal, startChat } from "./chat.js";
import { drawClock } from "./clock.js";
import { drawDeckHash } from "./deck_hash.js";
import { nextDiscard } from "./discards.js";
import { drawHand, showPrompt } from "./hand.js";
import { drawHint, receiveHint, showHintFailure } from "./hint.js";
import { isIdle, watchIdleness } from "./idle.js";
import { describeOwnCards, guideFocus } from "./keyboard.js";
import { drawLastTrick, setLastCount } from "./last_trick.js";
import { drawLesson } from "./lesson.js";
import { drawOverlay } from "./overlay.js";
import { drawSeatControls } from "./seat_controls.js";
import { sound } from "./sound.js";

/** Animations are skipped while more frames than this are waiting. */
const MAX_BACKLOG = 4;
/** After events of these kinds, a screen reader reads out the viewer's cards. */
const NEW_CARDS = ["dealt", "drew"];

const title = document.title;
const backlog = [];
/** This is the latest frame from the server whose animations have finished. */
let current;
/** This is the frame on screen: `current`, a step of an animation, or `current` with a pending move applied. */
let shown;
let animating = false;
/** This holds the viewer's move until the server accepts or refuses it. */
let pending = null;
let connected = null;
let lastRefusal = "";

const heartbeat = () => ({
  type: "sync",
  revision: backlog.findLast((frame) => frame.revision)?.revision ?? current?.revision,
  idle: isIdle(),
});

const socket = connect(() => `/ws/tables/${room.dataset.code}?idle=${isIdle()}`, {
  heartbeat,
  onState(state) {
    byId("connection").textContent = { open: "", lost: "Reconnecting…", refused: lastRefusal }[state];
    if (state === "lost" && pending) pending.sent = false;
  },
  onMessage(message) {
    if (message.type === "chat") {
      receiveChat(message, shown);
    } else if (message.type === "presence") {
      if (message.roll_call) socket.send(heartbeat());
      connected = message.connected;
      if (shown) drawPeople(shown);
    } else if (message.type === "hint") {
      receiveHint(message);
    } else if (message.type === "refused") {
      showRefusal(message);
    } else {
      if (message.type === "history") setChatHistory(message.chat);
      else if (message.type === "table") noteDeal(message);
      backlog.push({ ...message, receivedAt: Date.now() });
      if (!animating) catchUp();
    }
  },
});
startChat(send);
watchIdleness(() => socket.send(heartbeat()));
addEventListener("resize", redraw);

function showRefusal({ reason, about }) {
  lastRefusal = reason;
  if (about === "chat") return showChatRefusal(reason);
  if (about === "hint") return showHintFailure(reason);
  if (about === "move") pending = null;
  redraw();
  showPrompt(reason, true);
}

async function catchUp() {
  animating = true;
  try {
    while (backlog.length) {
      const message = backlog.shift();
      if (message.type === "history") showHistory(message);
      else if (!current || message.revision >= current.revision) await show(message);
    }
  } finally {
    animating = false;
  }
  sendPending();
}

function showHistory(history) {
  if (history.move !== current.move) return;
  log(history.log, true);
  setLastCount(history.last_count);
  drawLastTrick(current);
}

async function show(frame) {
  const before = current;
  if (frame.revision !== before?.revision) {
    log(frame.events);
    for (const event of frame.events) speak(event.text);
    if (frame.you && frame.events.some((event) => NEW_CARDS.includes(event.kind))) speak(describeOwnCards(frame));
    if (frame.move - 1 === before?.move && backlog.length <= MAX_BACKLOG) await animateEvents(frame, before, draw);
  }
  if (pending && (pending.move !== frame.move || !frame.you?.legal.includes(pending.action))) pending = null;
  if (frame.count) setLastCount(frame.count);
  if (attentionText(frame) && !(before && attentionText(before))) sound("turn");
  current = frame;
  draw(optimisticFrame());
}

/** Return text for the page's title if the table is waiting for the viewer alone, and otherwise null. */
function attentionText({ you, seats }) {
  if (you?.legal.length) return "Your turn";
  const othersAreHere = you && seats.every((seat, number) => seat.awaited === (number === you.seat));
  return othersAreHere ? "They are waiting for you" : null;
}

/** Return the current frame as it would look if the server had already accepted the viewer's pending move. */
function optimisticFrame() {
  if (!pending) return current;
  const frame = withoutTurn(current);
  const [verb, card] = pending.action.split(" ");
  if (verb !== "play") return frame;
  frame.you.cards = frame.you.cards.filter((held) => held !== card);
  return { ...frame, trick: [...frame.trick, { seat: frame.you.seat, card }] };
}

function redraw() {
  if (animating && shown) drawHand(shown, { act, redraw }, byId("prompt").textContent);
  if (animating || !current) return;
  draw(optimisticFrame());
  sendPending();
}

function draw(frame, { message, ...trickOptions } = {}) {
  const ownTurn = frame.you?.legal.length > 0;
  shown = frame;
  room.classList.toggle("spectating", !frame.you);
  room.dataset.state = frame.state;
  document.title = attentionText(frame) ? `● ${attentionText(frame)} · ${title}` : title;
  byId("back-to-play").hidden = !ownTurn;
  drawPeople(frame);
  drawScores(frame);
  drawTrumps(frame);
  drawTrick(frame, trickOptions);
  drawLastTrick(frame);
  drawSeatControls(frame, send);
  drawChat(frame, "signedIn" in room.dataset);
  drawHand(frame, { act, redraw }, message);
  drawHint(frame, send);
  drawDeckHash(frame);
  drawLesson(frame);
  guideFocus(frame);
}

function drawPeople(frame) {
  drawOverlay(frame, send, connected);
  drawSeats(frame, connected);
  drawClock(frame);
}

function send(message) {
  const sent = socket.send(message);
  if (!sent) showPrompt("Not connected. Try again in a moment.", true);
  return sent;
}

/** Send a move and show it at once. If the server refuses the move, the current frame is drawn again. */
function act(action, origin) {
  pending = { move: current.move, action, sent: false };
  if (origin) sound("played");
  draw(optimisticFrame(), { origin });
  sendPending();
}

/**
 * Send the pending move, or else the next confirmed discard.
 * Resending after a reconnection is safe, because the message's move number stops it from being played twice.
 */
function sendPending() {
  const discard = !pending && nextDiscard(current?.you);
  if (discard) pending = { move: current.move, action: discard, sent: false };
  if (pending && !pending.sent)
    pending.sent = socket.send({ type: "move", move: pending.move, action: pending.action });
}
