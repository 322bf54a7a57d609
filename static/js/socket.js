const HEARTBEAT_MS = 15_000;
const PATIENCE_MS = 8_000;
const TOO_FAST = 4429;

/**
 * A socket that comes back by itself. It sends `heartbeat` (a message, or a function that makes one) now and then,
 * and whenever the page wakes; no answer means that the connection is dead, whatever the browser believes.
 * `onState` hears "open", "lost", or "refused" when the server says not to try again.
 */
export function connect(path, { heartbeat, onMessage, onState = () => {} }) {
  let socket;
  let failures = 0;
  /** Runs while an answer is awaited, or until the next attempt to connect. */
  let timer = null;
  let refused = false;

  function after(delay, action) {
    clearTimeout(timer);
    timer = action ? setTimeout(action, delay) : null;
  }

  function open() {
    drop();
    socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`);
    after(PATIENCE_MS, lose);
    socket.onmessage = (event) => {
      failures = 0;
      after();
      onState("open");
      onMessage(JSON.parse(event.data));
    };
    socket.onclose = (event) => {
      if (event.code === TOO_FAST) failures = 5;
      refused = event.code >= 4000 && event.code !== TOO_FAST;
      if (!refused) return lose();
      after();
      onState("refused");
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
    if (timer === null) after(PATIENCE_MS, lose);
    return true;
  }

  const beat = () => send(typeof heartbeat === "function" ? heartbeat() : heartbeat);

  function wake() {
    if (!refused && !document.hidden && !beat() && socket.readyState !== WebSocket.CONNECTING) open();
  }

  setInterval(beat, HEARTBEAT_MS);
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", wake);
  open();
  return { send };
}
