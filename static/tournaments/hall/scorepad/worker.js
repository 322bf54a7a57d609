// A service worker for one scorepad. When the site does not answer for the page, it falls back on the browser's HTTP
// cache. It stores nothing itself, so the HTTP cache's rules still hide one account's page from another.

const TIMEOUT_MS = 4000;

addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate") event.respondWith(freshOrCached(event.request.url));
});

async function freshOrCached(url) {
  // With "no-store", a proxy's error page cannot push the good copy out of the cache.
  const asked = fetch(url, { cache: "no-store", redirect: "manual" });
  const fresh = await Promise.race([asked, new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS))]).catch(() => {});
  if (fresh && fresh.status < 500) return fresh;
  return fetch(url, { cache: "only-if-cached", mode: "same-origin" }).catch(() => asked);
}
