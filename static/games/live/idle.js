// Tells whether the viewer is at the table, so that no game starts because of a tab that was left open.

const IDLE_AFTER_MS = 5 * 60_000;

let touchedAt = Date.now();

export const isIdle = () => document.hidden || Date.now() - touchedAt > IDLE_AFTER_MS;

/** Calls `changed` when the page is hidden, and when the viewer returns to one that they had left alone. */
export function watchAttention(changed) {
  for (const type of ["pointerdown", "pointermove", "keydown"]) {
    document.addEventListener(type, () => {
      const wasIdle = isIdle();
      touchedAt = Date.now();
      if (wasIdle && !isIdle()) changed();
    });
  }
  // The socket sends a heartbeat of its own when the page is shown again, so this must hear of that first.
  document.addEventListener(
    "visibilitychange",
    () => {
      touchedAt = Date.now();
      if (document.hidden) changed();
    },
    { capture: true },
  );
}
