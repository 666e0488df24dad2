// The frames that the build has drawn, which serve until Python has loaded.

import { patched } from "../../web/client.js";

/**
 * @typedef {Object<string, string>} Texts Settings, or the parameters of a link.
 * @typedef {{settings: Texts, actions: Array[]}} Request
 * @typedef {{patch: object, link?: Texts, settings?: Texts}} View As pages.py writes it.
 */

const textsOf = (query) => Object.fromEntries(new URLSearchParams(query));
const nameOf = (texts) => JSON.stringify(Object.entries(texts).sort());
const opensLink = ([verb]) => verb === "address" || verb === "preset";
const presents = ([verb, key]) => verb === "set" && key === "present";

/** One scene's frames, by link and by settings. */
export class Views extends EventTarget {
  links = new Map();
  settings = new Map();

  /** @param {string} opening The link that a bare address stands for. */
  constructor(opening) {
    super();
    this.opening = opening;
  }

  /** @param {View[]} views */
  add(views) {
    let frame;
    for (const { patch, link, settings } of views) {
      frame = patched(frame, patch);
      this.links.set(nameOf(textsOf(frame.link || this.opening)), frame);
      this.settings.set(nameOf(frame.state), frame);
      if (link) this.links.set(nameOf(link), frame);
      if (settings) this.settings.set(nameOf(settings), frame);
    }
    this.dispatchEvent(new Event("add"));
  }

  /**
   * The texts that an action asks for. Only Python knows what they come to.
   * @param {Texts} texts
   * @param {Array} action
   * @returns {Texts}
   */
  asked(texts, [verb, subject, text]) {
    const { present, ...others } = texts;
    if (verb === "address") return textsOf(subject || this.opening);
    if (verb === "preset") return { ...(present && { present }), ...(texts.task && { task: texts.task }), ...textsOf(subject) };
    if (subject === "present" && text === "0") return others;
    return verb === "set" || verb === "slide" ? { ...texts, [subject]: text } : texts;
  }

  /**
   * The frame that answers a request, if it only goes from one of these views to another.
   * @param {Request} request
   */
  exact({ settings, actions }) {
    let { shelf, ...texts } = settings;
    for (const action of actions) {
      const hasOwnWork = Object.keys(texts).length && !this.settings.has(nameOf(texts));
      if (hasOwnWork || !(opensLink(action) || presents(action) || action[0] === "slide")) return undefined;
      texts = this.asked(texts, action);
      if (opensLink(action)) texts = this.links.get(nameOf(texts))?.state;
      if (!texts) return undefined;
    }
    const frame = this.settings.get(nameOf(texts));
    return frame && shelf ? { ...frame, state: { ...frame.state, shelf } } : frame;
  }

  /**
   * The frame whose link differs in the fewest parameters.
   * @param {Request} request
   */
  nearest({ settings, actions }) {
    const wanted = actions.reduce((texts, action) => this.asked(texts, action), settings);
    const distance = ([name]) => {
      const texts = Object.fromEntries(JSON.parse(name));
      return Object.keys({ ...texts, ...wanted }).filter((key) => texts[key] !== wanted[key]).length;
    };
    const [, frame] = [...this.links].reduce((best, each) => (distance(each) < distance(best) ? each : best));
    return frame;
  }
}

/**
 * A connection that finds what it can among the views, and leaves the rest to Python.
 * @param {import("./python.js").Python} python
 * @param {string} scene
 * @param {Views} views
 */
export function connectWithViews(python, scene, views) {
  const toPython = python.channel.connect(scene);
  let waiting;
  const lookAgain = () => waiting?.lacking();
  views.addEventListener("add", lookAgain);
  return {
    // Once Python is here it takes every action, since it also puts work aside.
    lookUp: (request) => (python.isReady && request.actions.length ? undefined : views.exact(request)),
    serve(client) {
      waiting = client;
      toPython.serve(client);
    },
    close(client) {
      views.removeEventListener("add", lookAgain);
      toPython.close(client);
    },
  };
}

/**
 * Where only Python can draw a view, shows the nearest meanwhile. The panel dims it, as it does any
 * picture that is behind its controls.
 * @param {import("../../web/panel.js").Panel} panel
 * @param {import("./python.js").Python} python
 * @param {Views} views
 */
export function showNearestMeanwhile({ state, live }, python, views) {
  let drawnFor;
  state.addEventListener("change", () => {
    const last = state.done.at(-1);
    const isNewView = last && last !== drawnFor && (opensLink(last) || presents(last));
    if (python.isReady || (live.frame && !isNewView) || views.exact(state.request)) return;
    drawnFor = last;
    live.draw({ frame: { ...views.nearest(state.request), resume: "" }, isCurrent: true }, true);
  });
}
