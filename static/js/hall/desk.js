// The desk: a list that narrows as a name is typed, and marks that are set without leaving the page.
import "./timers.js";

const finder = document.querySelector("[data-filter]");
const list = document.getElementById("arrivals");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
/** The row whose links and pin are showing. */
let opened;

function narrow() {
  const words = plain(finder.value).split(/[\s&]+/);
  finder.form.classList.toggle("narrowed", finder.value.trim() !== "");
  for (const row of list.querySelectorAll("[data-name]")) {
    row.hidden = !words.every((word) => plain(row.dataset.name).includes(word));
    row.querySelector("[data-more]").ariaExpanded = row.classList.toggle("opened", row.dataset.name === opened);
  }
}

/** Enter adds a walk-in only when nobody matches. If one entry does, it is checked in. */
function enter(event) {
  const found = list.querySelectorAll("[data-name]:not([hidden])");
  if (event.key !== "Enter" || !found.length) return;
  event.preventDefault();
  if (found.length === 1) found[0].querySelector("[name=checked_in][value=yes]")?.click();
}

async function mark(event) {
  const { target: form, submitter: button } = event;
  if (!("quietly" in form.dataset)) return;
  event.preventDefault();
  const body = new FormData(form);
  body.append(button.name, button.value);
  const on = button.value === "yes";
  button.ariaPressed = on;
  button.value = on ? "no" : "yes";
  const answer = await fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
  if (answer?.type === "opaqueredirect") return finder.value && finder.select();
  button.ariaPressed = !on;
  button.value = on ? "yes" : "no";
  alert("That was not saved. Check the connection, and try again.");
}

if (finder) {
  finder.addEventListener("input", narrow);
  finder.addEventListener("keydown", enter);
  new MutationObserver(narrow).observe(list, { childList: true });
  list.addEventListener("submit", mark);
  list.addEventListener("click", (event) => {
    const name = event.target.closest("[data-more]")?.closest("[data-name]").dataset.name;
    if (name === undefined) return;
    opened = opened === name ? undefined : name;
    narrow();
  });
}

document.querySelector("[data-print]")?.addEventListener("click", () => print());
