// Keeps each scorepad's record in local storage. queue.js describes a record. A record is stored under its keeper, the
// person who is keeping the score, so that a shared phone never shows or sends it for someone else.
import { remember } from "../../../core/dom.js";

/** A record with no queued taps is deleted after this long. */
const KEPT_MS = 2 * 24 * 3600 * 1000;

export const recordKey = (keeper, match) => `scorepad:${keeper}:${match}`;

export const loadRecord = (key) => remember("localStorage", key);

/** Returns false if the browser would not store the record. */
export function saveRecord(key, record) {
  return remember("localStorage", key, { ...record, savedAt: Date.now() }) !== null;
}

/** Returns a keeper's records that have queued taps, by match id, and deletes their old, empty records. */
export function waitingRecords(keeper) {
  const waiting = new Map();
  const prefix = recordKey(keeper, "");
  try {
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(prefix))) {
      const record = loadRecord(key);
      if (record.queue.length) waiting.set(key.slice(prefix.length), record);
      else if (Date.now() - record.savedAt > KEPT_MS) localStorage.removeItem(key);
    }
  } catch {
    // Storage is switched off, so nothing was kept.
  }
  return waiting;
}
