// On a player's own page, lists whatever this phone still holds from their scorepads, so that none of it is forgotten.
import { byId, html } from "../../../core/dom.js";
import { recordKey, saveRecord, waitingRecords } from "./store.js";

const box = byId("unsent");
const { keeper } = box.dataset;

function notice([match, record]) {
  function discard() {
    if (!confirm("These entries will not be counted. Go on?")) return;
    saveRecord(recordKey(keeper, match), { ...record, queue: [] });
    draw();
  }
  return html(
    "div",
    { class: "notice problem stack" },
    html("p", {}, html("b", {}, `Not sent from this phone’s scorepad for ${record.queue[0].match}:`)),
    html(
      "ol",
      { class: "rows" },
      record.queue.map(({ words }) => html("li", { class: "row" }, words)),
    ),
    html(
      "p",
      { class: "actions" },
      html("a", { class: "button primary", href: `matches/${match}/scorepad/` }, "Open the scorepad"),
      html("button", { click: discard }, "Discard"),
    ),
  );
}

function draw() {
  box.replaceChildren(...[...waitingRecords(keeper)].map(notice));
  box.hidden = !box.children.length;
}

addEventListener("pageshow", draw);
addEventListener("storage", draw);
draw();
