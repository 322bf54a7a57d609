// Shows a lesson's tips, and marks the cards or the call that each suggests. The server writes every tip.
import { byId, fill, html } from "../../core/dom.js";
import { drawLabel } from "../cards.js";
import { speak } from "../table/log.js";
import { room } from "../table/room.js";

const WAITING = "Watch the table. Your turn is coming.";
const CARD = /((?:10|[2-9JQKA])[♣♦♥♠])/;
const SUIT_OF_SIGN = { "♣": "C", "♦": "D", "♥": "H", "♠": "S" };

let hand;
/** The last tip stays in view while the others play, so that a slow reader can finish it. */
let tip;

export function drawLesson(frame) {
  if (!("lesson" in room.dataset)) return;
  const lesson = frame.you?.lesson;
  byId("lesson-done").hidden = !(lesson && frame.over);
  byId("lessons").hidden = !byId("lesson-done").hidden;
  byId("guide").hidden = !lesson || (frame.state === "closed" && !frame.over);
  if (byId("guide").hidden) return;

  // The steps of an animation have no legal moves and no count, so a tip waits until what it describes has been shown.
  const deciding = frame.you.legal.length > 0 || frame.you.to_discard > 0;
  const isDue = Boolean(lesson.tip && (deciding || frame.count));
  if (frame.hand !== hand) [hand, tip] = [frame.hand, WAITING];
  if (isDue && lesson.tip !== tip) {
    tip = lesson.tip;
    speak(tip);
  }
  fill(byId("tip"), tip.split(CARD).map(drawPart));
  byId("guide").classList.toggle("due", isDue);
  byId("restart-hand").hidden = byId("strayed").hidden = lesson.on_script;
  room.querySelector("h1").textContent = lesson.title;
  room.classList.toggle("calling", frame.phase !== "play");

  const named = new Set(deciding ? lesson.actions.map((action) => action.replace(/^(play|discard) /, "")) : []);
  for (const button of room.querySelectorAll("[data-held], [data-action]")) {
    button.classList.toggle("suggested", named.has(button.dataset.held ?? button.dataset.action));
  }
}

/** Draw one part of a tip that has been split at its cards, which are the parts at odd places. */
function drawPart(text, index) {
  if (index % 2 === 0) return text;
  return html("b", {}, drawLabel(text.replace("10", "T")[0] + SUIT_OF_SIGN[text.at(-1)]));
}
