// Gets a view the frames that it wants, if possible before it wants them.
//
// A source has `wish(message)`, and calls back `onframes([[id, stop, frame], …])` and
// `onconnection(isUp)` or `onproblem(text)`. stream.py describes a wish.

import { keyOf } from "./state.js";

const MOST_FRAMES = 1500;
const MOST_AHEAD = 200; // As in stream.py.
const MOST_BEHIND = 3; // Late frames that come in a bunch are shown in turn, up to this many.

export class Feed {
  cache = new Map();
  trail = []; // The keys of the frames wanted since the one on screen, oldest first.
  wishes = new Map();
  last = { id: 0, stops: [] };

  constructor(source, { onframes, onconnection }) {
    this.source = source;
    source.onframes = (frames) => {
      for (const [id, stop, frame] of frames) this.keep(id, stop, frame);
      onframes();
    };
    source.onconnection = (isUp) => {
      this.forgetWish(); // A new connection has heard no wish.
      if (isUp) this.cache.clear(); // The server may have lost an upload.
      onconnection(isUp);
    };
  }

  forgetWish() {
    this.last = { id: this.last.id, stops: [] };
  }

  // `aim` is the slider likely to move next: its key, its stops, and which of them it is at.
  want(request, aim) {
    const key = (this.wanted = keyOf(request));
    if (this.trail.at(-1) !== key) this.trail = [...this.trail.slice(-300), key];
    const now = !this.cache.has(key);
    const sweep = aim && !request.actions.length ? this.sweep(request.settings, aim) : null;
    const stops = sweep ? this.lacking(sweep, aim, key) : [];
    const areComing = stops.slice(0, 60).every((stop) => this.last.stops.includes(stop));
    const isLastWishEnough = sweep === this.last.sweep && areComing && (!now || key === this.last.key);
    const hasNothingToSay = !now && !stops.length && !this.last.stops.length;
    if (isLastWishEnough || hasNothingToSay) return;
    const wish = { id: this.last.id + 1, ...request, now, slider: aim?.key ?? "", stops };
    this.last = { id: wish.id, key, sweep, stops };
    this.wishes.set(wish.id, wish).delete(wish.id - MOST_FRAMES);
    this.source.wish(wish);
  }

  // The key of the frame at each of a slider's stops, worked out once for each drag.
  sweep(settings, { key, stops }) {
    const at = (stop) => keyOf({ settings: { ...settings, [key]: stop }, actions: [] });
    const name = at("");
    if (this.swept?.name !== name || this.swept.stops !== stops) this.swept = { name, stops, keys: stops.map(at) };
    return this.swept;
  }

  lacking({ keys }, { stops, at }, onScreen) {
    const found = [];
    for (let away = 0; away < stops.length && away < MOST_AHEAD / 2; away++) {
      for (const i of away ? [at + away, at - away] : [at]) {
        if (keys[i] && keys[i] !== onScreen && !this.cache.has(keys[i])) found.push(stops[i]);
      }
    }
    return found;
  }

  keep(id, stop, frame) {
    const wish = this.wishes.get(id);
    if (!wish) return;
    const ahead = () => ({ settings: { ...wish.settings, [wish.slider]: stop }, actions: [] });
    const key = keyOf(stop === null ? wish : ahead());
    this.cache.set(key, frame);
    if (key === this.last.key) this.last.key = null;
    for (const oldest of this.cache.keys()) {
      if (this.cache.size <= MOST_FRAMES) break;
      this.cache.delete(oldest);
    }
  }

  // The frame to draw now: the one wanted, or else one on the way to it. It never goes backwards.
  next() {
    const ready = this.trail.flatMap((key, i) => (this.cache.has(key) ? [i] : []));
    if (!ready.length) return null;
    const isCurrent = ready.at(-1) === this.trail.length - 1;
    const index = isCurrent ? ready.at(-1) : (ready.at(-MOST_BEHIND) ?? ready[0]);
    const frame = this.cache.get(this.trail[index]);
    this.trail = this.trail.slice(index + 1);
    return { frame, isCurrent };
  }
}

// Applies a JSON Merge Patch. What it leaves alone is shared with the frame before.
export function patched(old, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const result = { ...old };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = patched(result[key], value);
  }
  return result;
}
