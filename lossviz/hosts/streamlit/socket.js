// A source of frames that asks the server. It connects on the first wish, and again when dropped.

import { patched } from "../../web/feed.js";

const PATIENCE = 5000; // A lost Wi-Fi signal closes nothing: the server simply goes quiet.

export class SocketSource {
  constructor(url) {
    this.url = url.replace(/^http/, "ws");
  }

  wish(message) {
    if (!this.socket) this.connect();
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(JSON.stringify({ ...message, received: this.received }));
  }

  connect() {
    [this.frame, this.received] = [null, 0];
    this.socket = new WebSocket(this.url);
    this.socket.onopen = () => this.onconnection(true);
    this.socket.onclose = () => this.reconnect();
    this.socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.listen();
  }

  // An empty reply is the server's heartbeat.
  receive(reply) {
    this.listen();
    if (reply.error) return this.onproblem(reply.error);
    if (!reply.length) return;
    this.received++;
    this.onframes(reply.map(([id, stop, patch]) => [id, stop, (this.frame = patched(this.frame, patch))]));
  }

  listen() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.reconnect(), PATIENCE);
  }

  reconnect() {
    this.close();
    this.onconnection(false);
    this.timer = setTimeout(() => this.connect(), 500);
  }

  close() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onclose = this.socket.onmessage = this.socket.onopen = null;
    this.socket.close();
  }
}
