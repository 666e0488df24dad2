// The menu of lessons, in groups.

import { closeOnEscape, element } from "../../web/dom.js";

/** Any other click on a link is left to the browser, which opens a tab. @param {MouseEvent} event */
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);

export function followInPlace(link, href, go) {
  link.href = href;
  link.onclick = (event) => {
    if (!isPlainClick(event)) return;
    event.preventDefault();
    go(href);
  };
}

/**
 * @param {HTMLElement} nav
 * @param {{group: string, title: string, href: string}[]} pages
 * @param {(href: string) => void} go
 * @returns {(current: object) => void} Marks the page on show.
 */
export function drawMenu(nav, pages, go) {
  const groups = new Map();
  const links = pages.map(({ group, title, href }) => {
    if (group && !groups.has(group)) {
      const box = element("details", "", nav);
      element("summary", "", box, group);
      closeOnEscape(box);
      groups.set(group, element("div", "", box));
    }
    const link = element("a", "", groups.get(group) ?? nav, title);
    followInPlace(link, href, go);
    return link;
  });
  addEventListener("click", ({ target }) => {
    for (const box of nav.querySelectorAll("details")) if (target !== box.firstChild) box.open = false;
  });
  return (current) => links.forEach((link, i) => (link.ariaCurrent = pages[i] === current ? "page" : null));
}
