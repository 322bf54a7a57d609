// Detects whether the viewer is idle, so that a tab that was left open cannot start a game.

const IDLE_AFTER_MS = 5 * 60_000;

let touchedAt = Date.now();

export const isIdle = () => document.hidden || Date.now() - touchedAt > IDLE_AFTER_MS;

/** Call `changed` when the page is hidden, and when an idle viewer becomes active again. */
export function watchIdleness(changed) {
  for (const type of ["pointerdown", "pointermove", "keydown"]) {
    document.addEventListener(type, () => {
      const wasIdle = isIdle();
      touchedAt = Date.now();
      if (wasIdle && !isIdle()) changed();
    });
  }
  // The socket sends a heartbeat when the page is shown again. `capture` makes this listener run first,
  // so that the heartbeat does not report the viewer as idle.
  document.addEventListener(
    "visibilitychange",
    () => {
      touchedAt = Date.now();
      if (document.hidden) changed();
    },
    { capture: true },
  );
}
