// Says what the game chosen in the lobby is, and links to its rules.
import { byId } from "../core/dom.js";

const list = byId("game");

function describe() {
  const { summary, rules } = list.selectedOptions[0].dataset;
  byId("game-summary").textContent = summary;
  byId("game-rules").href = rules;
}

describe();
list.addEventListener("change", describe);
// A browser may put back an earlier choice when the visitor returns to the page.
addEventListener("pageshow", describe);
