// Works out how a phone's queue of taps follows on from the site's last answer. Each function takes a record,
// `{ state, queue }`, and changes nothing. An item of the queue has the `tap`, its `words`, the name, `seen` and `entries` of
// the `match` for which it was made and, if the site would not take it, the `refusal`.
import { add, blankPad, enter, Impossible, inWords } from "./rules.js";

const CLASH = "Another phone changed the score first. Discard any hand that is already listed under “So far”.";

/** `undone` is the entry that an undo takes back. */
export function queueItem(rules, state, tap, undone = null) {
  const entry = tap.submit ? "Submit the result" : inWords(rules, state.labels, tap.undo ? undone : tap);
  const words = tap.undo ? `Undo “${entry}”` : entry;
  return { tap, words, match: state.names.join(" v "), seen: state.seen, entries: state.entries };
}

/**
 * Returns the entries that stand, as `lines`, and the `pad` that they leave. The queue is followed as far as it can be.
 * If it stops, `stop` has the index, the reason, and which of these is the kind: "closed", "restarted" or "entry".
 */
export function follow(rules, { state, queue }) {
  const lines = [];
  const pad = () => lines.at(-1)?.pad ?? blankPad(rules);
  for (const tap of state.lines) lines.push({ tap, pad: add(rules, pad(), tap) });
  for (const [at, item] of queue.entries()) {
    const { tap } = item;
    let stop = obstacle(state, item, lines.at(-1)?.tap.id);
    try {
      if (!stop && tap.undo) lines.pop();
      else if (!stop && !tap.submit) lines.push({ tap, pad: enter(rules, pad(), tap), isUnsent: true });
    } catch (error) {
      if (!(error instanceof Impossible)) throw error;
      stop = { kind: "entry", reason: error.message };
    }
    if (stop) return { lines, pad: pad(), stop: { at, ...stop } };
  }
  return { lines, pad: pad(), stop: null };
}

function obstacle(state, { tap, seen, entries, refusal }, lastId) {
  if (state.closed) return { kind: "closed", reason: state.closed };
  if (entries !== state.entries)
    return { kind: "closed", reason: `The draw has changed. This match is now ${state.names.join(" v ")}.` };
  if (seen !== state.seen) return { kind: "restarted", reason: "The desk has started this match again." };
  if ((tap.undo ?? tap.after) !== lastId) return { kind: "entry", reason: CLASH };
  return refusal ? { kind: "entry", reason: refusal } : null;
}

/**
 * Returns the record after an answer from the site. A tap leaves the queue only when the site lists it. An entry that
 * the site had and no longer lists, as when the match is started again, goes back into the queue.
 */
export function receive(rules, record, state, refused = null) {
  const stored = new Set(state.taps);
  const { lines } = record.state;
  const earlier = lines.map((tap, at) => queueItem(rules, record.state, { ...tap, after: lines[at - 1]?.id }));
  const queue = [...earlier, ...record.queue]
    .filter(({ tap }) => !stored.has(tap.id))
    .map((item) => (item.tap.id === refused?.id ? { ...item, refusal: refused.reason } : item));
  const { stop } = follow(rules, { state, queue });
  return { state, queue: stop ? [...queue.slice(0, stop.at), ...withoutUndone(queue.slice(stop.at))] : queue };
}

/** Nobody need be asked about an entry that they have already taken back. */
function withoutUndone(items) {
  const own = new Set(items.map(({ tap }) => tap.id));
  const undone = new Set(items.map(({ tap }) => tap.undo));
  return items.filter(({ tap }) => !undone.has(tap.id) && !own.has(tap.undo));
}

/** A submission that is still waiting was of another score, once anything else changes. */
export const withoutSubmission = (queue) => queue.filter(({ tap }) => !tap.submit);

/** Returns the record without the tap that stopped the queue. If the match has moved on, the rest go with it. */
export function discard(rules, { state, queue }) {
  const { stop } = follow(rules, { state, queue });
  const later = stop.kind === "entry" ? queue.slice(stop.at + 1) : [];
  return { state, queue: withoutSubmission([...queue.slice(0, stop.at), ...later]) };
}

/** Returns the record with the stopped taps put after the entries that stand, or null if they cannot go there. */
export function countAnyway(rules, { state, queue }) {
  const { lines, stop } = follow(rules, { state, queue });
  const [first, ...later] = queue.slice(stop.at);
  if (stop.kind === "closed" || first.tap.submit) return null;
  const moved = [{ ...first, tap: { ...first.tap, after: lines.at(-1)?.tap.id } }, ...later];
  const items = moved.map((item) => ({ ...item, seen: state.seen, refusal: undefined }));
  const next = { state, queue: withoutSubmission([...queue.slice(0, stop.at), ...items]) };
  return follow(rules, next).stop?.at === stop.at ? null : next;
}
