// The coach's hint: asking for it, showing it, and marking the cards or the call that it names.
import { byId, fill, html } from "../../core/dom.js";
import { inWords, speak } from "../table/log.js";

const PATIENCE_MS = 8000;

let frame;
let send;
/** What is being shown, and the position that it is about. */
let hint = null;
let about = "";
let timer;

/** Other seats' discards move the game on without changing the viewer's choice. */
const position = ({ you, move, game }) => (you?.to_discard ? `${game} ${you.cards}` : String(move));

export function drawHint(shown, sender) {
  frame = shown;
  send = sender;
  const { you } = frame;
  const ready = Boolean(you?.legal.length || you?.to_discard);
  if (!ready || about !== position(frame)) show(null);
  byId("ask-hint").hidden = !you?.may.includes("hint");
  byId("ask-hint").disabled = !ready;
  mark();
}

export function askForHint() {
  if (byId("ask-hint").hidden || byId("ask-hint").disabled) return;
  if (hint) return show(null);
  if (!send({ type: "hint", move: frame.move })) return;
  about = position(frame);
  show({ advice: "Thinking…", reason: "", actions: [] });
  timer = setTimeout(hintRefused, PATIENCE_MS, "No hint came. Please ask again.");
}

/** An answer that nobody here is waiting for is late, or was asked for in another tab. */
export function hintHeard(answer) {
  if (!hint || !(answer.move === frame.move || frame.you?.to_discard)) return;
  show(answer);
  speak(inWords(`${answer.advice} ${answer.reason}`));
}

export function hintRefused(reason) {
  if (!hint) return;
  show({ advice: "", reason, actions: [] });
  speak(reason);
}

function show(next) {
  clearTimeout(timer);
  hint = next;
  fill(byId("hint"), hint && [html("b", {}, hint.advice), ` ${hint.reason}`]);
  byId("hint").hidden = !hint;
  byId("ask-hint").ariaExpanded = Boolean(hint);
  mark();
}

function mark() {
  const named = new Set(hint?.actions.flatMap((action) => [action, action.split(" ")[1]]));
  for (const button of document.querySelectorAll("[data-held], [data-action]")) {
    button.classList.toggle("hinted", named.has(button.dataset.held ?? button.dataset.action));
  }
}

byId("ask-hint").addEventListener("click", askForHint);
byId("hint").addEventListener("click", () => show(null));
