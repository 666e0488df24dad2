// The page's side of the worker, and the frames that serve until it is ready.

import { patched } from "../../web/feed.js";
import { Line } from "../../web/line.js";
import { keyOf } from "../../web/state.js";
import { asset } from "./files.js";

export class Python {
  waiting = new Map();
  sent = 0;
  line = new Line((message) => this.send(message));
  ready = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));

  start() {
    if (this.worker) return;
    this.worker = new Worker(asset("worker.js"), { type: "module" });
    this.worker.onerror = () => this.reject(new Error("its files could not be loaded"));
    this.worker.onmessage = ({ data: { isReady, failure, id, text } }) => {
      if (isReady) return this.resolve((this.isReady = true));
      if (failure) return this.reject(new Error(failure));
      this.waiting.get(id)(text);
      this.waiting.delete(id);
    };
  }

  async send(message) {
    await this.ready;
    this.worker.postMessage({ id: ++this.sent, message });
    return new Promise((resolve) => this.waiting.set(this.sent, resolve));
  }
}

// The frames that came with a page, by request. Each is also the frame of its own settings.
export function framesAtHand({ requests, patches }) {
  const frames = new Map();
  let frame;
  requests.forEach((request, i) => {
    frame = patched(frame, patches[i]);
    frames.set(keyOf(request), frame).set(keyOf({ settings: frame.state, actions: [] }), frame);
  });
  return frames;
}

// Answers what it can of each wish from those frames, and leaves the rest to the source.
export function withFramesAtHand(source, frames) {
  const askPython = source.wish;
  source.wish = (wish) => {
    const at = (stop) => frames.get(keyOf(stop === null ? wish : { settings: { ...wish.settings, [wish.slider]: stop }, actions: [] }));
    const found = [...(wish.now ? [null] : []), ...wish.stops].filter(at);
    askPython({ ...wish, now: wish.now && !at(null), stops: wish.stops.filter((stop) => !at(stop)) });
    if (found.length) source.onframes(found.map((stop) => [wish.id, stop, at(stop)]));
  };
  return source;
}
