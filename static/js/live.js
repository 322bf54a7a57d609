// Keeps each [data-live] part of a page up to date. The socket says only that a club has changed;
// the page is then fetched again, so it is rendered in one place and under the usual permissions.
import { connect } from "./socket.js";

const REST_MS = 300;

export function keepLive(main) {
  let busy = false;
  let again = false;

  async function refresh() {
    again = busy;
    if (busy) return;
    busy = true;
    try {
      const response = await fetch(location.href, { redirect: "error" });
      if (response.ok) update(main, new DOMParser().parseFromString(await response.text(), "text/html"));
    } catch {
      // The next heartbeat will find the page behind, and try again.
    }
    setTimeout(() => {
      busy = false;
      if (again) refresh();
    }, REST_MS);
  }

  connect(`/ws/changes?clubs=${main.dataset.clubs}`, {
    heartbeat: { type: "sync" },
    onMessage(message) {
      if (message.revision !== Number(main.dataset.revision)) refresh();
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
  return part.innerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"| lit\b| open=""/g, "");
}

function replaceKeepingFocus(part, next) {
  const focused = part.contains(document.activeElement) && document.activeElement.href;
  part.replaceChildren(...next.childNodes);
  [...part.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}
