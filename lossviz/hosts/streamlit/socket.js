// A connection to frames.py. It opens on the first wish, and again when it is dropped.

/** @import { FrameClient } from "../../web/client.js" */

const LONGEST_SILENCE = 5000; // A lost Wi-Fi signal closes nothing: the server simply goes quiet.

export class Socket {
  /** @type {WebSocket | undefined} */ socket;
  timer = 0;

  /** @param {string} url */
  constructor(url) {
    this.url = url.replace(/^http/, "ws");
  }

  /** @param {FrameClient} client */
  serve(client) {
    if (!this.socket) this.open(client);
    else if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(client.wish()));
  }

  /** @param {FrameClient} client */
  open(client) {
    const reopen = () => {
      this.close();
      client.reconnected(false);
      this.timer = setTimeout(() => this.open(client), 500);
    };
    let heardAt = performance.now();
    const checkSilence = () => {
      const left = heardAt + LONGEST_SILENCE - performance.now();
      if (left > 0) this.timer = setTimeout(checkSilence, left);
      else reopen();
    };
    checkSilence();
    this.socket = new WebSocket(this.url);
    this.socket.onopen = () => client.reconnected(true);
    this.socket.onclose = reopen;
    this.socket.onmessage = ({ data }) => {
      heardAt = performance.now();
      const reply = JSON.parse(data);
      if (reply.error) client.view.onproblem(reply.error);
      else if (reply.length) client.receive(reply); // An empty one is the server's heartbeat.
    };
  }

  close() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null });
    this.socket.close();
  }
}
