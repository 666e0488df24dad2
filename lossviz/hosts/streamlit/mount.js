// The panel as a Streamlit component, with its frames from the app's own socket.

import { Address } from "../../web/address.js";
import { drawOverview } from "../../web/overview.js";
import { Panel } from "../../web/panel.js";
import { Presenter } from "../../web/presenting.js";
import { Leader } from "./classroom/leader.js";
import { Socket } from "./socket.js";

const mounted = new WeakMap();

async function request(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (!response) throw new Error("The server cannot be reached. Nothing has changed.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const post = (url, body) => request(url, { method: "POST", body });

// Gives the lectures, as the same object for as long as they are the same.
function watcher(base) {
  let [known, programme] = [];
  return async () => {
    const text = await (await request(`${base}lectures`)).text();
    if (text !== known) [known, programme] = [text, JSON.parse(text)];
    return programme;
  };
}

const linker = (base) => (link, address) => (link.href = new URL(`../${address}`, base));

function host(base, data, loadPlotly) {
  return {
    ...data,
    loadPlotly,
    hasLectures: true,
    linkTo: linker(base),
    words: () => document.querySelectorAll(".st-key-words"),
    connect: (scene) => new Socket(`${base}frames/${scene}`),
    download: async (name, wanted) =>
      (await post(`${base}download/${data.scene}/${name}`, JSON.stringify(wanted))).blob(),
    async upload(file, replaces) {
      if (file?.size > data.maxBytes) throw new Error(`${file.name}: ${data.tooLarge}`);
      const body = new Blob([JSON.stringify({ name: file?.name, replaces }), "\n", file ?? ""]);
      return (await post(`${base}upload`, body)).text();
    },
  };
}

function start(component, base, loadPlotly) {
  const { data, parentElement } = component;
  const panel = new Panel(parentElement, host(base, data, loadPlotly));
  const entry = { panel, component, address: new Address(panel.state, data.scene), gone: new AbortController() };
  const { signal } = entry.gone;
  const stepHost = (scene) => host(base, { ...data, scene, details: [], downloads: [] }, loadPlotly);
  new Presenter(panel, { ...data, hostFor: stepHost, programme: watcher(base), leader: new Leader(base) }, signal);

  // Streamlit's words follow the settings, once these have been still for a moment.
  const report = () => entry.component.setStateValue("report", { settings: panel.state.settings });
  panel.state.addEventListener("settle", () => {
    clearTimeout(entry.timer);
    entry.timer = setTimeout(report, 150);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.('.st-key-words a[href^="?"]');
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    panel.state.replace("preset", link.search.slice(1));
    panel.screen.scrollIntoView();
  }, { signal });
  return entry;
}

// Streamlit calls this again for every page run.
export default function mount(component, base, loadPlotly) {
  const parent = component.parentElement;
  if (component.data.html) {
    if (!parent.querySelector(".lv-overview")) drawOverview(parent, component.data.html, linker(base));
    return undefined;
  }
  if (!mounted.has(parent)) mounted.set(parent, start(component, base, loadPlotly));
  const entry = Object.assign(mounted.get(parent), { component });
  entry.address.check();
  // It also cleans up after a call that a later run has overtaken, with the panel still there.
  return () => setTimeout(() => {
    if (parent.isConnected || !mounted.delete(parent)) return;
    clearTimeout(entry.timer);
    entry.gone.abort();
    entry.address.remove();
    entry.panel.remove();
  });
}
