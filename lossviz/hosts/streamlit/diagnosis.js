// Shows why sockets cannot reach the server, if they cannot. See diagnosis.py.

const address = new URL("lossviz/diagnosis", location.href).href;
const socket = new WebSocket(address.replace(/^http/, "ws"));
socket.onopen = () => {
  socket.onerror = null;
  socket.close();
};
socket.onerror = async () => {
  const answer = await fetch(address, { method: "POST" }).catch(() => null);
  // Any other answer is a proxy's, whose server is down. Streamlit says so itself.
  if (!answer?.headers.get("content-type")?.startsWith("text/plain")) return;
  const notice = document.createElement("pre");
  notice.setAttribute("role", "alert");
  notice.textContent = await answer.text();
  notice.style.cssText = `position: fixed; inset: 0 0 auto; z-index: 2000000; margin: 0; padding: 2rem;
    font: 1rem/1.5 monospace; white-space: pre-wrap; color: CanvasText; background: Canvas`;
  document.body.append(notice);
};
