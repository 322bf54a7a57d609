// The rules have players discard one after another. Everyone picks at once; the picks wait here, and go in turn.
import { remember, room } from "../../core/dom.js";

const KEY = `discards:${room.dataset.code}`;

/** `deal` tells one hand's picks from another's after a reload. */
let held = remember("sessionStorage", KEY) ?? { deal: "", picks: [], settled: false };

/** Bring the picks into line with the viewer's cards. */
export function picksFor(you) {
  if (!you?.to_discard) return { picks: [], settled: false };
  const deal = [...you.cards, ...you.discards].sort().join();
  const picks = deal === held.deal ? held.picks.filter((card) => you.cards.includes(card)) : [];
  held = { deal, picks, settled: held.settled && picks.length === you.to_discard };
  return held;
}

/** When enough are picked, one more takes the place of the oldest. */
export function pick(card, you) {
  const picks = held.picks.includes(card) ? held.picks.filter((each) => each !== card) : [...held.picks, card];
  keep({ picks: picks.slice(-you.to_discard), settled: false });
}

export const settle = (settled) => keep({ settled });

export function nextDiscard(you) {
  const { picks, settled } = picksFor(you);
  return settled && you.legal.find((action) => action === `discard ${picks[0]}`);
}

function keep(changes) {
  held = { ...held, ...changes };
  remember("sessionStorage", KEY, held);
}
