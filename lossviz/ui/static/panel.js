// Keeps the picture equal to the controls. A page run brings a frame with it; between runs, the
// panel asks the frame socket for one whenever a slider, a point or the playback moves.

import { View, element } from "./draw.js";
import { addDownloads } from "./download.js";
import { Playback } from "./playback.js";
import { Sliders } from "./sliders.js";
import { FrameSocket } from "./socket.js";
import { Touch } from "./touch.js";

function load(tag, attributes) {
  return new Promise((onload, onerror) => {
    Object.assign(element(tag, "", document.head), { onload, onerror }, attributes);
  });
}

const beside = (name) => new URL(name, import.meta.url);
const ready = Promise.all([
  load("script", { src: beside("plotly.js") }).then(() => window.Plotly),
  load("link", { rel: "stylesheet", href: beside("panel.css") }),
]);
const panels = new WeakMap();

// Streamlit calls this again for every page run.
export async function mount(component) {
  const [Plotly] = await ready;
  const parent = component.parentElement;
  if (!panels.has(parent)) panels.set(parent, new Panel(parent, Plotly));
  panels.get(parent).update(component);
  // Streamlit also cleans up after a call that a later run has overtaken, with the panel still there.
  return () => setTimeout(() => {
    if (parent.isConnected) return;
    panels.get(parent)?.remove();
    panels.delete(parent);
  });
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".stPageLink a")) return;
  for (const view of document.querySelectorAll(".lv")) panels.get(view.parentElement)?.playback?.reset();
  // "Show me" links sit far below the plots that they set.
  if (target.closest(".st-key-questions")) document.querySelector("h1").scrollIntoView(false);
}, true);

class Panel {
  constructor(parent, Plotly) {
    this.view = new View(parent, Plotly);
    this.local = {}; // Settings changed in the panel itself, which the page may not know yet.
    this.unanswered = []; // Commits on their way to the page, oldest first.
    this.visible = true;
  }

  update({ data, setTriggerValue }) {
    const before = this.data;
    Object.assign(this, { data, setTriggerValue });
    const run = JSON.stringify(data.settings);
    if (before?.scene) this.reconcile(before.settings, data.settings);
    if (data.scene && !before) this.goLive();
    if (data.scene) this.sliders.stops = data.sliders;
    const [played] = data.playback ?? [];
    if (played?.key !== this.playback?.key) {
      this.playback?.remove();
      this.playback = played && new Playback(this, played);
    }
    // If the visitor has moved on since this run began, its frame would be a step backwards.
    if (!this.socket?.open || this.wanted() === run || before.layout !== data.layout) {
      this.show(run, JSON.parse(data.frame));
    }
    if (data.scene) this.sync();
  }

  // A run that merely echoes an earlier commit must not undo what the visitor has done since.
  reconcile(before, now) {
    for (const key of ["edits", this.playback?.key]) {
      const echo = this.unanswered.indexOf(`${key}=${now[key]}`);
      this.unanswered.splice(0, echo + 1);
      const overruled = echo < 0 && now[key] !== before[key];
      if (overruled) for (const part of [this.touch, this.playback]) part?.abandon();
      if (overruled || now[key] === this.local[key]) delete this.local[key];
    }
  }

  goLive() {
    this.socket = new FrameSocket(`${this.data.base}/frames/${this.data.scene}`, {
      onOpen: () => this.sync(),
      onFrame: (request, frame) => {
        const wanted = this.wanted();
        // A link sets the sliders one by one, and the mixtures on the way may make no sense.
        const outdated = this.shown === wanted || ("error" in frame && request !== wanted);
        if (request !== wanted && this.shown !== wanted) this.socket.ask(wanted);
        if (!outdated) this.show(request, frame);
      },
    });
    this.sliders = new Sliders(() => this.sync());
    this.onScreen = new IntersectionObserver((entries) => {
      this.visible = entries.at(-1).isIntersecting;
      this.sync();
    });
    this.onScreen.observe(this.view.root);
    if (this.data.downloads) addDownloads(this.view);
  }

  wanted() {
    return JSON.stringify({ ...this.data.settings, ...this.local, ...this.sliders.values() });
  }

  sync() {
    const wanted = this.wanted();
    if (this.visible && wanted !== this.shown) this.socket.ask(wanted);
  }

  show(request, frame) {
    this.shown = request;
    this.view.draw(frame, this.data.layout);
    if (frame.editing) this.touch ??= new Touch(this);
    this.playback?.refresh();
    this.view.root.dispatchEvent(new CustomEvent("lossviz:frame", { bubbles: true, detail: request }));
  }

  get(key) {
    return this.local[key] ?? this.data.settings[key];
  }

  set(key, value) {
    this.local[key] = String(value);
    this.sync();
  }

  // Tell Streamlit, so that the link and the words below catch up.
  commit(key) {
    if (this.get(key) === this.data.settings[key] && !this.unanswered.length) return;
    this.unanswered.push(`${key}=${this.get(key)}`);
    this.setTriggerValue("commit", { [key]: this.get(key) });
  }

  remove() {
    this.socket?.close();
    this.sliders?.remove();
    this.onScreen?.disconnect();
    this.playback?.remove();
    this.view.remove();
  }
}
