// Asks for news of a search while its page is on screen, and goes to the table once one is found.
import { byId, fill, html } from "../../core/dom.js";
import { request } from "../../core/requests.js";

const EVERY_MS = 2000;

let isAsking = false;
let isLeaving = false;

/** These requests may be repeated freely, so they leave out the form's one-time key. */
const bodyFor = (action) =>
  new URLSearchParams({ csrfmiddlewaretoken: byId("seek").elements.csrfmiddlewaretoken.value, do: action });

function show({ go_to: next, status, seats, bots }) {
  if (next) {
    isLeaving = true;
    return location.replace(next);
  }
  fill(byId("status"), status);
  fill(
    byId("seats"),
    seats.map((isTaken) => html("span", { class: isTaken ? "card-back" : "empty-seat" })),
  );
  fill(byId("bots"), bots);
  byId("bots").hidden = !bots;
}

async function ask() {
  if (document.hidden || isAsking || isLeaving) return;
  isAsking = true;
  try {
    const response = await request(location.href, { method: "POST", body: bodyFor("check") });
    const news = await response.json();
    byId("problem").hidden = true;
    if (!isLeaving) show(news);
  } catch (failure) {
    fill(byId("problem"), failure.message);
    byId("problem").hidden = false;
  }
  isAsking = false;
}

function stepAway() {
  if (!isLeaving) navigator.sendBeacon(location.href, bodyFor("away"));
}

byId("seek").addEventListener("submit", () => {
  isLeaving = true;
});
document.addEventListener("visibilitychange", () => (document.hidden ? stepAway() : ask()));
addEventListener("pageshow", () => {
  isLeaving = false;
  ask();
});
setInterval(ask, EVERY_MS);
