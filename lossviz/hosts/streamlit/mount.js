// The panel as a Streamlit component, with its frames from the app's own socket.

import { Address } from "../../web/address.js";
import { Panel } from "../../web/panel.js";
import { SocketSource } from "./socket.js";

const mounted = new WeakMap();

async function post(url, body) {
  const response = await fetch(url, { method: "POST", body }).catch(() => null);
  if (!response) throw new Error("The server cannot be reached. Nothing has changed.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function host(base, data, Plotly) {
  return {
    ...data,
    Plotly,
    source: (scene) => new SocketSource(`${base}frames/${scene}`),
    download: async (name, request) =>
      (await post(`${base}download/${data.scene}/${name}`, JSON.stringify(request))).blob(),
    async upload(file, replaces) {
      if (file?.size > data.maxBytes) throw new Error(`${file.name}: ${data.tooLarge}`);
      const body = new Blob([JSON.stringify({ name: file?.name, replaces }), "\n", file ?? ""]);
      return (await post(`${base}upload`, body)).text();
    },
  };
}

function start(component, base, Plotly) {
  const panel = new Panel(component.parentElement, host(base, component.data, Plotly));
  const entry = { panel, address: new Address(panel.state, component.data.scene), component };
  // Streamlit's words follow the settings, once these have been still for a moment.
  panel.state.addEventListener("settle", () => {
    clearTimeout(entry.timer);
    entry.timer = setTimeout(() => entry.component.setStateValue("settings", panel.state.settings), 150);
  });
  entry.onclick = (event) => {
    const link = event.target.closest?.("a.lv-show-me");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    panel.state.replace("preset", link.search.slice(1));
    panel.screen.scrollIntoView({ block: innerWidth > 700 ? "end" : "start" });
  };
  document.addEventListener("click", entry.onclick);
  return entry;
}

// Streamlit calls this again for every page run.
export function mount(component, base, Plotly) {
  const parent = component.parentElement;
  if (!mounted.has(parent)) mounted.set(parent, start(component, base, Plotly));
  const entry = Object.assign(mounted.get(parent), { component });
  entry.address.check();
  // It also cleans up after a call that a later run has overtaken, with the panel still there.
  return () => setTimeout(() => {
    if (parent.isConnected || !mounted.delete(parent)) return;
    clearTimeout(entry.timer);
    document.removeEventListener("click", entry.onclick);
    entry.address.remove();
    entry.panel.remove();
  });
}
