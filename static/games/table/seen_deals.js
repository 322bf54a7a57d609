// Keeps a note of what this browser saw of each deal, so that the replay can be held to it. It never leaves the device.
import { remember } from "../../core/dom.js";
import { room } from "./room.js";

const KEY = "seen-deals";
const MAX_DEALS = 300;

const nameOf = (deal) => `${room.dataset.url}${deal.move}`;
const union = (...lists) => [...new Set(lists.flat())];
const load = () => remember("localStorage", KEY) ?? [];

/** This is the note of the hand in play, so that a move which shows nothing new does not touch the storage. */
let latest;

/** Return the note of a deal at this table, if there is one: its `hashes`, `turned` cards, and `cards` by seat. */
export const findSeenDeal = (deal) => load().find((note) => note.name === nameOf(deal));

/** Add what a live frame shows to the note of its deal. A note only grows, so a later frame cannot cover a change. */
export function noteDeal({ commitment: deal, move, phase, over, turned, you }) {
  const atTheDeal = move === deal?.move;
  if (!deal || over || (phase === "over" && !atTheDeal)) return;
  const known = latest?.name === nameOf(deal) ? latest : findSeenDeal(deal);
  const before = known ?? { name: nameOf(deal), atTheDeal, hashes: [], turned: [], cards: {} };
  const own = you && { [you.seat]: union(before.cards[you.seat] ?? [], you.cards) };
  latest = {
    ...before,
    hashes: union(before.hashes, [deal.hash]),
    turned: union(before.turned, turned),
    cards: { ...before.cards, ...own },
  };
  if (JSON.stringify(latest) === JSON.stringify(known)) return;
  remember("localStorage", KEY, [...load().filter((note) => note.name !== latest.name), latest].slice(-MAX_DEALS));
}
