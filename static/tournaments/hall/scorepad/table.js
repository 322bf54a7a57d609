// What a scorepad adds at one table of a team match: the match's total, one tap for a game or a hang jack, and who is
// playing. `state.card` is the site's view of the table's card, and queue.js describes the rest of a record.
import { byId, fill, html, plural } from "../../../core/dom.js";
import { applyQueue } from "./queue.js";
import { dashed, figure, gamesWon, isDecided } from "./rules.js";

let drawnPairs;

/** Returns the players at the table: the last that this phone named, or else those that the site has. */
export const seatedPairs = ({ state, queue }) =>
  queue.filter(({ tap }) => tap.pairs).at(-1)?.tap.pairs ?? state.card.pairs;

/** Returns the games of the match and of this table, with those that this phone has yet to send. */
function totals(rules, record) {
  const saved = gamesWon(applyQueue(rules, { ...record, queue: [] }).pad);
  const now = gamesWon(applyQueue(rules, record).pad);
  const withUnsent = (games) => games.map((won, side) => Math.max(0, won + now[side] - saved[side]));
  return { match: withUnsent(record.state.card.match), table: withUnsent(record.state.card.games) };
}

/** Returns the question to ask before a tap that would end or reopen the match, or null if there is none. */
export function warningFor(rules, record, item) {
  const { card, names } = record.state;
  const before = totals(rules, record).match;
  const after = totals(rules, { ...record, queue: [...record.queue, item] }).match;
  const score = after.map((games, side) => `${names[side]} ${games}`).join(", ");
  if (item.tap.submit) return card.stop ? null : `End the match at ${score}?`;
  if (String(before) === String(after)) return null;
  if (item.tap.undo) return card.stop ? "The match has been called, and this may open it again. Go on?" : null;
  return isDecided(card, after) ? `This ends the match: ${score}. Is that right?` : null;
}

/** Returns the question to ask before naming players who are at another table, or null if there are none. */
export function warningForPairs({ state: { card } }, pairs) {
  const moved = card.squads.flat().filter(({ id }) => pairs.flat().includes(id) && card.elsewhere?.[id]);
  const places = moved.map(({ id, name }) => `${name} is playing at ${card.elsewhere[id]}.`);
  return moved.length ? `${places.join(" ")} Move them to this table?` : null;
}

export function drawTable(rules, record, pad, isHeld) {
  const { card, names } = record.state;
  const { match, table } = totals(rules, record);
  const unsent = `Stop play. With this table’s unsent games, the match has reached ${dashed(match)}.`;
  const stop = record.queue.length ? isDecided(card, match) && (card.stop ?? unsent) : card.stop;
  const isCounting = byId("counting")?.open && !stop;

  fill(byId("table-name"), card.title);
  document.querySelectorAll(".pad-scores p").forEach(({ children: [name, score, more] }, side) => {
    fill(name, names[side]);
    fill(score, figure(isCounting ? pad.scores[side] : match[side]));
    fill(more, isCounting ? `Match: ${plural(match[side], "game")}` : `${table[side]} at this table`);
  });
  if (stop && byId("stop").hidden && !isHeld) {
    scrollTo(0, 0);
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([300, 150, 300]);
  }
  fill(byId("stop"), stop || "");
  byId("stop").hidden = !stop || isHeld;
  byId("marks").hidden = Boolean(isHeld || stop || isCounting);
  if (byId("counting")) byId("counting").hidden = Boolean(isHeld || stop);
  byId("pairs").hidden = Boolean(isHeld || stop) || !card.squads.some((squad) => squad.length);
  byId("submit").hidden = isHeld || !card.submit || record.queue.length > 0;
  byId("submit").className = card.stop ? "primary big" : "";
  fill(byId("submit"), card.submit?.label ?? "");
  if (card.isDone && !record.queue.length) byId("done").hidden = false;
  if (!card.mayCorrect && !record.queue.length) byId("undo").disabled = true;
  drawPairs(record);
}

function drawPairs(record) {
  const { card, labels } = record.state;
  const pairs = seatedPairs(record);
  const drawn = JSON.stringify([pairs, card.squads]);
  // The lists are left alone until the players change, so that a choice which is half made is not lost.
  if (drawn === drawnPairs) return;
  // The lists also open when another table takes a player from this one.
  const needed = card.squads.map((squad, side) => Math.min(selectsOf(side).length, squad.length));
  const isShort = pairs.some((named, side) => named.length < needed[side]);
  if (!drawnPairs || (isShort && !record.queue.length)) byId("pairs").open = isShort;
  drawnPairs = drawn;
  const seated = card.squads.map((squad, side) => squad.filter(({ id }) => pairs[side].includes(id)));
  const words = seated.map((players, side) => players.map(({ name }) => name).join(" & ") || labels[side]);
  const summary = [isShort ? "Name the missing player" : "Change the players", html("small", {}, words.join(" v "))];
  fill(byId("seated"), pairs.flat().length ? summary : "Who is playing?");
  card.squads.forEach((squad, side) => {
    selectsOf(side).forEach((select, seat) => {
      const options = squad.map(({ id, name }) => html("option", { value: id }, name));
      select.replaceChildren(html("option", { value: "" }, "Not known"), ...options);
      select.value = seated[side][seat]?.id ?? "";
    });
  });
}

const selectsOf = (side) => [...byId("pairs-form").querySelectorAll(`select[data-side="${side}"]`)];

/** Returns what to show with a saved mark: a `tag` that says what became of it, and a `link` to correct it. */
export function markExtras({ card }, tap) {
  const { tag, line } = card.marks[tap.id] ?? {};
  const link = { class: "button small quiet", href: `../../../cards/${line}/` };
  return {
    tag: tag ? [" ", html("span", { class: "tag" }, tag)] : null,
    link: line && card.mayCorrect ? html("a", link, "Correct") : null,
  };
}

/** Connects the table's own controls. `tap` queues a tap, and `redraw` draws the page again. */
export function listenAtTable(state, tap, redraw) {
  byId("marks").addEventListener("click", (event) => {
    const { mark, side } = event.target.closest("button")?.dataset ?? {};
    if (mark) tap({ [mark]: Number(side) });
  });
  byId("pairs-form").addEventListener("change", () => {
    const selects = [...byId("pairs-form").querySelectorAll("select")];
    for (const select of selects) {
      const isRepeat = select.value && selects.find(({ value }) => value === select.value) !== select;
      select.setCustomValidity(isRepeat ? "This player is named twice." : "");
    }
  });
  byId("pairs-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const pairs = state.names.map((_, side) => selectsOf(side).flatMap(({ value }) => (value ? [Number(value)] : [])));
    if (tap({ pairs })) byId("pairs").open = false;
  });
  const last = state.lines.at(-1);
  if (last?.point || last?.count) byId("counting").open = true;
  byId("counting")?.addEventListener("toggle", () => redraw());
}
