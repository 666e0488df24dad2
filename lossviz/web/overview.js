// A page that overview.py has written, with its links and her progress.

import { element } from "./dom.js";
import { clearProgress, readProgress } from "./progress.js";

/** @typedef {(link: HTMLAnchorElement, address: string) => void} LinkTo Makes a link lead to a page. */

/** @type {(parent: Element, html: string, linkTo: LinkTo) => HTMLElement} */
export function drawOverview(parent, html, linkTo) {
  /** @type {HTMLElement} */
  const root = element("div", "lv lv-overview", parent);
  root.innerHTML = html;
  for (const link of root.querySelectorAll("a")) linkTo(link, link.dataset.address ?? "");
  root.querySelector("button")?.addEventListener("click", () => {
    clearProgress();
    drawProgress(root);
  });
  drawProgress(root);
  addEventListener("pageshow", () => drawProgress(root)); // Back may bring this page out of a cache.
  return root;
}

/** @param {HTMLElement} root */
function drawProgress(root) {
  const progress = readProgress();
  for (const card of root.querySelectorAll("li")) {
    const { topic = "", steps } = card.dataset;
    const done = progress[topic]?.length ?? 0;
    const text = done >= Number(steps) ? "✓ Done" : `${done} of ${steps} steps done`;
    card.querySelector("b")?.replaceChildren(done ? text : "");
  }
}
