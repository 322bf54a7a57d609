// Small enhancements that every page loads. Each page still works without them.
import { keepLive } from "./live_page.js";
import { sayWhyDismissed } from "./socket.js";

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

on("submit", "form[data-confirm]", (form, event) => confirm(form.dataset.confirm) || event.preventDefault());

// The site treats a form that is sent twice with the same key as a double tap. Someone who goes back to a form and
// sends it again means it as a new request, so the form gets a new key. The old key is kept if the form was never sent,
// or if sending it led to the browser's error page, since that request may have arrived.
const SENT = "sent-form";
on("submit", "form", () => sessionStorage.setItem(SENT, "unanswered"));
addEventListener("pageshow", (event) => {
  const wentBack = event.persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (!wentBack) return sessionStorage.removeItem(SENT);
  if (sessionStorage.getItem(SENT)) return;
  for (const key of document.querySelectorAll("[name=form_key]"))
    key.value = crypto.getRandomValues(new Uint32Array(4)).join("");
});

on("click", "[data-back]", (_, event) => {
  if (history.length < 2) return;
  event.preventDefault();
  history.back();
});

on("click", "[data-tick-all]", (button) => {
  for (const box of button.form.querySelectorAll("[type=checkbox]")) box.checked = true;
});

on("click", "[data-copy]", async (button) => {
  button.previousElementSibling.select();
  // A hall's own network has no HTTPS, and so no clipboard API.
  await (navigator.clipboard?.writeText(button.dataset.copy) ?? document.execCommand("copy"));
  for (const each of document.querySelectorAll("[data-copy]")) each.textContent = each === button ? "Copied" : "Copy";
});

for (const type of ["pointerover", "focusin"]) {
  on(type, ".bracket", (_, event) => {
    const entry = (event.target.closest("[data-entry]") ?? event.target.querySelector(":scope > .won"))?.dataset.entry;
    for (const side of document.querySelectorAll(".lit")) side.classList.remove("lit");
    for (const side of document.querySelectorAll(`[data-entry="${entry}"]`)) side.classList.add("lit");
  });
}

// A part of a form shows when any of its `data-when="field=value,value field=value"` conditions holds.
function showWhatApplies() {
  for (const part of document.querySelectorAll("[data-when]")) {
    const conditions = part.dataset.when.split(" ").map((condition) => condition.split("="));
    const { elements } = part.closest("form");
    part.hidden = !conditions.some(([field, values]) => values.split(",").includes(elements[field].value));
  }
}
on("change", "form", showWhatApplies);
showWhatApplies();

const zones = document.querySelector("[data-local-zone]");
const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === localZone)) zones.value = localZone;

for (const tabs of document.querySelectorAll(".tabs, .subtabs, .chips")) {
  const current = tabs.querySelector("[aria-current=page]");
  if (current) tabs.scrollLeft = current.offsetLeft - tabs.clientWidth / 2;
}

for (const bracket of document.querySelectorAll(".bracket")) {
  // Open at the round in play, or else at the latest that has a result.
  const next = (bracket.querySelector(".match-actions") ?? [...bracket.querySelectorAll(".played")].pop())?.closest(
    ".round",
  );
  if (next) bracket.scrollLeft = next.offsetLeft - bracket.firstElementChild.offsetLeft;
}

for (const holder of document.querySelectorAll("[data-card]")) {
  import("../games/cards.js").then(({ drawCard }) => holder.append(drawCard(holder.dataset.card)));
}

const main = document.querySelector("main");
sayWhyDismissed(main);
if (main.dataset.clubs && main.querySelector("[data-live]")) keepLive(main);

// The worker waits for the page, so that storing the offline page never slows a first visit.
addEventListener("load", () => navigator.serviceWorker?.register("/service-worker.js").catch(() => {}));
