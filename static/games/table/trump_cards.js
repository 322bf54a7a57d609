// Sorts and marks cards in games where a card's face does not say what it is: an off card, a Joker or a counter.
import { byId, classes, html, plural, svg } from "../../core/dom.js";
import { cardName, drawCard, inHandOrder, isJoker, pip } from "../cards.js";

const RIBBON = "M0 119h100v13a8 8 0 0 1-8 8H8a8 8 0 0 1-8-8z";

/** This is the page's result of `build_card_guide`, which is null in a game that has no counters. */
export const guide = JSON.parse(byId("card-guide").textContent);

/** Return the trumps, highest first. The list is empty until trumps are made, and in a game with no guide. */
export const trumpOrder = (suit) => guide?.trumps[suit] ?? [];

export const pointsFor = (card, suit) => guide?.points[suit]?.[card] ?? 0;

const isOffCard = (card, suit) => !isJoker(card) && card[1] !== suit && trumpOrder(suit).includes(card);

/** Sort a hand. In a game with a draw, the trumps come first, with each off card and Joker in its place among them. */
export function sortHand(cards, suit) {
  const trumps = guide?.draw ? trumpOrder(suit).filter((card) => cards.includes(card)) : [];
  return [...trumps, ...inHandOrder(cards.filter((card) => !trumps.includes(card)))];
}

/** Name a card with what it is in this hand, as in "5 of Diamonds, a trump, worth 5 points". */
export function describeCard(card, suit) {
  const points = pointsFor(card, suit);
  const parts = [cardName(card), isOffCard(card, suit) && "a trump", points && `worth ${plural(points, "point")}`];
  return parts.filter(Boolean).join(", ");
}

/** Draw a card with a tab for its points and, if it is an off card, the sign of the suit that it has joined. */
export function drawMarkedCard(card, suit) {
  const face = drawCard(card);
  const points = pointsFor(card, suit);
  if (points) {
    // The tab must end where the next card begins in a hand of thirteen, so its text is squeezed to fit.
    const tab = svg("rect", { x: 32, y: 4, width: 30, height: 20, rx: 8 });
    const fit = points > 9 ? { textLength: 26, lengthAdjust: "spacingAndGlyphs" } : {};
    const figure = svg("text", { x: 47, y: 19.5, "text-anchor": "middle", ...fit }, `+${points}`);
    face.append(svg("g", { class: classes("worth", card[0] === "T" && "beside-ten") }, tab, figure));
    face.classList.add("counter");
  }
  if (isOffCard(card, suit)) {
    const sign = [svg("circle", { cx: 18, cy: 81, r: 14 }), pip(suit, 18, 81, 18)];
    const ribbon = [svg("path", { d: RIBBON }), svg("text", { x: 6, y: 134 }, "TRUMP")];
    face.append(svg("g", { class: `joined suit-${suit}` }, sign), svg("g", { class: "ribbon" }, ribbon));
    face.classList.add("off-card");
  }
  face.setAttribute("aria-label", describeCard(card, suit));
  return face;
}

/** Draw what scores in this hand. In a game with a draw, that is every trump in order, since the order is unusual. */
export function drawCardGuide(suit) {
  const cards = guide.draw ? trumpOrder(suit) : Object.keys(guide.points[suit]);
  const drawItem = (card) => {
    const points = pointsFor(card, suit);
    return html("li", {}, drawMarkedCard(card, suit), points > 0 && html("b", { "aria-hidden": "true" }, `+${points}`));
  };
  return [
    html("h2", {}, guide.draw ? "The trumps, highest first" : "The cards that score"),
    html("ol", { class: "card-guide" }, cards.map(drawItem)),
    html("p", {}, guide.note),
  ];
}
