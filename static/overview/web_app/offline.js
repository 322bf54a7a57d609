// The offline page stands in for the page that was asked for, and has its address, so reloading tries that page again.
// This script imports nothing, because the service worker stores no other.

const RETRY_MS = 2000;

/** The browser's own "online" event is not enough: it can come too early, and never comes if the site was down. */
async function waitForSite() {
  const answer = document.hidden ? null : await fetch("/healthz", { cache: "no-store" }).catch(() => null);
  if (answer?.ok) location.reload();
  else setTimeout(waitForSite, RETRY_MS);
}

document.getElementById("again").addEventListener("click", () => location.reload());
setTimeout(waitForSite, RETRY_MS);
