// One plot, large, as a Plotly chart to zoom, pan and point at. chart.py makes it.

import { button, element } from "./dom.js";

/** @import { Panel } from "./panel.js" */

const CONFIG = {
  responsive: true,
  scrollZoom: true,
  displayModeBar: true,
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d"],
  toImageButtonOptions: { filename: "lossviz", scale: 3 },
};

/** @type {(panel: Panel, scene: string, plot: string) => Promise<void>} */
export async function enlarge({ root, host, state }, scene, plot) {
  /** @type {HTMLDialogElement} */
  const dialog = element("dialog", "lv-enlarged", root);
  dialog.setAttribute("aria-label", "The plot, enlarged");
  button(dialog, "Close", () => dialog.close());
  const chart = element("div", "", dialog, "Loading…");
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
  try {
    const [Plotly, file] = await Promise.all([
      host.loadPlotly(),
      host.download(`${scene}.${plot}.chart`, state.request),
    ]);
    const { data, layout } = JSON.parse(await file.text());
    if (!dialog.open) return;
    chart.replaceChildren();
    dialog.addEventListener("close", () => Plotly.purge(chart));
    await Plotly.newPlot(chart, data, layout, CONFIG);
  } catch (error) {
    chart.textContent = error instanceof Error ? error.message : "The chart could not be loaded.";
  }
}
