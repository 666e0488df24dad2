// A connection to frames.py. It opens on the first wish.

import { LastingSocket } from "./lasting.js";

/** @import { FrameClient } from "../../web/client.js" */

const LONGEST_SILENCE = 5000; // Over two of the server's heartbeats.

export class Socket {
  /** @type {LastingSocket | undefined} */ socket;

  /** @param {string} url */
  constructor(url) {
    this.url = url;
  }

  /** @param {FrameClient} client */
  serve(client) {
    if (!this.socket) this.open(client);
    else if (this.socket.isOpen) this.socket.send(client.wish());
  }

  /** @param {FrameClient} client */
  open(client) {
    const listener = {
      onopen: () => client.reconnected(true),
      onlost: () => client.reconnected(false),
      onmessage: (/** @type {any} */ reply) => {
        if (reply.error) client.view.onproblem(reply.error);
        else if (reply.length) client.receive(reply); // An empty one is the server's heartbeat.
      },
    };
    this.socket = new LastingSocket(this.url, listener, LONGEST_SILENCE);
  }

  close() {
    this.socket?.close();
  }
}
