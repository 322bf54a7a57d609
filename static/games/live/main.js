// Shows the server's frames one after another, and sends the viewer's moves. See docs/sockets.md.
import { connect } from "../../core/socket.js";
import { isIdle, watchAttention } from "./idle.js";
import { chatHeard, chatHistory, chatRefused, drawChat, startChat } from "./chat.js";
import { drawClock } from "./clock.js";
import { drawConduct } from "./seat_controls.js";
import { nextDiscard } from "./discards.js";
import { byId, room } from "../../core/dom.js";
import { drawScores, drawSeats, drawTrick, drawTrumps } from "../table/felt.js";
import { drawHand, say } from "./hand.js";
import { drawHint, hintHeard, hintRefused } from "./hint.js";
import { guideFocus, ownCards } from "./keyboard.js";
import { log, speak } from "../table/log.js";
import { drawLookBack, keepCount } from "./last_trick.js";
import { perform, stilled } from "./animation.js";
import { drawSheet } from "./overlay.js";
import { sound } from "./sound.js";

/** With more frames than this waiting, events are not acted out. */
const MOST_BEHIND = 4;

const title = document.title;
const backlog = [];
/** The last frame from the server that has been shown in full. */
let current;
/** What is on the screen, which may be a moment on the way to `current` or a hope beyond it. */
let shown;
let performing = false;
/** The viewer's move, until the server has answered it. */
let pending = null;
let connected = null;
let lastRefusal = "";

const heartbeat = () => ({
  type: "sync",
  revision: backlog.findLast((each) => each.revision)?.revision ?? current?.revision,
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
      chatHeard(message, shown);
    } else if (message.type === "presence") {
      if (message.roll_call) socket.send(heartbeat());
      connected = message.connected;
      if (shown) drawPeople(shown);
    } else if (message.type === "hint") {
      hintHeard(message);
    } else if (message.type === "refused") {
      refused(message);
    } else {
      if (message.type === "history") chatHistory(message.chat);
      backlog.push({ ...message, receivedAt: Date.now() });
      if (!performing) catchUp();
    }
  },
});
startChat(send);
watchAttention(() => socket.send(heartbeat()));
addEventListener("resize", redraw);

function refused({ reason, about }) {
  lastRefusal = reason;
  if (about === "chat") return chatRefused(reason);
  if (about === "hint") return hintRefused(reason);
  if (about === "move") pending = null;
  redraw();
  say(reason, true);
}

async function catchUp() {
  performing = true;
  try {
    while (backlog.length) {
      const message = backlog.shift();
      if (message.type === "history") recall(message);
      else if (!current || message.revision >= current.revision) await show(message);
    }
  } finally {
    performing = false;
  }
  sendWhatIsDue();
}

function recall(history) {
  if (history.move !== current.move) return;
  log(history.log, true);
  keepCount(history.last_count);
  drawLookBack(current);
}

async function show(frame) {
  const before = current;
  if (frame.revision !== before?.revision) {
    log(frame.events);
    for (const event of frame.events) speak(event.text);
    if (frame.you && frame.events.some((event) => event.kind === "dealt")) speak(ownCards(frame.you));
    if (frame.move - 1 === before?.move && backlog.length <= MOST_BEHIND) await perform(frame, before, draw);
  }
  if (pending && (pending.move !== frame.move || !frame.you?.legal.includes(pending.action))) pending = null;
  if (frame.count) keepCount(frame.count);
  if (callToViewer(frame) && !(before && callToViewer(before))) sound("turn");
  current = frame;
  draw(hoped());
}

/** Why the table is waiting for the viewer and for nobody else, if it is. */
function callToViewer({ you, seats }) {
  if (you?.legal.length) return "Your turn";
  const othersAreHere = you && seats.every((seat, number) => seat.awaited === (number === you.seat));
  return othersAreHere ? "They are waiting for you" : null;
}

/** The table as it will be once the viewer's move has been accepted. */
function hoped() {
  if (!pending) return current;
  const frame = stilled(current);
  const [verb, card] = pending.action.split(" ");
  if (verb !== "play") return frame;
  frame.you.cards = frame.you.cards.filter((held) => held !== card);
  return { ...frame, trick: [...frame.trick, { seat: frame.you.seat, card }] };
}

function redraw() {
  if (performing && shown) drawHand(shown, { act, redraw }, byId("prompt").textContent);
  if (performing || !current) return;
  draw(hoped());
  sendWhatIsDue();
}

function draw(frame, { words, ...trickOptions } = {}) {
  const ownTurn = frame.you?.legal.length > 0;
  shown = frame;
  room.classList.toggle("spectating", !frame.you);
  room.dataset.state = frame.state;
  document.title = callToViewer(frame) ? `● ${callToViewer(frame)} · ${title}` : title;
  byId("back-to-play").hidden = !ownTurn;
  drawPeople(frame);
  drawScores(frame);
  drawTrumps(frame);
  drawTrick(frame, trickOptions);
  drawLookBack(frame);
  drawConduct(frame, send);
  drawChat(frame, "signedIn" in room.dataset);
  drawHand(frame, { act, redraw }, words);
  drawHint(frame, send);
  guideFocus(frame);
}

function drawPeople(frame) {
  drawSheet(frame, send, connected);
  drawSeats(frame, connected);
  drawClock(frame);
}

function send(message) {
  const sent = socket.send(message);
  if (!sent) say("Not connected. Try again in a moment.", true);
  return sent;
}

/** The card leaves the hand at once. If the server refuses it, the last true frame is drawn again. */
function act(action, origin) {
  pending = { move: current.move, action, sent: false };
  if (origin) sound("played");
  draw(hoped(), { origin });
  sendWhatIsDue();
}

/** A move that a dropped connection may have swallowed goes again. Its number stops it from counting twice. */
function sendWhatIsDue() {
  const discard = !pending && nextDiscard(current?.you);
  if (discard) pending = { move: current.move, action: discard, sent: false };
  if (pending && !pending.sent)
    pending.sent = socket.send({ type: "move", move: pending.move, action: pending.action });
}
