// The slides file: the panel, with every frame at hand.

import { patched } from "../web/client.js";
import { CLICKER } from "../web/clicker.js";
import { Panel, hidesAnswers } from "../web/panel.js";

const sliders = new Map(); // For each, its stops in order with their frames.
let [frame, saved] = [];
for (const patch of JSON.parse(document.getElementById("frames").textContent)) {
  frame = patched(frame, patch);
  saved ??= frame;
  for (const [key, stop] of Object.entries(frame.state)) {
    sliders.set(key, [...(sliders.get(key) ?? []), { stop, frame }]);
  }
}

// Step may ask for an epoch between two stops, and then gets the later one.
function frameAt(key, wanted) {
  const stops = sliders.get(key) ?? [];
  const found = stops.find(({ stop }) => stop === wanted) ?? stops.find(({ stop }) => +stop > +wanted);
  return found?.frame ?? saved;
}

function lookUp({ settings, actions }) {
  const [moved = []] = actions.length ? [] : Object.entries(settings); // Reset is the only action.
  return frameAt(...moved);
}
const host = { connect: () => ({ lookUp, serve() {} }), loadPlotly: async () => window.Plotly, oneSliderAtATime: true, canPresent: false };
const panel = new Panel(document.querySelector("main"), host);
panel.state.replace();

// Inside a deck, the focus goes back to it after a touch. If the keyboard has brought the focus
// here, the clicker's keys are passed on in reveal.js's words.
const inDeck = parent !== window;
addEventListener("pointerup", ({ target }) => inDeck && !target.closest("select") && setTimeout(() => parent.focus()));
addEventListener("keydown", (event) => {
  if (hidesAnswers(event)) panel.veil(!panel.veiled);
  if (!inDeck || !(event.key in CLICKER)) return;
  event.preventDefault();
  parent.focus();
  parent.postMessage(JSON.stringify({ method: CLICKER[event.key] > 0 ? "next" : "prev", args: [] }), "*");
}, true);
