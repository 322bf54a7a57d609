// The site's service worker, which shows push notifications and the offline page. The view that serves it sets
// `self.site` first.
//
// It stores only the offline page, fetched without cookies, so it has nobody's page to show to somebody else. An open
// scorepad has a worker of its own, which the browser prefers there because its scope is narrower.

const { cacheName, offlinePage, offlineFiles, signOut, icon, badge } = self.site;

addEventListener("install", (event) => event.waitUntil(storeOfflinePage()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));

async function storeOfflinePage() {
  const cache = await caches.open(cacheName);
  await cache.addAll([offlinePage, ...offlineFiles].map((url) => new Request(url, { credentials: "omit" })));
  await self.skipWaiting();
}

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith("offline:") && name !== cacheName);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname, search } = new URL(request.url);
  if (request.method !== "GET") {
    // A form that fails gets the browser's own error page, from which it can be sent again.
    if (pathname === signOut) event.waitUntil(forgetNotifications());
  } else if (request.mode === "navigate") {
    event.respondWith(fetchOrStored(request, offlinePage));
  } else if (offlineFiles.includes(pathname + search)) {
    event.respondWith(fetchOrStored(request, request.url));
  }
});

const fetchOrStored = (request, url) =>
  fetch(request).catch(async () => (await caches.match(url, { cacheName, ignoreVary: true })) ?? Response.error());

/** The site stops sending at sign-out. This removes what is on show, and what the push service has yet to deliver. */
async function forgetNotifications() {
  if (self.Notification?.permission !== "granted") return;
  for (const notification of await self.registration.getNotifications()) notification.close();
  const subscription = await self.registration.pushManager.getSubscription();
  await subscription?.unsubscribe();
}

addEventListener("push", (event) => {
  const { title, body, path, tag } = event.data.json();
  event.waitUntil(self.registration.showNotification(title, { body, tag, renotify: true, icon, badge, data: path }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showPage(new URL(event.notification.data, location.origin).href));
});

async function showPage(url) {
  const open = (await self.clients.matchAll({ type: "window" })).find((client) => client.url === url);
  return open ? open.focus() : self.clients.openWindow(url);
}
