import { byId, fill, html, plural } from "../../../core/dom.js";
import { survivesReload } from "./offline.js";
import { applyQueue, countAnyway } from "./queue.js";
import { dashed, figure, gamesWon, gameValue, inWords, isOver, isTimed, pegsLeft } from "./rules.js";
import { drawTable, markExtras } from "./table.js";

const sign = html("p", { class: "connection-sign", role: "alert", hidden: true });
document.body.append(sign);

/**
 * Redraws the page. `failure` is the error of the last request, `mistake` is why the last tap was refused, and `isSaved`
 * is whether the browser is storing the record.
 */
export function draw(rules, record, { phone, failure, mistake, isSaved }) {
  const { state, queue } = record;
  const { lines, pad, stop } = applyQueue(rules, record);
  const rows = describe(rules, state, lines);
  const hasEnded = isOver(rules, pad);
  const closed = state.closed ?? (closesThePad(failure) ? failure.message : null);
  const isHeld = Boolean(closed || stop);
  const isSubmitted = queue.length ? queue.at(-1).tap.submit : state.submitted;

  if (!state.card) drawScores(state, hasEnded ? pad.games.at(-1).scores : pad.scores, !rules.hands && gamesWon(pad));
  if (rules.hands) fill(byId("count-hand"), countLabel(rules, pad));
  if (byId("muck")) fill(byId("muck"), `+${gameValue(rules, pad)}`);
  for (const button of document.querySelectorAll("[data-kind=peg]"))
    button.parentNode.classList.toggle("pegged", !pegsLeft(rules, pad).includes(Number(button.dataset.points)));
  for (const label of document.querySelectorAll("[data-label]")) fill(label, state.labels[label.dataset.label]);
  const last = rows.at(-1);
  fill(byId("said"), mistake ?? last?.call ?? last?.text ?? "");
  byId("said").className = mistake ? "refused" : last?.call ? "called" : "";
  show(byId("problem"), closed ? closedPanel(closed, queue) : stop && stopPanel(rules, record, stop));
  show(byId("note"), !closed && !queue.length && state.note);
  show(sign, !closed && connectionMessage(queue, failure, isSaved));
  byId("shared").hidden = isHeld || hasEnded || !lines.length || lines.at(-1).tap.phone === phone;
  byId("done").hidden = !closed || queue.length > 0;
  for (const form of document.querySelectorAll("#count, #points")) form.hidden = isHeld || hasEnded;
  byId("undo").disabled = isHeld || !lines.length;
  if (state.card) drawTable(rules, record, pad, isHeld);
  else byId("submit").hidden = isHeld || isSubmitted || !(hasEnded || (isTimed(rules) && pad.games.length));
  show(byId("lines"), rows.length && rows.map(row).reverse());
}

/** Returns whether a failed request is final. Being signed out or having a replaced link is not: both can be fixed. */
export function closesThePad(failure) {
  return Boolean(failure?.body.detail) && [403, 404, 409].includes(failure.status) && !failure.body.link_ended;
}

function show(element, content) {
  fill(element, content || "");
  element.hidden = !content;
}

const countLabel = (rules, { hands }) =>
  hands < rules.hands ? `Count hand ${hands + 1} of ${rules.hands}` : "Count the extra hand";

function drawScores({ names }, scores, games) {
  document.querySelectorAll(".pad-scores p").forEach(({ children: [name, score, won] }, side) => {
    fill(name, names[side]);
    fill(score, figure(scores[side]));
    fill(won, games ? plural(games[side], "game") : "");
  });
}

function describe(rules, state, lines) {
  const { names, labels } = state;
  return lines.map(({ tap, pad, isUnsent }, at) => {
    const before = lines[at - 1]?.pad;
    const game = pad.games[before?.games.length ?? 0];
    const hand = rules.hands ? `Hand ${(before?.hands ?? 0) + 1}. ` : "";
    const call = game && `${verdict(rules, names, pad.games)}${game.scores ? `, ${dashed(game.scores)}` : ""}`;
    const text = tap.won === undefined ? hand + inWords(rules, labels, tap, pad.added) : "";
    return { text, call, isUnsent, ...(state.card && markExtras(state, tap)) };
  });
}

function verdict(rules, names, games) {
  const { winner } = games.at(-1);
  if (winner === null) return "The match ends level";
  return `${rules.hands ? "Match" : `Game ${games.length}`} to ${names[winner]}`;
}

function row({ text, call, isUnsent, tag, link }) {
  return html(
    "li",
    { class: "row" },
    html("span", { class: "grow" }, call && html("strong", {}, text ? `${call}. ` : call), text, tag),
    isUnsent && html("span", { class: "tag draft" }, "Not sent"),
    link,
  );
}

function closedPanel(reason, queue) {
  if (!queue.length) return html("p", {}, html("b", {}, reason));
  const advice = "These marks are still on this phone, and were not counted. If they matter, show them to the desk.";
  return panel(reason, advice, queue, [["discard", "Discard"]]);
}

function stopPanel(rules, record, { at, kind, reason }) {
  const items = record.queue.slice(at);
  if (kind === "closed") return closedPanel(reason, items);
  const isOne = items.length === 1;
  const [count, discard] =
    kind === "restarted"
      ? ["Carry on from that score", "Start from nil"]
      : [isOne ? "Count it as well" : "Count them all", isOne ? "Discard it" : "Discard the first"];
  const choices = [countAnyway(rules, record) && ["count", count], ["discard", discard]].filter(Boolean);
  return panel(reason, kind === "restarted" ? "Before that, the pad had:" : "Not counted:", items, choices);
}

function panel(reason, advice, items, choices) {
  const rows = items.map(({ words }) => html("li", { class: "row" }, words));
  const buttons = choices.map(([choice, label]) => html("button", { "data-choice": choice }, label));
  return [
    html("p", {}, html("b", {}, reason)),
    html("p", {}, advice),
    html("ol", { class: "rows" }, rows),
    html("p", { class: "actions" }, buttons),
  ];
}

function connectionMessage(queue, failure, isSaved) {
  if (!failure) return null;
  const isSubmitting = queue.at(-1)?.tap.submit;
  const kept = isSubmitting ? "The result" : queue.length ? plural(queue.length, "mark") : "What you enter";
  if (failure.body.link_ended)
    return `${failure.message} ${kept} will be sent once a new link is opened on this phone.`;
  if (failure.status === 401) {
    const link = html("a", { href: byId("pad").dataset.signIn, target: "_blank" }, "sign in again");
    return [`You are no longer signed in. ${kept} will be sent once you `, link, "."];
  }
  if (!failure.isTemporary) return `${failure.message} ${kept} will be kept here.`;
  const advice = !isSaved ? " Keep this page open." : survivesReload() ? "" : " If a reload fails, press Back.";
  return `No connection. ${kept} will be sent when it returns.${advice}`;
}
