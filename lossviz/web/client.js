// Gets a view the frames that it wants, if possible before it wants them. Every host uses this one
// client, and supplies only a connection. stream.py describes a wish and its reply.

import { keyOf } from "./state.js";

/**
 * @typedef {Record<string, any>} Frame As encoding.py writes it.
 * @typedef {{settings: Record<string, string>, actions: unknown[][]}} Request
 * @typedef {{key: string, stops: string[], at: number}} Aim The slider likely to move next.
 * @typedef {Request & {id: number, now: boolean, slider: string, stops: string[], received: number}} Wish
 * @typedef {[id: number, stop: string | null, patch: Frame][]} Reply
 *
 * @typedef {object} Connection
 * @property {(client: FrameClient) => void} serve Takes the client's `wish` when it can, and hands it replies.
 * @property {(request: Request) => Frame | undefined} [lookUp] Gives a frame that was drawn beforehand.
 * @property {(client: FrameClient) => void} [close]
 */

const MOST_FRAMES = 1500; // About ten sliders' worth. More would save requests, and cost memory.
const MOST_AHEAD = 200; // As in stream.py.
const MOST_BEHIND = 3; // Late frames that come in a bunch are shown in turn, up to this many.
const BEHIND = 8; // A stop behind the hand counts as this many times as far. Less would favour a turn.
// After a few unanswered wishes the server must be busy. More would tell it sooner where the hand
// is, but add to its load.
const MOST_UNANSWERED = 3;
const BUSY_INTERVAL = 100;
const NEARBY = 60; // While this many of the nearest stops are coming, a new wish would gain nothing.

/** @type {(settings: Request["settings"], slider: string, stop: string) => Request} */
const atStop = (settings, slider, stop) => ({ settings: { ...settings, [slider]: stop }, actions: [] });

export class FrameClient {
  /** @type {Map<string, Frame>} */ cache = new Map();
  /** @type {Map<number, Wish>} */ wishes = new Map();
  /** @type {string[]} */ trail = []; // The keys of the frames wanted since the one on screen, oldest first.
  /** @type {Request} */ request = { settings: {}, actions: [] };
  /** @type {Aim | null} */ aim = null;
  /** @type {{key?: string, sweep?: string, stops: string[]}} */ asked = { stops: [] }; // What is on its way.
  /** @type {{name?: string, stops?: string[], keys: string[]}} */ sweep = { keys: [] };
  /** @type {Frame} */ latest = {}; // The next patch builds on it.
  heading = 0; // The way that the hand last moved: −1, 1, or 0 before it has.
  lastId = 0;
  received = 0;
  unanswered = 0;
  askedAt = 0;
  isHoldingBack = false;

  /**
   * @param {Connection} connection
   * @param {{onframes(): void, onconnection(isUp: boolean): void, onproblem(text: string): void}} view
   */
  constructor(connection, view) {
    this.connection = connection;
    this.view = view;
  }

  /** @type {(request: Request, aim?: Aim | null) => void} */
  want(request, aim) {
    const key = keyOf(request);
    if (this.trail.at(-1) !== key) this.trail = [...this.trail.slice(-300), key];
    this.request = request;
    if (aim && aim.key === this.aim?.key && aim.at !== this.aim.at) this.heading = Math.sign(aim.at - this.aim.at);
    if (aim?.key !== this.aim?.key) this.heading = 0;
    this.aim = aim && !request.actions.length ? aim : null;
    this.askIfNeeded();
  }

  askIfNeeded() {
    const { now, stops } = this.lacking();
    const isSameSweep = this.asked.sweep === (this.aim ? this.sweep.name : undefined);
    const areComing = isSameSweep && stops.slice(0, NEARBY).every((stop) => this.asked.stops.includes(stop));
    const isAllComing = areComing && (!now || keyOf(this.request) === this.asked.key);
    const hasNothingToSay = !now && !stops.length && !this.asked.stops.length;
    const isTooSoon = this.unanswered >= MOST_UNANSWERED && performance.now() - this.askedAt < BUSY_INTERVAL;
    this.isHoldingBack = Boolean(this.aim) && isSameSweep && isTooSoon;
    if (!isAllComing && !hasNothingToSay && !this.isHoldingBack) this.connection.serve(this);
  }

  /** Whether it lacks the frame on screen, and which stops, nearest first. */
  lacking() {
    const { aim, request } = this;
    const onScreen = keyOf(request);
    const now = this.lacks(onScreen, () => request);
    if (!aim) return { now, stops: [] };
    const keys = this.keysOf(aim);
    const distance = (/** @type {number} */ i) => Math.abs(i - aim.at) * ((i - aim.at) * this.heading < 0 ? BEHIND : 1);
    const nearest = [...aim.stops.keys()].sort((a, b) => distance(a) - distance(b));
    const needed = nearest
      .slice(0, MOST_AHEAD)
      .filter(
        (i) => keys[i] !== onScreen && this.lacks(keys[i], () => atStop(request.settings, aim.key, aim.stops[i])),
      );
    return { now, stops: needed.map((i) => aim.stops[i]) };
  }

  /** @type {(key: string, request: () => Request) => boolean} */
  lacks(key, request) {
    if (this.cache.has(key)) return false;
    const frame = this.connection.lookUp?.(request());
    if (!frame) return true;
    this.keep(key, frame);
    if (key === this.trail.at(-1)) queueMicrotask(() => this.view.onframes());
    return false;
  }

  /** The key of the frame at each stop, worked out once for each drag. @param {Aim} aim */
  keysOf({ key, stops }) {
    const keyAt = (/** @type {string} */ stop) => keyOf(atStop(this.request.settings, key, stop));
    const name = keyAt("");
    if (this.sweep.name !== name || this.sweep.stops !== stops) this.sweep = { name, stops, keys: stops.map(keyAt) };
    return this.sweep.keys;
  }

  /** @returns {Wish} It replaces any earlier one. */
  wish() {
    const id = ++this.lastId;
    this.unanswered++;
    this.askedAt = performance.now();
    const wish = { id, ...this.request, ...this.lacking(), slider: this.aim?.key ?? "", received: this.received };
    this.asked = { key: keyOf(wish), sweep: this.aim ? this.sweep.name : undefined, stops: wish.stops };
    this.wishes.set(id, wish).delete(id - MOST_FRAMES);
    return wish;
  }

  forgetWish() {
    this.asked = { stops: [] };
  }

  /** @param {Reply} reply */
  receive(reply) {
    this.received++;
    this.unanswered = 0;
    for (const [id, stop, patch] of reply) {
      this.latest = patched(this.latest, patch);
      const wish = this.wishes.get(id);
      if (wish) this.keep(keyOf(stop === null ? wish : atStop(wish.settings, wish.slider, stop)), this.latest);
    }
    if (this.isHoldingBack) this.askIfNeeded();
    this.view.onframes();
  }

  /** @type {(key: string, frame: Frame) => void} */
  keep(key, frame) {
    this.cache.set(key, frame);
    if (key === this.asked.key) this.asked.key = undefined;
    for (const oldest of this.cache.keys()) {
      if (this.cache.size <= MOST_FRAMES) break;
      this.cache.delete(oldest);
    }
  }

  /** A new connection has heard no wish, and sent no frame. @param {boolean} isUp */
  reconnected(isUp) {
    this.forgetWish();
    this.latest = {};
    this.received = 0;
    if (isUp) this.cache.clear(); // The server may have lost an upload.
    this.view.onconnection(isUp);
  }

  /** The frame to draw now: the one wanted, or else one on the way to it. It never goes backwards. */
  next() {
    const ready = [...this.trail.keys()].filter((i) => this.cache.has(this.trail[i]));
    if (!ready.length) return null;
    const isCurrent = ready.at(-1) === this.trail.length - 1;
    const index = ready.slice(isCurrent ? -1 : -MOST_BEHIND)[0];
    const frame = this.cache.get(this.trail[index]);
    this.trail = this.trail.slice(index + 1);
    return { frame, isCurrent };
  }
}

/**
 * Applies a JSON Merge Patch. What it leaves alone is shared with the frame before.
 * @type {(old: any, patch: any) => any}
 */
export function patched(old, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const result = { ...old };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = patched(result[key], value);
  }
  return result;
}
