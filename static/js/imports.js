// Importing a spreadsheet: refusing one that is too large before it is sent, and following a long job.
const WATCH_MS = 400;

for (const field of document.querySelectorAll("[data-most]")) {
  field.addEventListener("input", () => {
    const most = Number(field.dataset.most);
    const size = field.files ? (field.files[0]?.size ?? 0) : new Blob([field.value]).size;
    const advice = field.files ? "Split it into parts." : "Save the rows as a file instead.";
    field.setCustomValidity(size > most ? `This is larger than the limit of ${most / 2 ** 20} MB. ${advice}` : "");
    field.reportValidity();
  });
}

// A changed answer is previewed before anything is saved, so the button says so.
const confirming = document.querySelector("[data-if-changed]");
confirming?.form.addEventListener("change", () => {
  confirming.textContent = confirming.dataset.ifChanged;
  confirming.name = "";
});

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
