// The panel in a notebook, with its frames and its settings from the kernel.

import { Channel } from "../../web/channel.js";
import { element, load } from "../../web/dom.js";
import { Panel } from "../../web/panel.js";

const CONTROL_KEYS = /^(Arrow\w+|Page\w+|Home|End|Enter| )$/;

async function loadPlotly(channel) {
  if (window.Plotly) return window.Plotly;
  const script = new Blob([await channel.ask({ kind: "plotly" })], { type: "text/javascript" });
  await load("script", { src: URL.createObjectURL(script) });
  return window.Plotly;
}

/**
 * The new text of each setting that differs, or null for one that is back at its default.
 * @param {Object<string, string | null>} before
 * @param {Object<string, string | null>} after
 */
function differences(before, after) {
  const keys = Object.keys({ ...before, ...after }).filter((key) => key !== "present"); // Each view has its own.
  const pairs = keys.map((key) => [key, after[key] ?? null]);
  return Object.fromEntries(pairs.filter(([key, text]) => text !== (before[key] ?? null)));
}

// Only what has changed travels either way, so neither a cell nor a hand undoes the other's work.
function shareSettings(state, channel, listen, settings) {
  let shared = settings;
  const unheard = new Set(); // Changes made here that Python has yet to take in.
  const follow = (theirs) => {
    const wanted = Object.assign({ ...theirs }, ...unheard);
    const changes = differences(shared, wanted);
    shared = wanted;
    if (Object.keys(changes).length) state.record(["undo", changes]); // It lets a drag go on.
  };
  listen((message) => message.settings && follow(message.settings));
  state.addEventListener("settle", async () => {
    const changes = differences(shared, state.settings);
    if (!Object.keys(changes).length) return;
    shared = state.settings;
    unheard.add(changes);
    await channel.ask({ kind: "settings", changes });
    unheard.delete(changes);
  });
  state.restore({ settings, undos: [] });
}

/**
 * Whether the control in focus has a use for this key. Any other is left to the notebook.
 * @param {KeyboardEvent} event
 */
function isForPanel({ key, target, defaultPrevented, altKey, ctrlKey, metaKey, shiftKey }) {
  if (defaultPrevented) return true; // A plot has used it.
  if (key === "Escape") return Boolean(target.closest(":modal"));
  if (key === "Enter" && shiftKey) return false;
  if (altKey || ctrlKey || metaKey) return false;
  return CONTROL_KEYS.test(key) || target.matches("textarea, select, [type=text]");
}

function render({ model, el }) {
  const about = model.get("_about");
  const listeners = [];
  const listen = (listener) => {
    listeners.push(listener);
    model.on("msg:custom", listener);
  };
  const channel = new Channel((envelope) => model.send(envelope));
  listen((answer) => channel.hear(answer));
  let panel;
  // Until Python answers, which in an exported page is never, the still stays on show.
  channel.ask({ kind: "settings", changes: {} }).then((settings) => {
    const root = element("div", "lv-notebook", el);
    element("style", "", root, `.${about.still} { display: none; }`);
    root.addEventListener("keydown", (event) => isForPanel(event) && event.stopPropagation());
    const details = about.details.map((each) => ({ ...each, open: false }));
    panel = new Panel(root, { ...about, ...channel.host(about), details, loadPlotly: () => loadPlotly(channel) });
    shareSettings(panel.state, channel, listen, settings);
  });
  const remove = () => {
    for (const listener of listeners) model.off("msg:custom", listener);
    panel?.remove();
    el.replaceChildren();
  };
  model.on("comm_live_update", remove); // The kernel has gone, so the still takes over.
  return remove;
}

// Python updates its stills, but JupyterLab loses track of them once a cell is moved or the page
// is reloaded. No other host has this `context`.
function initialize({ model }) {
  const { still: name } = model.get("_about");
  model.on("msg:custom", ({ still }) => {
    if (!still) return;
    for (const { outputs } of model.widget_manager?.context?.model.cells ?? []) {
      for (let i = 0; i < (outputs?.length ?? 0); i++) {
        const html = String(outputs.get(i).data["text/html"]);
        if (!html.includes(name) || html === still["text/html"]) continue;
        outputs.set(i, { output_type: "display_data", data: still, metadata: {} });
      }
    }
  });
}

export default { initialize, render };
