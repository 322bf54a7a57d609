// Adds up a scorepad's marks in the browser, so that the score is right with no connection. The values and conditions
// in `rules` come from the engine, and a test compares these sums with the engine's under every preset and house rule.

/** A mark that could not have happened. Its message is fit to show. */
export class Impossible extends Error {}

export function blankPad(rules) {
  return { scores: Array(rules.sides).fill(0), games: [], added: [], hands: 0, carried: 0, pegged: [] };
}

const MARKS = ["point", "count", "thrown_in", "won", "hung"];
export const isMark = (tap) => MARKS.some((name) => tap[name] !== undefined);

/** Returns the pad after a new mark, or throws `Impossible`. */
export function enter(rules, pad, mark) {
  if (isOver(rules, pad)) throw new Impossible("The match is over.");
  const given = { ...mark.count, ...mark.count?.counters };
  const isGiven = (name) => given[name] !== undefined && given[name] !== false;
  for (const { when, needs, reason } of mark.count ? rules.conditions : [])
    if (!isGiven(needs) && (!when.length || when.some(isGiven))) throw new Impossible(reason);
  if (mark.count && Object.keys(mark.count.counters ?? {}).length < rules.fewestCounters)
    throw new Impossible(rules.missingCounter);
  if (mark.point?.kind === "peg" && !pegsLeft(rules, pad).includes(mark.point.points))
    throw new Impossible(rules.spentPeg);
  const next = add(rules, pad, mark);
  if (mark.point?.kind === "gift" && next.games.length > pad.games.length) throw new Impossible(rules.winningGift);
  return next;
}

/** Returns the pad after a mark that the site has accepted. The count stops as soon as a side reaches the target. */
export function add(rules, pad, mark) {
  if (mark.won !== undefined) return { ...blankPad(rules), games: [...pad.games, { winner: mark.won }] };
  const scores = [...pad.scores];
  const added = [];
  for (const award of awardsOf(rules, mark, pad)) {
    scores[award.side] += award.points;
    added.push(award);
    if (scores[award.side] >= rules.target)
      return { ...blankPad(rules), games: [...pad.games, { scores, winner: award.side }], added };
  }
  if (mark.point?.kind === "peg") return { ...pad, scores, added, pegged: [...pad.pegged, mark.point.points] };
  if (mark.point || mark.hung !== undefined) return { ...pad, scores, added };
  const hands = pad.hands + 1;
  const most = Math.max(...scores);
  const winner = scores.indexOf(most) === scores.lastIndexOf(most) ? scores.indexOf(most) : null;
  const isPlayedOut = rules.hands && hands >= rules.hands && (rules.mayDraw || winner !== null);
  if (isPlayedOut) return { ...blankPad(rules), games: [{ scores, winner }], added };
  return { ...pad, scores, added, hands, carried: isTiedMuck(rules, mark) ? gameValue(rules, pad) : 0, pegged: [] };
}

/** Returns the points of each card that has not been pegged in the hand in play. */
export function pegsLeft(rules, pad) {
  const left = [...rules.pegs];
  for (const points of pad.pegged) if (left.includes(points)) left.splice(left.indexOf(points), 1);
  return left;
}

const isTiedMuck = (rules, { count }) => Boolean(rules.carriesGame && count) && count.game === undefined;

/** Returns what Game is worth in the hand in play, with any points that tied mucks have added to it. */
export const gameValue = (rules, pad) => rules.values.game[1] + pad.carried;

const countersTaken = (rules, { counters }) =>
  counters
    ? rules.counters.filter(({ key }) => key in counters).map((card) => ({ ...card, side: counters[card.key] }))
    : [];

/**
 * Returns a mark's awards in the order that they are counted. The bidder's points, or set back, come first.
 * Without the `pad` that the mark follows, a muck's points are not known, and are null.
 */
function awardsOf(rules, { point, count }, pad = null) {
  if (!count) return point ? [point] : [];
  const awards = countersTaken(rules, count).map(({ side, points }) => ({ kind: "counter", side, points }));
  for (const name of rules.counted.filter((each) => count[each] !== undefined)) {
    const [kind, points] = rules.values[name === "jack" && count.hung ? "hung" : name];
    const isMuck = kind === "game" && rules.carriesGame;
    awards.push({ kind, side: count[name], points: isMuck ? pad && gameValue(rules, pad) : points });
  }
  if (count.bidder === undefined) return awards;
  const own = awards.filter(({ side }) => side === count.bidder);
  const isMade = own.reduce((total, { points }) => total + points, 0) >= count.bid;
  const settled = isMade ? own : [{ kind: "set", side: count.bidder, points: -count.bid }];
  return [...settled, ...awards.filter(({ side }) => side !== count.bidder)];
}

export function gamesWon(pad) {
  return pad.scores.map((_, side) => pad.games.filter(({ winner }) => winner === side).length);
}

export const isTimed = (rules) => !rules.gamesToWin && !rules.gamesToPlay;

/** Returns whether the match is decided. A timed match never is, and ends only when its score is submitted. */
export const isOver = (rules, pad) => isDecided(rules, gamesWon(pad), pad.games.length);

export function isDecided(rules, won, played = won.reduce((total, games) => total + games)) {
  const most = Math.max(...won);
  if (rules.gamesToWin) return most >= rules.gamesToWin;
  const isLevel = won.filter((games) => games === most).length > 1;
  return !isTimed(rules) && played >= rules.gamesToPlay && (rules.mayDraw || !isLevel);
}

/** Describes a mark, as in "Ann Lee: High +1, Low +1; Bo King: Game +1". */
export function inWords(rules, names, mark, awards = awardsOf(rules, mark)) {
  if (mark.thrown_in) return "Thrown in";
  if (mark.won !== undefined) return `Game to ${names[mark.won]}`;
  if (mark.hung !== undefined) return `Hang jack by ${names[mark.hung]}`;
  if (isTiedMuck(rules, mark)) return "The muck was tied, and is carried";
  const taken = new Map(mark.count?.bidder === undefined ? [] : [[mark.count.bidder, [`bid ${mark.count.bid}`]]]);
  const say = (side, words) => taken.set(side, [...(taken.get(side) ?? []), words]);
  const counted = new Map();
  for (const { kind, side, points } of awards) {
    if (kind === "counter") counted.set(side, (counted.get(side) ?? 0) + points);
    else say(side, points === null ? rules.titles[kind] : `${rules.titles[kind]} ${signed(points)}`);
  }
  for (const [side, points] of counted) say(side, signed(points));
  const scored = [...taken].map(([side, words]) => `${names[side]}: ${words.join(", ")}`).join("; ");
  if (mark.count?.counters) return `${scored}. ${whoTookWhat(names, countersTaken(rules, mark.count))}`;
  if (mark.count && !rules.counted.length && !scored) return rules.hands ? "Finished" : "Hand finished";
  return scored || "No score";
}

function whoTookWhat(names, cards) {
  const titlesOf = (taker) => cards.filter(({ side }) => side === taker).map(({ title }) => title);
  return names
    .flatMap((name, side) => (titlesOf(side).length ? `${name} took ${titlesOf(side).join(", ")}` : []))
    .join("; ");
}

const signed = (points) => (points < 0 ? figure(points) : `+${points}`);

export const figure = (number) => String(number).replace("-", "−");

/** Formats scores as "3–1", or as "11 to −3" where a dash would run into a minus sign. */
export const dashed = (scores) => scores.map(figure).join(Math.min(...scores) < 0 ? " to " : "–");
