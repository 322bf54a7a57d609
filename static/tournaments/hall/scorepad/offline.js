// Lets the scorepad's page open again with no connection. The page is kept in the browser's HTTP cache, which serves it
// when the pad is opened from a link, gone back to, or restored in a tab that the phone had put to sleep.
//
// The reload button always asks the network. Only a service worker can answer it instead, and a browser allows none on
// the plain HTTP of a hall's laptop. There the pad asks before a reload, and makes sure that Back returns to the pad.
import { request } from "../../../core/requests.js";

const GUARD = "scorepad";
let isCached = false;

// Until the pad's own worker takes over, the page has the site's, which would show only its offline page.
export const survivesReload = () => Boolean(navigator.serviceWorker?.controller?.scriptURL.includes("scorepad"));

/**
 * Call this after each answer from the site. The first call registers the service worker, and caches the page under the
 * current cookies. If the pad is closed, it unregisters the worker instead.
 */
export function cachePage(workerUrl, isClosed) {
  if (isClosed)
    return navigator.serviceWorker?.getRegistration().then((worker) => isOurs(worker) && worker.unregister());
  if (isCached) return;
  isCached = true;
  navigator.serviceWorker?.register(workerUrl, { scope: location.pathname }).catch(() => {});
  request(location.href, { cache: "reload" })
    .then((response) => response.text())
    .catch(() => {
      isCached = false;
    });
}

const isOurs = (worker) => worker && new URL(worker.scope).pathname === location.pathname;

const askFirst = (event) => event.preventDefault();

/** While offline with no service worker, asks before the page is reloaded or left. */
export function guardReload(isOffline) {
  if (!isOffline || survivesReload()) return removeEventListener("beforeunload", askFirst);
  addEventListener("beforeunload", askFirst);
  // A failed reload replaces this extra history entry with the error page, which leaves the pad one step back.
  if (history.state !== GUARD) history.pushState(GUARD, "");
}
