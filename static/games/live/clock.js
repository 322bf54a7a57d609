// Shows a countdown beside the seat whose turn it is. This is only a display: the server enforces the deadline.
import { speak } from "../table/log.js";
import { sound } from "./sound.js";

const HURRY_SECONDS = 8;

let frame;
let warnedAtMove;

export function drawClock(newFrame) {
  frame = newFrame;
  tick();
}

function tick() {
  const face = document.querySelector(".clock");
  if (!face) return;
  const left = Math.max(0, frame.seconds_left - (Date.now() - frame.receivedAt) / 1000);
  const { reserve } = frame.seats[frame.to_act];
  const inTurn = Math.min(left - reserve, frame.turn_seconds);
  face.textContent =
    inTurn > 0 ? formatDuration(inTurn) + (reserve >= 1 ? ` + ${formatDuration(reserve)}` : "") : formatDuration(left);
  face.classList.toggle("on-reserve", inTurn <= 0);
  face.classList.toggle("hurry", left <= HURRY_SECONDS);
  if (left <= HURRY_SECONDS && frame.to_act === frame.you?.seat && warnedAtMove !== frame.move) {
    warnedAtMove = frame.move;
    speak(`${Math.ceil(left)} seconds left.`);
    sound("hurry");
  }
}

function formatDuration(exact) {
  const seconds = Math.ceil(exact);
  const hours = Math.floor(seconds / 3600);
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours >= 1) return `${hours} h ${Math.floor(seconds / 60) % 60} min`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

setInterval(tick, 250);
