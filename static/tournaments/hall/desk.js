// Filters the desk's list as a name is typed, and sets marks (`checked_in` and `paid`) without leaving the page.
import { byId, html } from "../../core/dom.js";
import { request } from "../../core/requests.js";
import { fold } from "../names.js";

/** A second tap on a switch within this time is part of a double tap, and does not undo the first. */
const DOUBLE_TAP_MS = 1000;
const STATUS_MS = 5000;

const box = document.querySelector("[data-filter]");
const finder = box.form;
const list = byId("arrivals");
const status = byId("desk-status");
/** When each switch can next be tapped. This is not stored on the button, which a live update may replace. */
const ignoreTapsUntil = new Map();
/** The id of the row that is expanded to show its links and its form for pinning the entry to a table. */
let openRowId;
let statusTimer;

const wordsOf = (text) => fold(text).split(" ").filter(Boolean);
const isSame = (typed, name) => wordsOf(typed).join("") === wordsOf(name).join("");
const partsOf = (typed) => typed.split(/[&+]| and /i).filter((part) => fold(part));
const rows = () => [...list.querySelectorAll("[data-names]")];

/** Returns whether each typed word starts a different word of the name, as in tournaments/hall/typed_names.py. */
function startsWordsOf(typed, name) {
  const words = wordsOf(name);
  const starts = wordsOf(typed).sort((one, other) => other.length - one.length);
  return starts.every((start) => {
    const at = words.findIndex((word) => word.startsWith(start));
    return at >= 0 && words.splice(at, 1);
  });
}

/** Returns whether the typed text fits one of a row's names. "Ann & Bo" must fit two different names in the row. */
function isMatch(row, fits) {
  const names = row.dataset.names.split("\n");
  const [first = "", second, third] = partsOf(box.value);
  if (names.some((name) => fits(box.value, name))) return true;
  const hasSecond = (taken) => second === undefined || names.some((name, at) => at !== taken && fits(second, name));
  return third === undefined && names.some((name, at) => fits(first, name) && hasSecond(at));
}

function filterRows() {
  finder.classList.toggle("narrowed", box.value.trim() !== "");
  for (const row of rows()) {
    row.hidden = !isMatch(row, startsWordsOf) && !isMatch(row, isSame);
    const isOpen = row.classList.toggle("opened", row.id === openRowId);
    row.querySelector("[data-more]").setAttribute("aria-expanded", isOpen);
  }
}

/** Returns the rows that Enter could check in. If the club has an Ann Lee, "Ann Lee" does not match Ann Leeson. */
function findEnterTargets() {
  const isKnown = (part) => [...box.list.options].some((option) => isSame(part, option.value));
  const whole = partsOf(box.value).filter(isKnown);
  const fits = (typed, name) =>
    isSame(typed, name) || (!whole.some((each) => isSame(each, typed)) && startsWordsOf(typed, name));
  return rows().filter((row) => isMatch(row, fits));
}

/** Checks in the only matching row. If no row matches, the form is submitted, which adds a walk-in. */
function handleEnter(event) {
  if (!event.submitter?.matches("[data-enter]")) return;
  const found = fold(box.value) ? findEnterTargets() : [];
  const canAdd = finder.querySelector("[data-add]");
  // At a team event an unknown name is more likely a player's than a new team's.
  if (!found.length && canAdd && finder.dataset.kind !== "team") return;
  event.preventDefault();
  if (found.length === 1) send(found[0], "checked_in", true);
  else if (found.length) showStatus(`${found.length} names match. Type more, or tap Here beside the right one.`);
  else if (canAdd)
    showStatus("No team here has that name or player. To enter a team, type its name and tap Add and check in.");
  else showStatus("Nobody of that name has entered. An organiser can add a walk-in.");
}

async function handleSwitch(event) {
  if (!event.target.matches("[data-marks]")) return;
  event.preventDefault();
  const [row, { name, value }] = [event.target.closest("[data-names]"), event.submitter];
  const [key, began] = [`${row.id} ${name}`, performance.now()];
  if (began < ignoreTapsUntil.get(key)) return;
  ignoreTapsUntil.set(key, Number.POSITIVE_INFINITY);
  await send(row, name, value === "yes");
  ignoreTapsUntil.set(key, began + DOUBLE_TAP_MS);
}

/** Sets a mark, and shows its tick only once the site has saved it. */
async function send(row, mark, isOn) {
  const isArrival = mark === "checked_in" && isOn;
  const marks = { [mark]: isOn ? "yes" : "no", ...(isArrival && finder.elements.paid.checked && { paid: "yes" }) };
  const form = row.querySelector("[data-marks]");
  // Checking in an absent entry changes the draw, so the site may answer with a page that asks for confirmation.
  if (isArrival && "absent" in row.dataset) return submitAsPage(form, marks);

  const body = new FormData(form);
  for (const [name, value] of Object.entries(marks)) body.append(name, value);
  const [typed, button] = [box.value, form.elements[mark]];
  const arrival = `${button?.value === "no" ? "Already here" : "Here"}${marks.paid ? ", and paid" : ""}`;
  button?.setAttribute("aria-busy", "true");
  try {
    await request(form.getAttribute("action"), { method: "POST", body });
    showMarks(row.id, marks);
    if (isArrival && marks.paid) finder.elements.paid.checked = false;
    if (typed && box.value === typed && finder.contains(document.activeElement)) box.select();
    const isTakenBack = marks.paid === "no" && body.has("seen");
    const done = isArrival ? arrival : isTakenBack && "Payment taken back";
    showStatus(done ? `${done}: ${row.dataset.label}` : "");
  } catch (failure) {
    showStatus(`Not saved: ${row.dataset.label}. ${failure.message}`, true);
  }
  button?.removeAttribute("aria-busy");
}

function submitAsPage(form, marks) {
  for (const [name, value] of Object.entries(marks)) form.append(html("input", { type: "hidden", name, value }));
  form.submit();
}

function showMarks(rowId, marks) {
  for (const [name, value] of Object.entries(marks)) {
    const button = document.querySelector(`#${rowId} .switch[name=${name}]`);
    button?.setAttribute("aria-pressed", value === "yes");
    button?.setAttribute("value", value === "yes" ? "no" : "yes");
  }
}

/** Shows a line at the top of the screen. A failure stays until the next mark is tried. */
function showStatus(text, isFailure = false) {
  clearTimeout(statusTimer);
  status.textContent = text;
  status.className = text && (isFailure ? "notice problem" : "notice");
  if (text && !isFailure) statusTimer = setTimeout(showStatus, STATUS_MS, "");
}

box.addEventListener("input", () => {
  filterRows();
  if (!status.matches(".problem")) showStatus("");
});
finder.addEventListener("submit", handleEnter);
list.addEventListener("submit", handleSwitch);
list.addEventListener("click", (event) => {
  const row = event.target.closest("[data-more]")?.closest("[data-names]");
  if (!row) return;
  openRowId = openRowId === row.id ? undefined : row.id;
  filterRows();
});
document.addEventListener("live-update", filterRows);
filterRows();
