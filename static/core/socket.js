// A WebSocket that reconnects by itself, for live pages and tables.
const HEARTBEAT_MS = 15_000;
const TIMEOUT_MS = 8_000;
const DISMISSED = 4401;
const TOO_FAST = 4429;
/**
 * How long a dismissed page waits before it reloads. If another tab has just changed the password, its new session
 * cookie must arrive first, because a reload with the old cookie could delete the new one.
 */
const RELOAD_MS = 1000;
const WHY = "dismissed";

/** Returns the value, or its result if it is a function. `connect` takes its path and heartbeat in either form. */
const current = (value) => (typeof value === "function" ? value() : value);

/**
 * Opens a socket that reconnects by itself. It sends `heartbeat` (a message, or a function that makes one) now and then,
 * and whenever the page wakes; no answer means that the connection is dead, whatever the browser believes.
 * `onState` is called with "open", "lost" or "refused". "refused" means that the server says not to try again.
 * `onDismissed` is called with the reason when the viewer is signed out or loses their access. By default it reloads
 * the page and shows the reason. The returned `reopen` connects afresh, with the browser's current cookies.
 */
export function connect(path, { heartbeat, onMessage, onState = () => {}, onDismissed = reloadSaying }) {
  let socket;
  let failures = 0;
  /** Runs while an answer is awaited, or until the next attempt to connect. */
  let timer = null;
  let refused = false;
  let latest;

  function after(delay, action) {
    clearTimeout(timer);
    timer = action ? setTimeout(action, delay) : null;
  }

  function open() {
    drop();
    refused = false;
    socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${current(path)}`);
    after(TIMEOUT_MS, lose);
    socket.onmessage = (event) => {
      failures = 0;
      after();
      onState("open");
      latest = JSON.parse(event.data);
      onMessage(latest);
    };
    socket.onclose = (event) => {
      if (event.code === TOO_FAST) failures = 5;
      refused = event.code >= 4000 && event.code !== TOO_FAST;
      if (!refused) return lose();
      after();
      onState("refused");
      if (event.code === DISMISSED) setTimeout(onDismissed, RELOAD_MS, latest.reason);
    };
  }

  function drop() {
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function lose() {
    drop();
    onState("lost");
    after(Math.min(5000, 250 * 2 ** failures++) * (0.5 + Math.random()), open);
  }

  function send(message) {
    if (socket.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(message));
    if (timer === null) after(TIMEOUT_MS, lose);
    return true;
  }

  const beat = () => send(current(heartbeat));

  function wake() {
    if (!refused && !document.hidden && !beat() && socket.readyState !== WebSocket.CONNECTING) open();
  }

  setInterval(beat, HEARTBEAT_MS);
  addEventListener("online", wake);
  addEventListener("offline", wake);
  document.addEventListener("visibilitychange", wake);
  open();
  return { send, reopen: open };
}

export function reloadSaying(reason) {
  try {
    sessionStorage.setItem(WHY, reason);
  } finally {
    location.reload();
  }
}

/** Shows why the server closed the last page's socket. This runs on the next page, which may be the sign-in page. */
export function sayWhyDismissed(main) {
  try {
    const reason = sessionStorage.getItem(WHY);
    if (!reason) return;
    sessionStorage.removeItem(WHY);
    const notice = Object.assign(document.createElement("p"), { className: "notice problem dismissal", role: "alert" });
    const close = Object.assign(document.createElement("button"), {
      textContent: "OK",
      onclick: () => notice.remove(),
    });
    notice.append(reason, close);
    main.prepend(notice);
  } catch {
    // A browser may refuse storage to a page in another site's frame.
  }
}
