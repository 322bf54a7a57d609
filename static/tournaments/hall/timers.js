// Updates the match timers. They follow the server's clock, since a laptop with no internet and a phone may disagree.
const served = document.querySelector("[data-now]");
const ahead = served ? served.dataset.now - Date.now() / 1000 : 0;

const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function tick() {
  const now = Date.now() / 1000 + ahead;
  for (const timer of document.querySelectorAll(".timer")) {
    const { since, until } = timer.dataset;
    const left = until - now;
    timer.setAttribute("aria-live", "off");
    timer.classList.toggle("late", left < 0);
    if (since) timer.textContent = `${Math.max(0, Math.floor((now - since) / 60))} min`;
    else timer.textContent = left < 0 ? `${minutes(-left)} over` : `${minutes(left)} left`;
  }
  // `data-refresh-at` is when the next match will count as slow. The server broadcasts nothing then, so the page asks
  // for its own refresh.
  const due = document.querySelector("[data-refresh-at]");
  if (due && now > Number(due.dataset.refreshAt) + 1) {
    due.remove();
    document.dispatchEvent(new Event("live-refresh"));
  }
}

tick();
setInterval(tick, 1000);
document.addEventListener("live-update", tick);
