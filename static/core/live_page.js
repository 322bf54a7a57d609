// Keeps each [data-live] part of a page up to date, and shows a banner while it cannot. The socket says only that a club
// has changed. The page is then fetched again, so that it is rendered in one place and under the usual permissions.
// After each update, `document` gets a "live-update" event. A script can ask for one by sending it "live-refresh".
import { editedFields, patch } from "./patch.js";
import { RequestFailed, request } from "./requests.js";
import { connect, reloadSaying } from "./socket.js";

// The page waits after each fetch. It waits longer while a busy club keeps changing, and longer still if the site
// answers slowly, so that a crowd of viewers does not slow the server for players.
const PAUSE_MS = 300;
const BUSY_PAUSE_MS = 5000;
const MAX_PAUSE_MS = 30_000;
/** A lost connection gets this long to come back before the banner is shown. */
const GRACE_MS = 2500;
const RETRY_MS = 5000;

const banner = Object.assign(document.createElement("p"), { className: "connection-sign", hidden: true });
banner.setAttribute("role", "alert");

export function keepLive(main) {
  let busy = false;
  let again = false;
  let isNextAwaited = false;
  let inARow = 0;
  let graceTimer = null;
  let lastCurrentAt = new Date();
  /** Whether the page must be fetched whatever the revision, since it may have missed a change or lost its sign-in. */
  let mayBeStale = false;
  /** Whether the viewer has lost their access. If so, the socket is reopened once the page can be fetched again. */
  let isLockedOut = false;

  /** Fetches the page. Unless someone is waiting to see it, the site may make it take its turn behind a crowd. */
  async function refresh({ isAwaited = false } = {}) {
    if (document.hidden) return;
    isNextAwaited ||= isAwaited;
    again = busy;
    if (busy) return;
    busy = true;
    const began = performance.now();
    const headers = isNextAwaited ? {} : { "X-Background-Refresh": "1" };
    isNextAwaited = false;
    try {
      update(main, await fetchPage(main, headers));
      recover();
    } catch (failure) {
      fail(failure);
    } finally {
      pause(performance.now() - began);
    }
  }

  function pause(took) {
    const slow = Math.min(took * Math.min(inARow, 10), MAX_PAUSE_MS);
    const resume = () => {
      busy = false;
      inARow = again ? inARow + 1 : 0;
      if (again) refresh();
    };
    setTimeout(resume, Math.max(Math.min(PAUSE_MS * 1.25 ** inARow, BUSY_PAUSE_MS), slow));
  }

  function markStale() {
    mayBeStale = true;
    if (!document.hidden) graceTimer ??= setTimeout(() => banner.hidden && showUnreachable(lastCurrentAt), GRACE_MS);
  }

  function fail(failure) {
    markStale();
    if (failure.isTemporary) return;
    if (!(failure instanceof RequestFailed)) throw failure;
    isLockedOut = true;
    if (failure.status === 401 && main.dataset.user !== "") showSignedOut();
    else if (failure.status === 302 && !editedFields(main).length) location.reload();
    else showBanner(`This page is no longer being updated. ${failure.message}`);
  }

  function recover() {
    clearTimeout(graceTimer);
    graceTimer = null;
    banner.hidden = true;
    lastCurrentAt = new Date();
    if (isLockedOut) socket.reopen();
    mayBeStale = isLockedOut = false;
  }

  function check() {
    markStale();
    refresh();
  }

  const socket = connect(`/ws/changes?clubs=${main.dataset.clubs}`, {
    heartbeat: { type: "sync" },
    // `refresh` skips a hidden page. When the page is shown again it sends a heartbeat, whose answer arrives here.
    onMessage({ type, revision }) {
      if (type === "refused") return;
      if (mayBeStale || String(revision) !== main.dataset.revision) refresh();
      else lastCurrentAt = new Date();
    },
    onState: (state) => state === "lost" && check(),
    onDismissed(reason) {
      isLockedOut = true;
      if (editedFields(main).length) check();
      else reloadSaying(reason);
    },
  });
  setInterval(() => mayBeStale && check(), RETRY_MS);
  addEventListener("offline", check);
  document.addEventListener("live-refresh", () => refresh({ isAwaited: true }));
  // An update that was held back for someone's typing can go in once they have left the field.
  main.addEventListener("focusout", () => main.dataset.revision === "" && refresh());
  document.body.append(banner);
}

async function fetchPage(main, headers) {
  const response = await request(location.href, { headers });
  const text = await response.text().catch(() => "");
  const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("main");
  // The answer was cut short, or came from something else, such as a network's own sign-in page.
  if (!fresh) throw new RequestFailed("That was not the page.");
  if (main.dataset.user && fresh.dataset.user !== main.dataset.user) throw new RequestFailed("Signed out.", 401);
  return fresh;
}

function update(main, fresh) {
  // Signing in again changes the CSRF token, so the new one is also copied into the forms that are not replaced.
  const token = fresh.querySelector("[name=csrfmiddlewaretoken]")?.value;
  let isWhole = true;
  if (fresh.dataset.shape !== main.dataset.shape && !editedFields(main).length) {
    patch(main, fresh);
    main.dataset.shape = fresh.dataset.shape;
  } else {
    for (const part of main.querySelectorAll("[data-live]")) {
      const next = fresh.ownerDocument.getElementById(part.id);
      if (next && signature(next) !== signature(part) && !patch(part, next)) isWhole = false;
    }
  }
  main.dataset.revision = isWhole ? fresh.dataset.revision : "";
  if (token) for (const field of main.querySelectorAll("[name=csrfmiddlewaretoken]")) field.value = token;
  document.dispatchEvent(new Event("live-update"));
}

/** Returns an element's markup without its tokens and its browser-side state, so that two renderings can be compared. */
function signature(part) {
  return part.innerHTML.replace(/name="(csrfmiddlewaretoken|form_key)" value="[\w-]+"| lit\b| open=""/g, "");
}

function showUnreachable(since) {
  const time = since.toLocaleTimeString("en-GB", { hour: "2-digit", minute: "2-digit" });
  showBanner(`The site cannot be reached. This page has not been updated since ${time}, and will catch up by itself.`);
}

function showSignedOut() {
  const link = Object.assign(document.createElement("a"), {
    href: location.href,
    target: "_blank",
    textContent: "Sign in again in a new tab",
  });
  showBanner("You are no longer signed in, so this page is not being updated. ", link);
}

function showBanner(text, ...more) {
  if (banner.firstChild?.data !== text) banner.replaceChildren(text, ...more);
  banner.hidden = false;
}
