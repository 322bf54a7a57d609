// Polls a long job to update its progress bar, and reloads the page when the job's state changes.
import { request } from "./requests.js";

const POLL_MS = 400;

async function watch(bar) {
  try {
    const job = await (await request(bar.dataset.watch)).json();
    if (job.state !== bar.dataset.state) return location.replace(location.pathname);
    bar.value = job.progress;
  } catch (error) {
    // Keep polling through a temporary failure, such as a restart. After a refusal, the reloaded page says why.
    if (error.isTemporary === false) return location.replace(location.pathname);
  }
  setTimeout(watch, POLL_MS, bar);
}

for (const bar of document.querySelectorAll("[data-watch]")) watch(bar);
