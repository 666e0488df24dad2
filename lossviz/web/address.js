// Keeps the address bar, Back and Forward, and a reload in step with a panel's state.

import { cutOff } from "./state.js";

export const OF_THE_LECTURE = ["slide", "lecture", "moved"];
const isHosts = (key) => key.startsWith("embed") || OF_THE_LECTURE.includes(key); // No part of a view.

function split(search) {
  const all = [...new URLSearchParams(search)].map((pair) => pair.map(cutOff));
  const only = (isHost) => new URLSearchParams(all.filter(([key]) => isHosts(key) === isHost));
  return { view: String(only(false)), host: String(only(true)) };
}

const IS_EMBEDDED = parent !== window && new URLSearchParams(location.search).has("embed");
const memory = {};

/**
 * Storage is refused in some embedded pages, and what is kept then lasts only as long as the page.
 * @returns {Record<string, string>}
 */
export function tabStorage() {
  try {
    return sessionStorage;
  } catch {
    return memory;
  }
}

export class Address {
  /**
   * @param {import("./state.js").State} state
   * @param {string} scene
   * @param {boolean} isEmbedded A frame shares its page's history, and must add nothing to it.
   */
  constructor(state, scene, isEmbedded = IS_EMBEDDED) {
    Object.assign(this, { state, isEmbedded, name: `lossviz ${scene}`, path: location.pathname });
    this.listening = new AbortController();
    const { signal } = this.listening;
    addEventListener("popstate", () => this.check(), { signal });
    addEventListener("pagehide", () => this.rememberUnanswered(), { signal });
    state.addEventListener("settle", () => this.write(), { signal });
    this.open();
  }

  // What a link leaves out, such as an upload, is kept with the tab, or else with the history entry.
  open() {
    const saved = JSON.parse(tabStorage()[this.name] ?? "null") ?? history.state?.[this.name] ?? { settings: {}, undos: [] };
    this.view = split(location.search).view;
    this.arriving = true;
    const isSameView = saved.view === this.view;
    this.isRestored = isSameView && !saved.done;
    if (isSameView) this.state.restore(saved);
    else this.state.restore({ ...saved, undos: [] }, "address", this.view);
  }

  // Back and Forward change only what a link holds, so they never take her file away. The host's
  // own navigation changes the address without a word, and calls this.
  check() {
    const { view } = split(location.search);
    if (location.pathname !== this.path || view === this.view) return;
    this.view = view;
    this.arriving = true;
    this.state.replace("address", view);
  }

  write() {
    if (location.pathname !== this.path) return;
    const { link, settings, undos } = this.state;
    const query = [link, split(location.search).host].filter(Boolean).join("&");
    const search = query && `?${query}`;
    const saved = { view: split(search).view, settings, undos };
    // The server may have lost her file since, while the address still holds its points.
    const isLost = this.isRestored && saved.view !== this.view;
    this.isRestored = false;
    if (isLost) return this.state.replace("address", this.view);
    const isNew = saved.view !== this.view && !this.arriving && !this.isEmbedded;
    this.view = saved.view;
    this.arriving = false;
    this.remember(saved);
    // Held keys would flood the history, which Safari punishes, so quick changes share an entry.
    const method = isNew && !(performance.now() - this.written < 250) ? "pushState" : "replaceState";
    history[method]({ ...history.state, [this.name]: saved }, "", location.pathname + search);
    if (isNew) this.written = performance.now();
  }

  /** @param {object} saved */
  remember(saved) {
    try {
      tabStorage()[this.name] = JSON.stringify(saved);
    } catch {
      delete tabStorage()[this.name]; // The storage is full, so the history entry must serve.
    }
  }

  // What Python has not yet answered is asked again when she comes back.
  rememberUnanswered() {
    const { settings, undos, done } = this.state;
    if (done.length) this.remember({ view: this.view, settings, undos, done });
  }

  remove() {
    this.rememberUnanswered();
    this.listening.abort();
  }
}
