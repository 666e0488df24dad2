// The static site. Pages change in place, so that Python loads only once.

import { Address } from "../../web/address.js";
import { element, load, setText } from "../../web/dom.js";
import { drawOverview } from "../../web/overview.js";
import { Panel } from "../../web/panel.js";
import { Presenter } from "../../web/presenting.js";
import { asset, scriptAt, unpacked } from "./files.js";
import { drawMenu, followInPlace, isPlainClick } from "./menu.js";
import { Python } from "./python.js";
import { keepUnreadFile } from "./unread.js";
import { Views, connectWithViews, showNearestMeanwhile } from "./views.js";
import { drawWords } from "./words.js";

const HOME = new URL("..", asset("."));
const ENDING = location.pathname.endsWith("index.html") ? "index.html" : ""; // Some hosts need it.
const IS_FRAMED = parent !== window;
const main = document.querySelector("main");
const python = new Python();
const viewsByScene = new Map();
let site; // As build.py writes it.
let markInMenu;
let shown;
let plotly;

/** boot.js finds the cause, and tells the visitor. @param {Error} error */
const report = (error) => dispatchEvent(new CustomEvent("loadfailure", { detail: error.message }));
const readJson = async (name) => (await unpacked(name)).json();

function loadPlotly() {
  plotly ??= scriptAt("plotly.bin").then((src) => load("script", { src })).then(() => window.Plotly);
  plotly.catch(report);
  return plotly;
}

function pageInAddress() {
  const path = location.pathname.slice(HOME.pathname.length).replace(/\/?(index(\.html)?)?$/, "");
  return site.pages.find((page) => page.path === path);
}

/** @param {string} scene */
function viewsOf(scene) {
  if (!viewsByScene.has(scene)) {
    const page = site.pages.find((each) => each.scene === scene);
    viewsByScene.set(scene, new Views(page?.opening ?? ""));
    viewsByScene.get(scene).add(page?.views ?? []);
  }
  return viewsByScene.get(scene);
}

// Without these frames the slider only has to wait for Python, so a failure needs no word.
function loadMainSlider(page) {
  if (!page.views) return;
  page.slider ??= readJson(`${page.scene}.bin`).then((views) => viewsOf(page.scene).add(views), () => {});
  return page.slider;
}

function openPage() {
  const page = pageInAddress();
  shown?.abort();
  shown = Object.assign(new AbortController(), { pathname: location.pathname });
  markInMenu(page);
  loadMainSlider(page);
  drawPage(page, shown.signal);
}

/** @param {string} href */
function go(href) {
  history[IS_FRAMED ? "replaceState" : "pushState"](null, "", href);
  scrollTo(0, 0);
  openPage();
  main.querySelector("h1").focus({ preventScroll: true });
}

function linkTo(link, address) {
  const [path, query] = address.split("?");
  followInPlace(link, site.pages.find((page) => page.path === path).href + (query ? `?${query}` : ""), go);
}

function drawPage(page, signal) {
  document.title = page.title;
  main.replaceChildren();
  const heading = element("header", "heading", main);
  element("h1", "", heading, page.heading ?? page.title).tabIndex = -1;
  element("p", "", heading, page.lede);
  if (!page.path) linkTo(element("a", "", heading, site.phrases.start), "start");
  const holder = element("div", "", main);
  if (page.views) drawLesson(page, holder, signal);
  else readJson(`${page.scene}.bin`).then((html) => drawOverview(holder, html, linkTo), report);
}

function drawLesson(page, holder, signal) {
  const words = element("div", "words", main);
  const hostFor = (scene) => ({
    ...python.channel.host({ ...site, scene }),
    connect: (name) => connectWithViews(python, name, viewsOf(name)),
    scene,
    loadPlotly,
    hasLectures: true,
    linkTo,
    onward: site.onward,
    words: () => [words],
  });
  const panel = new Panel(holder, { ...hostFor(page.scene), details: page.details, downloads: page.downloads });
  showNearestMeanwhile(panel, python, viewsOf(page.scene));
  const address = new Address(panel.state, page.scene, IS_FRAMED);
  keepUnreadFile(panel, python.ready, signal);
  new Presenter(panel, { ...page, hostFor, programme: async () => site.programme }, signal);
  addWords(words, page, panel);
  keepNoticesOnTop(holder, signal);
  signal.addEventListener("abort", () => [address, panel].forEach((each) => each.remove()));
}

function addWords(root, page, { state, screen }) {
  const showWorkings = drawWords(root, page, site.phrases, (event, link) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    state.replace("preset", link);
    screen.scrollIntoView();
  });
  const askPython = () => python.channel.ask({ kind: "workings", scene: page.scene, settings: state.settings }).catch(() => null);
  state.addEventListener("settle", ({ detail }) => showWorkings(detail.workings ?? askPython()).catch(report));
}

/**
 * A presented panel covers the page, so what is said about loading moves into it.
 * @param {HTMLElement} holder Of the page's panels.
 * @param {AbortSignal} signal
 */
function keepNoticesOnTop(holder, signal) {
  const notices = document.getElementById("notices");
  const move = () => {
    const top = [...holder.querySelectorAll(":modal")].at(-1) ?? document.body;
    if (notices.parentNode !== top) top.append(notices);
  };
  const opening = new MutationObserver(move);
  const leaving = new MutationObserver(move);
  opening.observe(holder, { subtree: true, attributeFilter: ["open"] });
  leaving.observe(holder, { childList: true });
  move();
  signal.addEventListener("abort", () => {
    opening.disconnect();
    leaving.disconnect();
    document.body.append(notices);
  });
}

async function start() {
  const loading = document.getElementById("loading");
  setText(loading, "Loading Python…");
  document.documentElement.classList.toggle("embedded", new URLSearchParams(location.search).get("embed") === "true");
  element("a", "", document.querySelector("footer"), "Licences").href = new URL("LICENCES.txt", HOME);
  site = await readJson("lessons.bin");
  for (const page of site.pages) page.href = HOME + (page.path && `${page.path}/`) + ENDING;
  markInMenu = drawMenu(document.querySelector("nav"), site.pages, go);
  // The first picture's files are all here or on their way, so Python's may follow.
  await Promise.all([python.start(), openFirstPage()]);
  loading.replaceChildren();
  navigator.serviceWorker?.register(new URL("offline.js", HOME)).catch(() => {}); // It needs HTTPS.
}

async function openFirstPage() {
  await loadMainSlider(pageInAddress());
  openPage();
  addEventListener("popstate", () => location.pathname === shown.pathname || openPage());
}

start().catch((error) => {
  setText(document.getElementById("loading"), "Not fully loaded");
  report(error);
});
