// Draws card faces on a 100 by 140 grid. The corner's rank and suit are large, as little else shows in a fanned hand.
import { html, svg } from "../core/dom.js";

export const SUITS = { C: "Clubs", D: "Diamonds", H: "Hearts", S: "Spades" };
const SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠", 1: "★", 2: "☆" };
const RANKS = { T: "10", J: "Jack", Q: "Queen", K: "King", A: "Ace" };
const JOKERS = {
  X1: { name: "high Joker", index: "Hi" },
  X2: { name: "low Joker", index: "Lo" },
};
const STAR = "M18 38l3.8 8.3 9 1-6.7 6.1 1.8 8.9-7.9-4.5-7.9 4.5 1.8-8.9-6.7-6.1 9-1z";

export const isJoker = (card) => card in JOKERS;

const [LEFT, MIDDLE, RIGHT] = [44, 63, 82];
const pairs = (...rows) => rows.flatMap((y) => [LEFT, RIGHT].map((x) => [x, y]));
const centred = (...rows) => rows.map((y) => [MIDDLE, y]);
const PIPS = {
  2: centred(46, 118),
  3: centred(46, 82, 118),
  4: pairs(50, 120),
  5: [...pairs(50, 120), ...centred(85)],
  6: pairs(50, 85, 120),
  7: [...pairs(50, 85, 120), ...centred(67)],
  8: [...pairs(50, 85, 120), ...centred(67, 103)],
  9: [...pairs(50, 74, 98, 122), ...centred(86)],
  T: [...pairs(50, 74, 98, 122), ...centred(62, 110)],
};

// Each court card has its own shapes, given as [class, path]. Some are drawn behind the face and some over it.
const COURTS = {
  K: {
    behind: [["hair", "M51 60h26v22H51z"]],
    over: [
      ["hair", "M54 74q10 6 20 0 0 13-10 17-10-4-10-17z"],
      ["gold", "M51 62l-3-19 9 8 7-13 7 13 9-8-3 19z"],
    ],
  },
  Q: {
    behind: [["hair", "M51 62q13-12 26 0l5 30H46z"]],
    over: [["gold", "M53 61l-2-12 7 4 6-9 6 9 7-4-2 12z"]],
  },
  J: {
    behind: [["hair", "M52 60h24l2 18H50z"]],
    over: [
      ["gold", "M70 55q2-15 17-17-2 15-17 17z"],
      ["cap", "M48 64q0-15 17-14 13 1 14 12z"],
    ],
  },
};

/** Sort cards into suits of alternating colour, each from high to low, after any Jokers. */
export const inHandOrder = (cards) => [...cards].sort((a, b) => placeInHand(a) - placeInHand(b));

const placeInHand = ([rank, suit]) => 20 * "12SHCD".indexOf(suit) + "AKQJT98765432".indexOf(rank);

export const cardName = (card) => JOKERS[card]?.name ?? `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;

/** Draw a suit sign by copying its SVG path. A `<use>` element would be several times slower to style. */
export function pip(suit, x, y, size, attributes = {}) {
  const d = document.querySelector(`#suit-${suit} path`).getAttribute("d");
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  return svg("path", { d, transform, ...attributes });
}

function court(rank, suit) {
  const shapes = (list) => list.map(([name, d]) => svg("path", { class: name, d }));
  return [
    svg("rect", { class: "frame", x: 36, y: 33, width: 56, height: 99, rx: 4 }),
    ...shapes(COURTS[rank].behind),
    svg("path", { d: "M39 132v-26q0-18 25-20 25 2 25 20v26z" }),
    svg("path", { class: "gold", d: "M50 89l14-5 14 5-14 11z" }),
    svg("ellipse", { class: "skin", cx: 64, cy: 71, rx: 10, ry: 12 }),
    ...[60, 68].map((cx) => svg("circle", { class: "hair", cx, cy: 69, r: 1.3 })),
    ...shapes(COURTS[rank].over),
    pip(suit, 64, 115, 20, { class: "emblem" }),
  ];
}

function jester() {
  const bell = (cx, cy) => svg("circle", { class: "gold", cx, cy, r: 3.5 });
  return [
    svg("rect", { class: "frame", x: 36, y: 33, width: 56, height: 99, rx: 4 }),
    svg("path", { d: "M39 118v-10q0-16 25-18 25 2 25 18v10z" }),
    svg("path", { class: "gold", d: "M64 86l-21 12 11 1-2 10 8-6 4 10 4-10 8 6-2-10 11-1z" }),
    svg("ellipse", { class: "skin", cx: 64, cy: 77, rx: 10, ry: 12 }),
    ...[60, 68].map((cx) => svg("circle", { class: "hair", cx, cy: 76, r: 1.3 })),
    svg("path", { class: "hair", d: "M58 81q6 3 12 0-6 9-12 0z" }),
    svg("path", { d: "M53 71q0-12-12-13 9-9 17 2 0-13 6-22 6 9 6 22 8-11 17-2-12 1-12 13-11-4-22 0z" }),
    bell(41, 58),
    bell(64, 38),
    bell(87, 58),
    svg("text", { class: "title", x: 64, y: 129, "text-anchor": "middle" }, "JOKER"),
  ];
}

function face(rank, suit) {
  if (rank === "X") return jester();
  if (rank === "A") return [pip(suit, 60, 90, 54)];
  if (rank in COURTS) return court(rank, suit);
  return PIPS[rank].map(([x, y]) => pip(suit, x, y, "23".includes(rank) ? 26 : 18));
}

function corner(card) {
  const [rank, suit] = card;
  const index = (text, attributes) => svg("text", { x: 18, y: 32, "text-anchor": "middle", ...attributes }, text);
  if (isJoker(card)) return [index(JOKERS[card].index, { class: "joker" }), svg("path", { class: "star", d: STAR })];
  const ten = { class: "ten", x: 21, "letter-spacing": -2.5 };
  return [rank === "T" ? index("10", ten) : index(rank), pip(suit, 18, 51, 24)];
}

export function drawCard(card) {
  const [rank, suit] = card;
  return svg(
    "svg",
    { class: `card suit-${suit}`, viewBox: "0 0 100 140", role: "img", "aria-label": cardName(card) },
    svg("g", { class: "corner" }, corner(card)),
    svg("g", { class: "picture" }, face(rank, suit)),
  );
}

/** Draw a card as short text, such as "J♥" or "Hi★", in its suit's colour. */
export const drawLabel = (card) =>
  html(
    "span",
    { class: `card-label suit-${card[1]}`, role: "img", "aria-label": cardName(card) },
    (JOKERS[card]?.index ?? card[0].replace("T", "10")) + SIGNS[card[1]],
  );

export const drawSuit = (suit) =>
  svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#suit-${suit}` }));
