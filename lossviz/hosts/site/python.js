// The page's side of the worker. If Python cannot start, what was asked of it stays unanswered, and
// so is kept for the next visit.

import { Channel } from "../../web/channel.js";
import { asset } from "./files.js";

export class Python {
  /** @type {Worker | undefined} */ worker;
  isReady = false;
  onready = () => {};
  /** @type {Promise<void>} */ ready = new Promise((resolve) => {
    this.onready = resolve;
  });
  channel = new Channel((envelope) => this.ready.then(() => this.worker?.postMessage(envelope)));

  /** @returns {Promise<void>} Fails if Python cannot start. */
  start() {
    return new Promise((resolve, reject) => {
      this.worker = new Worker(asset("worker.js"), { type: "module" });
      this.worker.onerror = () => reject(new Error("Python's files could not be loaded"));
      this.worker.onmessage = ({ data }) => {
        if (data.failure) return reject(new Error(data.failure));
        if (!data.isReady) return this.channel.hear(data);
        this.isReady = true;
        this.onready();
        resolve();
      };
    });
  }
}
