// Checks a replayed hand against its hash, and against what this browser saw of it. No verdict comes from the server.
import { byId, fill, html } from "../../core/dom.js";
import { findSeenDeal } from "../table/seen_deals.js";
import { guide, trumpOrder } from "../table/trump_cards.js";
import { sha256 } from "./sha256.js";

const PACK = [..."CDHS"].flatMap((suit) => [..."23456789TJQKA"].map((rank) => rank + suit)).concat(guide?.jokers ?? []);
const MARKS = { passed: ["✓", "Passed"], failed: ["✕", "Failed"], unknown: ["–", "Not checked"] };

const sameCards = (some, others) => [...some].sort().join() === [...others].sort().join();
const verdict = (passed, good, bad) => (passed ? ["passed", good] : ["failed", bad]);

/** Show the checks of one hand. `deal` and `steps` are as the server sent them. */
export function drawDealCheck(number, deal, steps) {
  const dealt = dealAgain(deal.deck, steps);
  const hash = deal.hash && sha256(`${deal.salt} ${deal.deck}`);
  const checks = [
    hash
      ? verdict(hash === deal.hash, "The deck matches its hash.", "The deck does not match its hash.")
      : ["unknown", "This hand has no hash. It was dealt before the site kept them."],
    verdict(dealt, "The deck gives the cards that were dealt.", "The deck does not give the cards that were dealt."),
    compareWithSeen(findSeenDeal(deal), hash, dealt),
  ].filter(Boolean);

  const has = (wanted) => checks.some(([outcome]) => outcome === wanted);
  const summary = has("failed") ? "fails the check" : has("unknown") ? "is partly checked" : "passes the check";
  byId("deal-verdict").textContent = `Hand ${number} ${hash || has("failed") ? summary : "has no hash"}`;
  fill(byId("deal-checks"), checks.map(drawCheck));
  byId("deal-figures").hidden = !hash;
  for (const name of ["hash", "salt", "deck"]) byId(`deal-${name}`).textContent = deal[name] ?? "";
}

function drawCheck([outcome, text]) {
  const [sign, label] = MARKS[outcome];
  return html("li", { class: outcome }, html("b", { role: "img", "aria-label": label }, sign), text);
}

function compareWithSeen(seen, hash, dealt) {
  if (!seen) return hash && ["unknown", "This browser has no note of the hand, so it cannot say which hash was shown."];
  if (seen.hashes.some((each) => each !== hash)) return ["failed", "This browser saw a different hash during play."];
  const within = (some, all) => some.every((card) => all.includes(card));
  const cardsAgree =
    dealt &&
    within(seen.turned, dealt.turned) &&
    Object.entries(seen.cards).every(([seat, cards]) => within(cards, dealt.received[seat] ?? []));
  const when = seen.atTheDeal ? "before play" : "part of the way through the hand";
  return verdict(
    cardsAgree,
    `This browser saw the same hash ${when}, and the same cards.`,
    "This browser saw different cards during play.",
  );
}

/**
 * Deal from the deck as the hand's events direct, and return the cards that each seat received and that were turned.
 * Return null if the deck is not a whole pack, or if any step of the replay shows other cards.
 */
function dealAgain(deck, steps) {
  const stock = deck.split(" ");
  if (!sameCards(stock, PACK)) return null;
  const received = steps[0].seats.map(() => []);
  const played = steps[0].seats.map(() => []);
  let putAside = steps[0].seats.map(() => []);
  const turned = [];
  for (const step of steps) {
    let justDealt = false;
    for (const event of step.events) {
      if (event.kind === "dealt") {
        for (const [index, card] of stock.splice(0, event.cards_each * received.length).entries()) {
          received[(event.dealer + 1 + index) % received.length].push(card);
        }
        justDealt = true;
      } else if (event.kind === "kicked") {
        // A kick that follows no deal is the pack's last card, which some rules turn when too few are left to run.
        turned.push(justDealt ? stock.shift() : stock.pop());
        justDealt = false;
      } else if (event.kind === "called" && event.action === "take") {
        received[event.seat].push(...turned);
      } else if (event.kind === "drew") {
        putAside = drawAgain(event, step, received, stock);
      } else if (event.kind === "played") {
        played[event.seat].push(event.card);
      }
    }
    const thrown = (seat) => step.discards.filter((discard) => discard.seat === seat).map(({ card }) => card);
    const agrees = (cards, seat) =>
      sameCards(cards, [...step.held[seat], ...played[seat], ...thrown(seat), ...putAside[seat]]);
    if (step.turned.join() !== turned.join() || !received.every(agrees)) return null;
  }
  return { received, turned };
}

/** Add the cards that each seat drew from the stock to those that it `received`, and return what each put aside. */
function drawAgain({ robber, held }, { dealer, trumps }, received, stock) {
  const isTrump = (card) => trumpOrder(trumps).includes(card);
  const aside = received.map((cards) => cards.filter((card) => !isTrump(card)));
  const lacks = (seat) => Math.max(0, held[seat] - received[seat].length + aside[seat].length);
  const fromEldest = received.map((_, step) => (dealer + 1 + step) % received.length);
  for (const seat of fromEldest) if (seat !== robber) received[seat].push(...stock.splice(0, lacks(seat)));
  received[robber].push(...stock.filter(isTrump));
  received[robber].push(...stock.filter((card) => !isTrump(card)).slice(0, lacks(robber)));
  // A seat that is still short takes back its own cards, in the order dealt.
  return aside.map((cards, seat) => cards.slice(lacks(seat)));
}
