// One socket to the server, opened again whenever it drops.

const UNKNOWN_LINK = 4403;
const RETRY_MS = 700;

export function connect(onMessage, onLost) {
  let socket;
  function open() {
    socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", key: location.hash.slice(1) }));
    socket.onmessage = (event) => onMessage(JSON.parse(event.data));
    socket.onclose = (event) => {
      onLost(event.code === UNKNOWN_LINK);
      if (event.code !== UNKNOWN_LINK) setTimeout(open, RETRY_MS);
    };
  }
  open();
  addEventListener("hashchange", () => location.reload());
  return (request) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(request));
}
