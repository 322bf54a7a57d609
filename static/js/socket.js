const HEARTBEAT_MS = 15_000;
const PATIENCE_MS = 8_000;

/**
 * A socket that comes back by itself. It sends `heartbeat` now and then, and whenever the page wakes;
 * no answer means that the connection is dead, whatever the browser believes.
 * `onState` hears "open", "lost", or "refused" when the server says not to try again.
 */
export function connect(path, { heartbeat, onMessage, onState = () => {} }) {
  let socket;
  let failures = 0;
  let timer;
  let refused = false;

  function after(delay, action) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function open() {
    drop();
    socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`);
    after(PATIENCE_MS, lose);
    socket.onmessage = (event) => {
      failures = 0;
      after(HEARTBEAT_MS, beat);
      onState("open");
      onMessage(JSON.parse(event.data));
    };
    socket.onclose = (event) => {
      refused = event.code >= 4000;
      if (!refused) return lose();
      clearTimeout(timer);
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
    after(PATIENCE_MS, lose);
    return true;
  }

  function beat() {
    if (!refused && !send(heartbeat)) open();
  }

  addEventListener("online", beat);
  document.addEventListener("visibilitychange", () => document.hidden || beat());
  open();
  return { send };
}
