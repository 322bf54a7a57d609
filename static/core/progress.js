// Follows a long job on its progress bar, and loads the page again when the job moves to another stage.
import { request } from "./requests.js";

const WATCH_MS = 400;

async function watch(bar) {
  try {
    const now = await (await request(bar.dataset.watch)).json();
    if (now.state !== bar.dataset.state) return location.replace(location.pathname);
    bar.value = now.progress;
  } catch (error) {
    // If the site is restarting, the job will be picked up again. If it has refused, the page itself will say why.
    if (error.isTemporary === false) return location.replace(location.pathname);
  }
  setTimeout(watch, WATCH_MS, bar);
}

for (const bar of document.querySelectorAll("[data-watch]")) watch(bar);
