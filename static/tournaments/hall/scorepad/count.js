// Reads the form that counts a hand.
import { byId } from "../../../core/dom.js";
import { pegsLeft } from "./rules.js";

const COUNTER = "counter:";

/** Returns a count as the site takes it. An award that went to nobody is left out. */
function readCount(form) {
  const count = {};
  for (const [name, value] of [...new FormData(form)].filter(([, each]) => each !== "")) {
    if (name.startsWith(COUNTER)) count.counters = { ...count.counters, [name.slice(COUNTER.length)]: Number(value) };
    else count[name] = name === "hung" || Number(value);
  }
  return count;
}

const unansweredCounters = (form) =>
  [...form.querySelectorAll("[data-counter]")].filter((row) => !row.querySelector(":checked"));

/** Where every card is dealt, one that was not pegged has been overlooked, unless the hand was cut short. */
function confirmPegs(rules, pad) {
  const names = new Set(rules.dealsEveryCard ? pegsLeft(rules, pad).map((points) => rules.pegNames[points]) : []);
  return !names.size || confirm(`Still to peg: ${[...names].join(", ")}. Finish the hand anyway?`);
}

/**
 * Connects the form. `tap` queues a mark and returns whether it was taken, `refuse` shows why one was not, and
 * `currentPad` returns the score so far.
 */
export function listenToCount(rules, tap, refuse, currentPad) {
  const form = byId("count");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // A counter that was overlooked must not be taken for one that was discarded.
    if (unansweredCounters(form).length) return refuse(rules.missingCounter);
    if (!confirmPegs(rules, currentPad())) return;
    const count = readCount(form);
    const question = rules.carriesGame ? "Was the muck tied? It will be carried." : "Nobody scored in this hand?";
    if (rules.counted.length && !Object.keys(count).length && !confirm(question)) return;
    if (!tap({ count })) return;
    form.reset();
    // With a row for each counter, the form is taller than a phone's screen.
    if (count.counters) scrollTo(0, 0);
  });
  byId("throw-in")?.addEventListener("click", () => tap({ thrown_in: true }) && form.reset());
  byId("rest")?.addEventListener("click", ({ target }) => {
    const { side } = target.dataset;
    for (const row of side ? unansweredCounters(form) : []) row.querySelector(`[value="${side}"]`).checked = true;
  });
}
