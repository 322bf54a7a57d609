// On a player's own page, lists the scorepad marks that this phone has not sent, so that none is forgotten.
import { byId, html } from "../../../core/dom.js";
import { recordKey, saveRecord, waitingRecords } from "./store.js";

const box = byId("unsent");
const { keeper } = box.dataset;

function notice([match, record]) {
  function discard() {
    if (!confirm("These marks will not be counted. Go on?")) return;
    saveRecord(recordKey(keeper, match), { ...record, queue: [] });
    draw();
  }
  const heading = html("p", {}, html("b", {}, `Not sent from this phone’s scorepad for ${record.queue[0].match}:`));
  const rows = record.queue.map(({ words }) => html("li", { class: "row" }, words));
  const open = html("a", { class: "button primary", href: `matches/${match}/scorepad/` }, "Open the scorepad");
  const actions = html("p", { class: "actions" }, open, html("button", { click: discard }, "Discard"));
  return html("div", { class: "notice problem stack" }, heading, html("ol", { class: "rows" }, rows), actions);
}

function draw() {
  box.replaceChildren(...[...waitingRecords(keeper)].map(notice));
  box.hidden = !box.children.length;
}

addEventListener("pageshow", draw);
addEventListener("storage", draw);
draw();
