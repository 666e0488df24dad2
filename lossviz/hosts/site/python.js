// The page's side of the worker. If Python cannot start, what was asked of it stays unanswered, and
// so is kept for the next visit.

import { Line } from "../../web/line.js";
import { asset } from "./files.js";

export class Python {
  waiting = new Map();
  sent = 0;
  isReady = false;
  line = new Line((message) => this.send(message));
  ready = new Promise((resolve) => (this.onready = resolve));

  /** @returns {Promise<void>} Fails if Python cannot start. */
  start() {
    return new Promise((resolve, reject) => {
      this.ready.then(() => {
        this.isReady = true;
        resolve();
      });
      this.worker = new Worker(asset("worker.js"), { type: "module" });
      this.worker.onerror = () => reject(new Error("Python's files could not be loaded"));
      this.worker.onmessage = ({ data: { isReady, failure, id, text } }) => {
        if (failure) return reject(new Error(failure));
        if (isReady) return this.onready();
        this.waiting.get(id)(text);
        this.waiting.delete(id);
      };
    });
  }

  async send(message) {
    await this.ready;
    this.worker.postMessage({ id: ++this.sent, message });
    return new Promise((resolve) => this.waiting.set(this.sent, resolve));
  }
}
