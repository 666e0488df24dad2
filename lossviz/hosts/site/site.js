// The static site. Pages change in place, so that Python loads only once.

import { Address } from "../../web/address.js";
import { element, load, setText } from "../../web/dom.js";
import { Panel } from "../../web/panel.js";
import { addLecture } from "../../web/presenting.js";
import { asset, scriptAt, unpacked } from "./files.js";
import { Python, framesAtHand, withFramesAtHand } from "./python.js";
import { drawWords } from "./words.js";

const shared = JSON.parse(document.getElementById("shared").textContent);
const [main, loading] = [document.querySelector("main"), document.getElementById("loading")];
const HOME = new URL("..", asset(".")).pathname;
const ENDING = location.pathname.endsWith("index.html") ? "index.html" : ""; // Some hosts need it.
const python = new Python();
let [shown, plotly] = [];

const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);
const loadPlotly = () => (plotly ??= scriptAt("plotly.bin").then((src) => load("script", { src })).then(() => window.Plotly));

function drawMenu(nav) {
  const groups = new Map();
  for (const entry of shared.menu) {
    if (!groups.has(entry.group)) {
      const box = element("details", "", nav);
      element("summary", "", box, entry.group);
      groups.set(entry.group, element("div", "", box));
    }
    entry.link = element("a", "", groups.get(entry.group), entry.label);
    entry.link.href = HOME + (entry.path && `${entry.path}/`) + ENDING;
    entry.link.onclick = (event) => {
      if (!isPlainClick(event)) return;
      event.preventDefault();
      history.pushState(null, "", entry.link.href);
      scrollTo(0, 0);
      openPage(true);
    };
  }
  addEventListener("click", ({ target }) => {
    for (const box of nav.children) if (target !== box.firstChild) box.open = false;
  });
}

async function openPage(isAfresh) {
  const path = location.pathname.slice(HOME.length).replace(/\/?(index\.html)?$/, "");
  const entry = shared.menu.find((each) => each.path === path);
  if (entry === shown?.entry && !isAfresh) return;
  shown?.abort();
  const visit = (shown = Object.assign(new AbortController(), { entry }));
  for (const each of shared.menu) each.link.ariaCurrent = each === entry ? "page" : null;
  try {
    const page = await (await unpacked(`${entry.scene}.bin`)).json();
    if (!visit.signal.aborted) drawPage(page, visit.signal);
  } catch (error) {
    setText(main.appendChild(element("p")), `This page could not be loaded: ${error.message}`);
  }
}

function drawPage(page, signal) {
  document.title = page.title;
  main.replaceChildren();
  const heading = element("header", "heading", main);
  element("h1", "", heading, page.title);
  element("p", "", heading, page.lede);
  const frames = framesAtHand(page);
  const hostFor = (scene) => ({
    ...python.line.host({ ...shared, scene }),
    source: (name) => withFramesAtHand(python.line.source(name), name === page.scene ? frames : new Map()),
    scene,
    loadPlotly,
    words: () => [words],
  });
  const panel = new Panel(element("div", "", main), { ...hostFor(page.scene), details: page.details, downloads: page.downloads });
  const words = element("div", "words", main);
  const address = new Address(panel.state, page.scene);
  addLecture(panel, { ...page, steps: shared.steps }, hostFor, signal);
  const follow = drawWords(words, page, shared.phrases, (event, link) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    panel.state.replace("preset", link);
    panel.screen.scrollIntoView();
  });
  panel.state.addEventListener("settle", () => {
    python.line.ask({ kind: "workings", scene: page.scene, settings: panel.state.settings }).then(follow, () => {});
  }, { signal });
  signal.addEventListener("abort", () => [address, panel].forEach((each) => each.remove()));
  // After the first picture, so that nothing competes with it.
  requestAnimationFrame(() => setTimeout(() => {
    python.start();
    follow(page.workings);
  }));
}

document.documentElement.classList.toggle("embedded", new URLSearchParams(location.search).get("embed") === "true");
document.querySelector("footer a").href = `${HOME}LICENCES.txt`;
drawMenu(document.querySelector("nav"));
addEventListener("popstate", () => openPage(false));
setText(loading, "Loading Python…");
python.ready.then(() => {
  loading.replaceChildren();
  navigator.serviceWorker?.register(`${HOME}offline.js`).catch(() => {}); // It needs HTTPS.
}, (error) => setText(loading, `Python could not start (${error.message}). Reload to try again.`));
openPage(true);
