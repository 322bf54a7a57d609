// Shows the server's frames one after another, and sends the viewer's moves. See docs/sockets.md.
import { connect } from "../socket.js";
import { byId, html } from "./dom.js";
import { drawScores, drawSeats, drawTrick, drawTrumps, gatherTrick } from "./felt.js";
import { drawHand, say } from "./hand.js";
import { linger } from "./motion.js";
import { drawSheet } from "./sheet.js";

const LOG_LINES = 300;

const room = document.querySelector(".room");
const backlog = [];
/** The last frame from the server that has been shown in full. */
let current;
let showing = false;
let lastRefusal = "";

const socket = connect(`/ws/tables/${room.dataset.code}`, {
  heartbeat: { type: "sync" },
  onState(state) {
    byId("connection").textContent = { open: "", lost: "Reconnecting…", refused: lastRefusal }[state];
  },
  onMessage(message) {
    if (message.type === "table") {
      backlog.push(message);
      if (!showing) catchUp();
    } else {
      lastRefusal = message.reason;
      if (current && !showing) draw(current);
      say(message.reason, true);
    }
  },
});

async function catchUp() {
  showing = true;
  try {
    while (backlog.length) {
      const frame = backlog.shift();
      if (current && frame.revision < current.revision) continue;
      if (frame.revision !== current?.revision) await narrate(frame);
      current = frame;
      draw(frame);
    }
  } finally {
    showing = false;
  }
}

/** A finished trick is already gone from the frame, so it is shown, and gathered, before the frame is. */
async function narrate(frame) {
  const log = byId("log");
  log.append(...frame.events.map((event) => html("li", { class: event.kind }, event.text)));
  while (log.children.length > LOG_LINES) log.firstChild.remove();
  log.scrollTop = log.scrollHeight;

  if (!current || backlog.length > 2 || !frame.events.some((event) => event.kind === "trick-won")) return;
  const { plays, winner } = frame.last_trick;
  draw({ ...waiting(frame), trick: plays, sides: current.sides, state: "playing", count: null }, { winner });
  say(`${frame.seats[winner].name} wins the trick.`);
  await linger(900);
  await gatherTrick(frame, winner);
}

/** The same frame with nothing for anyone to do. */
const waiting = (frame) => ({ ...frame, to_act: null, you: frame.you && { ...frame.you, legal: [], why_not: {} } });

function draw(frame, trickOptions) {
  room.classList.toggle("spectating", !frame.you);
  room.dataset.move = frame.move;
  drawSheet(frame, send);
  drawScores(frame, "match" in room.dataset);
  drawSeats(frame);
  drawTrumps(frame);
  drawTrick(frame, trickOptions);
  drawHand(frame, act);
}

function send(message) {
  const sent = socket.send(message);
  if (!sent) say("Not connected. Try again in a moment.", true);
  return sent;
}

/** The card leaves the hand at once. If the server refuses it, the last true frame is drawn again. */
function act(action, origin) {
  if (!send({ type: "move", move: current.move, action })) return;
  const hoped = waiting(current);
  const [verb, card] = action.split(" ");
  hoped.you.cards = hoped.you.cards.filter((held) => held !== card);
  if (verb === "play") hoped.trick = [...hoped.trick, { seat: hoped.you.seat, card }];
  draw(hoped, { origin });
}
