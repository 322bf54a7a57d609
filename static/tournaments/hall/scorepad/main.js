// The scorepad. Each tap is checked, stored on the phone and shown at once, and stays in a queue until the site has it.

import { byId, remember } from "../../../core/dom.js";
import { RequestFailed, request } from "../../../core/requests.js";
import { listenToCount } from "./count.js";
import { cachePage, guardReload } from "./offline.js";
import { applyQueue, countAnyway, discard, queueItem, receive, withoutSubmission } from "./queue.js";
import { enter, Impossible, inWords, isMark } from "./rules.js";
import { loadRecord, recordKey, saveRecord } from "./store.js";
import { listenAtTable, seatedPairs, warningFor, warningForPairs } from "./table.js";
import { closesThePad, draw } from "./view.js";

const POLL_MS = 3000;
/** A closed pad still polls now and then, since the desk may clear the result. */
const CLOSED_POLL_MS = 30_000;
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 20;
const MAX_BATCH = 200;

const { match, leaveTo, worker } = byId("pad").dataset;
const rules = JSON.parse(byId("rules").textContent);
const served = JSON.parse(byId("state").textContent);
const key = recordKey(served.keeper, match);

// A page without HTTPS has no randomUUID.
const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].join("-");
const phone = remember("localStorage", "phone") ?? remember("localStorage", "phone", newId()) ?? newId();
const status = { phone, failure: null, mistake: null, isSaved: true };

let record = { state: served, queue: [] };
/** The CSRF token comes with each answer from the site, so that the cached page holds no token. */
let csrfToken = null;
let isSyncing = false;
let pollTimer;
let lastPress;

const isFinished = (state) => state.closed || state.card?.isDone;

/** Updates, stores and redraws the record (see queue.js). It reads the stored copy, which another tab may change. */
function updateRecord(update = (same) => same) {
  const wasAsking = !byId("problem").hidden;
  record = update((status.isSaved && loadRecord(key)) || record);
  status.isSaved = saveRecord(key, record);
  draw(rules, record, status);
  if (!wasAsking && !byId("problem").hidden) scrollTo(0, 0);
}

function refuse(reason) {
  status.mistake = `Not counted. ${reason}`;
  updateRecord();
}

/** Validates a tap and queues it to be sent. Returns false if it is impossible, or the user cancels it. */
function tap(action) {
  const { lines, pad } = applyQueue(rules, record);
  const last = lines.at(-1)?.tap;
  try {
    if (isMark(action)) enter(rules, pad, action);
  } catch (error) {
    if (!(error instanceof Impossible)) throw error;
    refuse(error.message);
    return false;
  }
  const followsAnother = last && last.phone !== phone && !action.submit && !action.pairs;
  const words = followsAnother && inWords(rules, record.state.labels, last);
  if (words && !confirm(`Another phone made the last mark: “${words}”. Go on?`)) return false;
  // A team match counts its games in the order in which they finished, however late a phone sends them.
  const atTable = served.card && { at: Date.now(), pairs: seatedPairs(record) };
  const item = queueItem(rules, record.state, { id: newId(), phone, after: last?.id, ...atTable, ...action }, last);
  const warning = atTable && (action.pairs ? warningForPairs(record, action.pairs) : warningFor(rules, record, item));
  if (warning && !confirm(warning)) return false;
  status.mistake = null;
  updateRecord(({ state, queue }) => ({ state, queue: [...withoutSubmission(queue), item] }));
  sync();
  return true;
}

/** Returns the next batch of taps to send. The batch ends before the first tap that cannot be applied. */
function sendableTaps() {
  const { stop } = applyQueue(rules, record);
  return record.queue.slice(0, Math.min(stop?.at ?? MAX_BATCH, MAX_BATCH)).map((item) => item.tap);
}

/** Sends the queued taps, and fetches any changes from other phones and the desk. */
async function sync() {
  if (isSyncing) return;
  isSyncing = true;
  clearTimeout(pollTimer);
  try {
    do await exchange(csrfToken ? sendableTaps() : []);
    while (sendableTaps().length);
  } catch (failure) {
    if (!(failure instanceof RequestFailed)) throw failure;
    [status.failure, csrfToken] = [failure, null];
    guardReload(failure.isTemporary);
    updateRecord();
  } finally {
    isSyncing = false;
    const isClosed = isFinished(record.state) || closesThePad(status.failure);
    pollTimer = setTimeout(() => document.hidden || sync(), isClosed ? CLOSED_POLL_MS : POLL_MS);
  }
}

async function exchange(taps) {
  const body = JSON.stringify({ seen: record.state.seen, taps, sent_at: served.card && Date.now() });
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken };
  const options = taps.length ? { method: "POST", headers, body } : {};
  const response = await request(`${location.pathname}taps/`, options);
  const answer = await response.json().catch(() => null);
  // The answer was cut short, or came from something else, such as a network's own sign-in page.
  if (!answer?.state) throw new RequestFailed("That was not the site’s answer.");
  if (answer.state.keeper !== served.keeper) throw new RequestFailed("Someone else has signed in.", 401);
  [status.failure, csrfToken] = [null, answer.csrf];
  guardReload(false);
  cachePage(worker, isFinished(answer.state));
  updateRecord((stored) => receive(rules, stored, answer.state, answer.refused));
  if (taps.at(-1)?.submit && !answer.refused && !record.queue.length) location.assign(leaveTo);
}

// A tap may change what lies under the finger, so a double tap is recognised by its position and not by its button.
document.querySelector("main").addEventListener(
  "click",
  (event) => {
    if (!event.detail || !event.target.closest("button")) {
      lastPress = null;
      return;
    }
    const { clientX: x, clientY: y, timeStamp } = event;
    const isNear = lastPress && Math.hypot(x - lastPress.x, y - lastPress.y) < DOUBLE_TAP_PX;
    if (isNear && timeStamp - lastPress.timeStamp < DOUBLE_TAP_MS) {
      event.preventDefault();
      event.stopPropagation();
    } else lastPress = { x, y, timeStamp };
  },
  { capture: true },
);

if (byId("count")) listenToCount(rules, tap, refuse, () => applyQueue(rules, record).pad);

byId("points")?.addEventListener("click", (event) => {
  const { kind, side, rank, points } = event.target.dataset;
  if (kind) tap({ point: { kind, rank, side: Number(side), points: Number(points) } });
});

byId("undo").addEventListener("click", () => tap({ undo: applyQueue(rules, record).lines.at(-1).tap.id }));

byId("submit").addEventListener("click", () => {
  if (served.card) return tap({ submit: true, score: record.state.card.submit.score });
  const isMidGame = applyQueue(rules, record).pad.scores.some(Boolean);
  if (!isMidGame || confirm("The game in play is not finished, so it will be left out. Go on?")) tap({ submit: true });
});

byId("problem").addEventListener("click", (event) => {
  const { choice } = event.target.dataset;
  if (!choice) return;
  if (closesThePad(status.failure)) updateRecord(({ state }) => ({ state, queue: [] }));
  else updateRecord((stored) => (choice === "count" ? countAnyway : discard)(rules, stored));
  sync();
});

if (served.card) listenAtTable(served, tap, updateRecord);

addEventListener("storage", (event) => {
  if (event.key !== key) return;
  record = loadRecord(key) ?? record;
  draw(rules, record, status);
});
for (const type of ["online", "offline", "pageshow"]) addEventListener(type, sync);
document.addEventListener("visibilitychange", () => document.hidden || sync());
// The page may have come from the cache, and be older than what is stored.
updateRecord((stored) => (served.revision > stored.state.revision ? receive(rules, stored, served) : stored));
sync();
