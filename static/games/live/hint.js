// Requests and shows the coach's hint, and highlights the cards or the call that it recommends.
import { byId, fill, html } from "../../core/dom.js";
import { speak, spellOutCards } from "../table/log.js";

const TIMEOUT_MS = 8000;

let frame;
let send;
/** `hint` is the hint on show, and `hintPosition` is the position that it was requested for. */
let hint = null;
let hintPosition = "";
let timer;

/**
 * Return a key for the decision that the viewer faces, which is normally the move number.
 * Other seats' discards change that number, so while discarding the key is made from the viewer's cards.
 */
const position = ({ you, move, game }) => (you?.to_discard ? `${game} ${you.cards}` : String(move));

export function drawHint(shown, sender) {
  frame = shown;
  send = sender;
  const { you } = frame;
  const ready = Boolean(you?.legal.length || you?.to_discard);
  if (!ready || hintPosition !== position(frame)) show(null);
  byId("ask-hint").hidden = !you?.may.includes("hint");
  byId("ask-hint").disabled = !ready;
  highlight();
}

export function askForHint() {
  if (byId("ask-hint").hidden || byId("ask-hint").disabled) return;
  if (hint) return show(null);
  if (!send({ type: "hint", move: frame.move })) return;
  hintPosition = position(frame);
  show({ advice: "Thinking…", reason: "", actions: [] });
  timer = setTimeout(showHintFailure, TIMEOUT_MS, "No hint came. Please ask again.");
}

/** Show a hint, unless it has come too late or was requested in another tab. */
export function receiveHint(answer) {
  if (!hint || !(answer.move === frame.move || frame.you?.to_discard)) return;
  show(answer);
  speak(spellOutCards(`${answer.advice} ${answer.reason}`));
}

export function showHintFailure(reason) {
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
  highlight();
}

function highlight() {
  const named = new Set(hint?.actions.flatMap((action) => [action, action.split(" ")[1]]));
  for (const button of document.querySelectorAll("[data-held], [data-action]")) {
    button.classList.toggle("hinted", named.has(button.dataset.held ?? button.dataset.action));
  }
}

byId("ask-hint").addEventListener("click", askForHint);
byId("hint").addEventListener("click", () => show(null));
