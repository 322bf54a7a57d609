// Follows a long job on its progress bar, and loads the page again when the job moves to another stage.
const WATCH_MS = 400;

async function watch(bar) {
  try {
    const response = await fetch(bar.dataset.watch);
    const now = response.status < 500 && (response.ok && !response.redirected ? await response.json() : {});
    if (now && now.state !== bar.dataset.state) return location.replace(location.pathname);
    if (now) bar.value = now.progress;
  } catch {
    // The site may be restarting. The job will be picked up again, and so will this.
  }
  setTimeout(watch, WATCH_MS, bar);
}

for (const bar of document.querySelectorAll("[data-watch]")) watch(bar);
