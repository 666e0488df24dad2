// The slides file: the panel, with every frame at hand.

import { patched } from "../web/feed.js";
import { Panel } from "../web/panel.js";

const { sliders, start, patches } = JSON.parse(document.getElementById("frames").textContent);
const frames = new Map();
let frame;
for (const [stops, patch] of patches) frames.set(stops.join(), (frame = patched(frame, patch)));

const frameFor = (settings) => frames.get(sliders.map((key) => settings[key] ?? start[key]).join());
const source = {
  wish({ id, settings, actions, slider, stops }) {
    const ahead = stops.map((stop) => [id, stop, frameFor({ ...settings, [slider]: stop })]);
    const now = frameFor(actions.length ? start : settings); // Reset is the only action here.
    queueMicrotask(() => source.onframes([[id, null, now], ...ahead]));
  },
};
const host = { source: () => source, Plotly: window.Plotly, canPresent: false };
new Panel(document.querySelector("main"), host).state.restore({ settings: start, undos: [] });
