// For someone who has not chosen a time zone: shows an online match's times in their device's zone, and sends that
// zone when they accept a time, so that later pages and reminders use it too.
const format = new Intl.DateTimeFormat("en-GB", {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});

function useOwnZone() {
  for (const time of document.querySelectorAll("#times time, [data-own-zone] time"))
    time.textContent = format.format(new Date(time.dateTime));
}
useOwnZone();
document.addEventListener("live-update", useOwnZone);

document.addEventListener("formdata", ({ target, formData }) => {
  if (target.closest("#times")) formData.set("time_zone", format.resolvedOptions().timeZone);
});
