// Taps are kept on the phone until the server has them. The server does all the counting.
import { byId, html, plural, remember } from "../table/dom.js";

const RETRY_MS = 3000;
const DOUBLE_TAP_MS = 500;

const { key, url } = byId("pad").dataset;
const names = [...document.querySelectorAll("[data-name]")].map((each) => each.textContent);
let state = JSON.parse(byId("state").textContent);
/** Each is a tap, and the words to show until it has been counted. */
let unsent = remember("localStorage", key) ?? [];
let sending = false;
let offline = false;
let refused = false;
let pressed;

// Not randomUUID, which a page without HTTPS does not have.
const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].join("-");
const phone = remember("localStorage", "phone") ?? remember("localStorage", "phone", newId()) ?? newId();

function tap(entry, words) {
  const last = entries().at(-1);
  if (last && last.phone !== phone && !confirm(`Another phone made the last entry: “${last.text}”. Go on?`)) return;
  byId("problem").hidden = true;
  keep([...unsent, { tap: { id: newId(), phone, after: last?.id, ...entry }, words }]);
  send();
}

function isSecondTap({ target, timeStamp }) {
  if (pressed?.target === target && timeStamp - pressed.timeStamp < DOUBLE_TAP_MS) return true;
  pressed = { target, timeStamp };
  return false;
}

function uncounted(batch, { lines }) {
  const undone = batch.map(({ tap }) => tap.undo);
  const lost = batch.filter(({ tap }) => !tap.undo && ![...undone, ...lines.map(({ id }) => id)].includes(tap.id));
  return lost.map(({ words }) => ` Not counted: ${words}.`).join("");
}

function keep(taps) {
  unsent = taps;
  remember("localStorage", key, unsent);
  draw();
}

async function send() {
  if (sending) return;
  sending = true;
  const batch = unsent.slice(0, 200);
  try {
    const answer = await fetch(url, {
      method: "POST",
      headers: { "X-CSRFToken": byId("submit").elements.csrfmiddlewaretoken.value },
      body: JSON.stringify(batch.map((each) => each.tap)),
      signal: AbortSignal.timeout(8000),
    });
    if (answer.status >= 500) throw new Error(answer.statusText);
    const body = await answer.json().catch(() => ({ detail: "This page can no longer keep the score. Reload it." }));
    const problem = body.detail ?? (body.refused.length && body.refused.join(" ") + uncounted(batch, body));
    if (problem) Object.assign(byId("problem"), { textContent: problem, hidden: false });
    if (answer.ok) state = body;
    offline = false;
    refused = !answer.ok;
    keep(answer.ok ? unsent.slice(batch.length) : unsent);
  } catch {
    offline = true;
    draw();
  }
  sending = false;
  if (unsent.length && !offline && !refused) send();
}

/** The entries that stand, with those still to be sent after them. */
function entries() {
  const lines = [...state.lines];
  for (const { tap, words } of unsent) {
    if (tap.undo && lines.at(-1)?.id === tap.undo) lines.pop();
    else if (!tap.undo && !lines.some((line) => line.id === tap.id))
      lines.push({ id: tap.id, phone: tap.phone, text: words, unsent: true });
  }
  return lines;
}

function draw() {
  const lines = entries();
  document.querySelectorAll("[data-score]").forEach((score, side) => {
    score.textContent = String(state.scores[side]).replace("-", "−");
    score.nextElementSibling.textContent = plural(state.games[side], "game");
  });
  const last = state.lines.at(-1);
  const waiting = offline && `No connection. ${plural(unsent.length, "tap")} kept here, to be counted when it is back.`;
  byId("shared").hidden = !last || last.phone === phone || !state.open;
  byId("reported").hidden = !state.reported;
  const words = waiting || (state.open ? (last?.call ?? last?.text ?? "") : "This match has its result.");
  if (byId("said").textContent !== words) byId("said").textContent = words;
  byId("said").className = waiting ? "unsent" : last?.call ? "called" : "";
  byId("submit").hidden = !state.may_submit || !state.open || unsent.length > 0;
  byId("count").hidden = byId("points").hidden = (state.over && !unsent.length) || !state.open;
  byId("undo").disabled = !lines.length || !state.open;
  const row = ({ text, call, unsent }) =>
    html(
      "li",
      { class: "row" },
      html("span", { class: "grow" }, call && html("strong", {}, `${call}. `), text),
      unsent && html("span", { class: "tag draft" }, "Not sent"),
    );
  byId("lines").replaceChildren(...lines.map(row).reverse());
  byId("lines").hidden = !lines.length;
}

byId("count").addEventListener("submit", (event) => {
  event.preventDefault();
  const given = [...new FormData(event.target)].filter(([, value]) => value !== "");
  // A second tap on the button finds the form already cleared.
  if (!given.length && (event.timeStamp - countedAt < 1500 || !confirm("Nobody scored in this hand?"))) return;
  countedAt = event.timeStamp;
  const count = Object.fromEntries(given.map(([name, value]) => [name, name === "hung" || Number(value)]));
  const words = given.map(([name, value]) =>
    name === "hung" ? name : `${name} ${name === "bid" ? value : names[value]}`,
  );
  tap({ count }, words.join("; ") || "No score");
  event.target.reset();
});
let countedAt = 0;

byId("points").addEventListener("click", (event) => {
  const { kind, side, rank, points } = event.target.dataset;
  if (kind && !isSecondTap(event))
    tap({ point: { kind, rank, side: Number(side), points: Number(points) } }, `${kind} +${points} ${names[side]}`);
});

byId("undo").addEventListener("click", (event) => isSecondTap(event) || tap({ undo: entries().at(-1).id }));

// This also brings in what was tapped on another phone.
setInterval(() => document.hidden || send(), RETRY_MS);
addEventListener("online", send);
addEventListener("pageshow", send);
draw();
send();
