// Holds the viewer's chosen discards. The server takes discards in turn, but this lets everyone choose at once.
import { remember } from "../../core/dom.js";
import { room } from "../table/room.js";
import { guide } from "../table/trump_cards.js";

const KEY = `discards:${room.dataset.code}`;

/** `deal` identifies the hand, so that after a reload an earlier hand's picks are not reused. */
let saved = remember("sessionStorage", KEY) ?? { deal: "", picks: [], settled: false };

/** Return how many cards the viewer must pick. After a draw there are none, as discards go face up and one at a time. */
export const picksDue = (you) => (guide?.draw ? 0 : (you?.to_discard ?? 0));

/** Return the cards picked for discarding that the viewer still holds. `settled` is true once they are confirmed. */
export function currentPicks(you) {
  if (!picksDue(you)) return { picks: [], settled: false };
  const deal = [...you.cards, ...you.discards].sort().join();
  const picks = deal === saved.deal ? saved.picks.filter((card) => you.cards.includes(card)) : [];
  saved = { deal, picks, settled: saved.settled && picks.length === you.to_discard };
  return saved;
}

/** Pick or unpick a card. Once enough cards are picked, a new pick replaces the oldest. */
export function pick(card, you) {
  const picks = saved.picks.includes(card) ? saved.picks.filter((each) => each !== card) : [...saved.picks, card];
  save({ picks: picks.slice(-you.to_discard), settled: false });
}

export const settle = (settled) => save({ settled });

export function nextDiscard(you) {
  const { picks, settled } = currentPicks(you);
  return settled && you.legal.find((action) => action === `discard ${picks[0]}`);
}

function save(changes) {
  saved = { ...saved, ...changes };
  remember("sessionStorage", KEY, saved);
}
