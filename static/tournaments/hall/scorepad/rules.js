// Adds up a scorepad's marks in the browser, so that the score is right with no connection. The values and conditions
// in `rules` come from the engine, and a test compares these sums with the engine's under every preset and house rule.

/** A mark that could not have happened. Its message is fit to show. */
export class Impossible extends Error {}

export function blankPad(rules) {
  return { scores: Array(rules.sides).fill(0), games: [], added: [], hands: 0 };
}

const MARKS = ["point", "count", "thrown_in", "won", "hung"];
export const isMark = (tap) => MARKS.some((name) => tap[name] !== undefined);

/** Returns the pad after a new mark, or throws `Impossible`. */
export function enter(rules, pad, mark) {
  if (isOver(rules, pad)) throw new Impossible("The match is over.");
  const isGiven = (name) => mark.count[name] !== undefined && mark.count[name] !== false;
  for (const { when, needs, reason } of mark.count ? rules.conditions : [])
    if (!isGiven(needs) && (!when.length || when.some(isGiven))) throw new Impossible(reason);
  const next = add(rules, pad, mark);
  if (mark.point?.kind === "gift" && next.games.length > pad.games.length) throw new Impossible(rules.winningGift);
  return next;
}

/** Returns the pad after a mark that the site has accepted. The count stops as soon as a side reaches the target. */
export function add(rules, pad, mark) {
  if (mark.won !== undefined) return { ...blankPad(rules), games: [...pad.games, { winner: mark.won }] };
  const scores = [...pad.scores];
  const added = [];
  for (const award of awardsOf(rules, mark)) {
    scores[award.side] += award.points;
    added.push(award);
    if (scores[award.side] >= rules.target)
      return { ...blankPad(rules), games: [...pad.games, { scores, winner: award.side }], added };
  }
  if (mark.point || mark.hung !== undefined) return { ...pad, scores, added };
  const hands = pad.hands + 1;
  const most = Math.max(...scores);
  const winner = scores.indexOf(most) === scores.lastIndexOf(most) ? scores.indexOf(most) : null;
  const isPlayedOut = rules.hands && hands >= rules.hands && (rules.mayDraw || winner !== null);
  return isPlayedOut ? { ...blankPad(rules), games: [{ scores, winner }], added } : { ...pad, scores, added, hands };
}

/** Returns a mark's awards in the order that they are counted. The bidder's points, or set back, come first. */
function awardsOf(rules, { point, count }) {
  if (!count) return point ? [point] : [];
  const awards = rules.counted
    .filter((name) => count[name] !== undefined)
    .map((name) => {
      const [kind, points] = rules.values[name === "jack" && count.hung ? "hung" : name];
      return { kind, side: count[name], points };
    });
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
  const taken = new Map(mark.count?.bidder === undefined ? [] : [[mark.count.bidder, [`bid ${mark.count.bid}`]]]);
  for (const { kind, side, points } of awards)
    taken.set(side, [...(taken.get(side) ?? []), `${rules.titles[kind]} ${points < 0 ? "" : "+"}${figure(points)}`]);
  return [...taken].map(([side, words]) => `${names[side]}: ${words.join(", ")}`).join("; ") || "No score";
}

export const figure = (number) => String(number).replace("-", "−");

/** Formats scores as "3–1", or as "11 to −3" where a dash would run into a minus sign. */
export const dashed = (scores) => scores.map(figure).join(Math.min(...scores) < 0 ? " to " : "–");
