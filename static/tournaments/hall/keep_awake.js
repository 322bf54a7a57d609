// Stops the display from sleeping while the page is visible.
let video;

async function stayAwake() {
  if (document.hidden) return;
  try {
    await navigator.wakeLock.request("screen");
  } catch {
    // There is no wake lock without HTTPS, which a hall's own network lacks. A playing video has the same effect.
    video ??= blankVideo();
    video.play().catch(() => addEventListener("click", stayAwake, { once: true }));
  }
}

function blankVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
  const video = Object.assign(document.createElement("video"), {
    className: "keep-awake",
    muted: true,
    playsInline: true,
    srcObject: canvas.captureStream(),
  });
  const context = canvas.getContext("2d");
  context.fillStyle = getComputedStyle(document.documentElement).getPropertyValue("--baize");
  // The stream has a new frame only when the canvas is drawn on.
  setInterval(() => context.fillRect(0, 0, canvas.width, canvas.height), 1000);
  video.setAttribute("aria-hidden", "true");
  document.body.append(video);
  return video;
}

// A browser drops the lock, and may pause the video, whenever the page is hidden.
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
