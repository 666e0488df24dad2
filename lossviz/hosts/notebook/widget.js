// The panel in a notebook, with its frames from the kernel.

import { element, load } from "../../web/dom.js";
import { Line } from "../../web/line.js";
import { Panel } from "../../web/panel.js";

const SILENCE = 3000;
const isSame = (a, b) => JSON.stringify(Object.entries(a).sort()) === JSON.stringify(Object.entries(b).sort());

function connect(model) {
  const waiting = new Map();
  model.on("msg:custom", ({ id, text }) => {
    waiting.get(id)?.(text);
    waiting.delete(id);
  });
  return new Line((message) => new Promise((resolve) => {
    const id = String(Math.random());
    waiting.set(id, resolve);
    model.send({ id, message });
  }));
}

async function loadPlotly(line) {
  if (window.Plotly) return window.Plotly;
  const script = new Blob([await line.ask({ kind: "plotly" })], { type: "text/javascript" });
  await load("script", { src: URL.createObjectURL(script) });
  return window.Plotly;
}

function render({ model, el }) {
  const [about, line] = [model.get("_about"), connect(model)];
  const root = element("div", "lv-notebook", el);
  // Or JupyterLab would take the focus, and the arrow keys, for the cell.
  root.dataset.lmSuppressShortcuts = true;
  for (const type of ["mousedown", "focusin"]) root.addEventListener(type, (event) => event.stopPropagation());
  const details = about.details?.map((each) => ({ ...each, open: false }));
  const panel = new Panel(root, { ...about, ...line.host(about), details, loadPlotly: () => loadPlotly(line) });
  const { state } = panel;
  const follow = () => state.restore({ settings: model.get("_texts"), undos: [] });
  model.on("change:_texts", () => isSame(model.get("_texts"), state.settings) || follow());
  state.addEventListener("settle", () => {
    model.set("_texts", state.settings);
    model.save_changes();
  });
  follow();
  const timer = setTimeout(() => panel.values || panel.live.drawNotice("Waiting for Python. If no cell is running, run this one again."), SILENCE);
  return () => {
    clearTimeout(timer);
    panel.remove();
  };
}

export default { render };
