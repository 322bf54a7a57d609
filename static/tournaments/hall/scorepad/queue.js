// Pure functions on a scorepad's record: `state` is the site's last answer, and `queue` holds the taps not yet saved.
// A queue item has the `tap`, its description in `words`, the site's `refusal` if any, and the match as it was when the
// tap was made: its name (`match`), its fingerprint (`seen`) and the ids of the competitors in it (`entries`).
// A "mark" is a tap that scores: one point, a hand's count or, at a table of a team match, a game or a hang jack.
import { add, blankPad, enter, Impossible, inWords, isMark } from "./rules.js";

const CLASH = "Another phone changed the score first. Discard whatever is already listed under “So far”.";

/** Returns a queue item for a tap. If the tap is an undo, `undone` is the mark that it takes back. */
export function queueItem(rules, state, tap, undone = null) {
  const other = tap.submit ? "Submit the result" : "A change of players";
  const mark = tap.undo || isMark(tap) ? inWords(rules, state.labels, tap.undo ? undone : tap) : other;
  const words = tap.undo ? `Undo “${mark}”` : mark;
  return { tap, words, match: state.names.join(" v "), seen: state.seen, entries: state.entries };
}

/**
 * Applies the queue to the saved marks, and returns the resulting `lines` and score (`pad`). If a tap cannot be
 * applied, `stop` has its index (`at`), the `reason`, and a `kind`: "closed", "restarted" or "mark".
 */
export function applyQueue(rules, { state, queue }) {
  const lines = [];
  const pad = () => lines.at(-1)?.pad ?? blankPad(rules);
  for (const tap of state.lines) lines.push({ tap, pad: add(rules, pad(), tap) });
  for (const [at, item] of queue.entries()) {
    const { tap } = item;
    let stop = findObstacle(state, item, lines.at(-1)?.tap.id);
    try {
      if (!stop && tap.undo) lines.pop();
      else if (!stop && isMark(tap)) lines.push({ tap, pad: enter(rules, pad(), tap), isUnsent: true });
    } catch (error) {
      if (!(error instanceof Impossible)) throw error;
      stop = { kind: "mark", reason: error.message };
    }
    if (stop) return { lines, pad: pad(), stop: { at, ...stop } };
  }
  return { lines, pad: pad(), stop: null };
}

function findObstacle(state, { tap, seen, entries, refusal }, lastId) {
  if (state.closed) return { kind: "closed", reason: state.closed };
  if (entries !== state.entries)
    return { kind: "closed", reason: `The draw has changed. This match is now ${state.names.join(" v ")}.` };
  if (seen !== state.seen) return { kind: "restarted", reason: "The desk has started this match again." };
  const followsMarks = tap.undo || tap.submit || isMark(tap);
  if (followsMarks && (tap.undo ?? tap.after) !== lastId) return { kind: "mark", reason: CLASH };
  return refusal ? { kind: "mark", reason: refusal } : null;
}

/**
 * Returns the record after an answer from the site. A tap leaves the queue only when the site lists it. A mark that
 * the site had and no longer lists, as when the match is started again, goes back into the queue.
 */
export function receive(rules, record, state, refused = null) {
  const stored = new Set(state.taps);
  const { lines } = record.state;
  const earlier = lines.map((tap, at) => queueItem(rules, record.state, { ...tap, after: lines[at - 1]?.id }));
  const queue = [...earlier, ...record.queue]
    .filter(({ tap }) => !stored.has(tap.id))
    .map((item) => (item.tap.id === refused?.id ? { ...item, refusal: refused.reason } : item));
  const { stop } = applyQueue(rules, { state, queue });
  return { state, queue: stop ? [...queue.slice(0, stop.at), ...withoutUndone(queue.slice(stop.at))] : queue };
}

/** Drops each mark that was undone, along with its undo, so that nobody is asked about it. */
function withoutUndone(items) {
  const own = new Set(items.map(({ tap }) => tap.id));
  const undone = new Set(items.map(({ tap }) => tap.undo));
  return items.filter(({ tap }) => !undone.has(tap.id) && !own.has(tap.undo));
}

/** Drops any unsent submission. Call this when the score changes, since the submission was of the old score. */
export const withoutSubmission = (queue) => queue.filter(({ tap }) => !tap.submit);

/** Returns the record without the tap that stopped the queue. If the match has changed, later taps go too. */
export function discard(rules, { state, queue }) {
  const { stop } = applyQueue(rules, { state, queue });
  const later = stop.kind === "mark" ? queue.slice(stop.at + 1) : [];
  return { state, queue: withoutSubmission([...queue.slice(0, stop.at), ...later]) };
}

/** Returns the record with the blocked taps changed to follow on from the current score, or null if they cannot. */
export function countAnyway(rules, { state, queue }) {
  const { lines, stop } = applyQueue(rules, { state, queue });
  const [first, ...later] = queue.slice(stop.at);
  if (stop.kind === "closed" || first.tap.submit) return null;
  const moved = [{ ...first, tap: { ...first.tap, after: lines.at(-1)?.tap.id } }, ...later];
  const items = moved.map((item) => ({ ...item, seen: state.seen, refusal: undefined }));
  const next = { state, queue: withoutSubmission([...queue.slice(0, stop.at), ...items]) };
  return applyQueue(rules, next).stop?.at === stop.at ? null : next;
}
