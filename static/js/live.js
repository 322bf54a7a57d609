// Keeps each [data-live] part of a page up to date. The socket says only that a club has changed;
// the page is then fetched again, so it is rendered in one place and under the usual permissions.
import { connect } from "./socket.js";

// A page rests after each fetch: longer while a busy club keeps changing, and longer still if the site is slow to
// answer. A crowd that is watching a bracket then leaves the server to those who are playing.
const REST_MS = 300;
const BUSY_REST_MS = 5000;
const LONGEST_REST_MS = 30_000;

export function keepLive(main) {
  let busy = false;
  let again = false;
  let inARow = 0;

  async function refresh() {
    again = busy;
    if (busy) return;
    busy = true;
    const began = performance.now();
    try {
      const response = await fetch(location.href, { redirect: "error" });
      if (response.ok) update(main, new DOMParser().parseFromString(await response.text(), "text/html"));
    } catch {
      // The next heartbeat will find the page behind, and try again.
    }
    const slow = (performance.now() - began) * Math.min(inARow, 10);
    const rest = Math.max(Math.min(REST_MS * 1.25 ** inARow, BUSY_REST_MS), Math.min(slow, LONGEST_REST_MS));
    setTimeout(() => {
      busy = false;
      inARow = again ? inARow + 1 : 0;
      if (again) refresh();
    }, rest);
  }

  connect(`/ws/changes?clubs=${main.dataset.clubs}`, {
    heartbeat: { type: "sync" },
    onMessage(message) {
      // A hidden page sends a heartbeat when it is shown again, and so catches up.
      if (!document.hidden && message.revision !== Number(main.dataset.revision)) refresh();
    },
  });
}

function update(main, page) {
  const fresh = page.querySelector("main");
  if (fresh.dataset.shape !== main.dataset.shape) {
    main.replaceChildren(...fresh.childNodes);
  } else {
    for (const part of main.querySelectorAll("[data-live]")) {
      const next = page.getElementById(part.id);
      if (next && signature(next) !== signature(part)) replaceKeepingFocus(part, next);
    }
  }
  Object.assign(main.dataset, fresh.dataset);
}

/** A part's markup, less what differs between two renderings of the same thing. */
function signature(part) {
  return part.innerHTML.replace(/name="(csrfmiddlewaretoken|form_key)" value="\w+"| lit\b| open=""/g, "");
}

function replaceKeepingFocus(part, next) {
  const focused = part.contains(document.activeElement) && document.activeElement.href;
  part.replaceChildren(...next.childNodes);
  [...part.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}
