// Draws a plot's grid, tick labels and titles, and gives the box that is left for its marks.

import { element } from "./dom.js";
import { textWidth } from "./labels.js";

export function drawAxes(svg, { x, y }, { width, height, em }) {
  const font = `600 ${em}px ${getComputedStyle(svg).fontFamily}`;
  const widest = ({ ticks }) => Math.max(0, ...ticks.map(([, label]) => textWidth(label, font)));
  const labels = y.ticks.length ? Math.max(3 * em, widest(y) + 0.6 * em) : 1.2 * em;
  const [left, top] = [labels + (y.title ? 1.2 * em : 0), 0.6 * em].map(Math.round);
  const below = em * (x.title ? 2.9 : x.ticks.length ? 1.6 : 0.3);
  const box = { left, top, width: Math.round(width - left - 1.2 * em), height: Math.round(height - top - below), em, font };
  const [right, bottom] = [left + box.width, top + box.height];

  svg.replaceChildren();
  const line = (label, d) => element("path", label === "0" ? "lv-zero" : "", svg).setAttribute("d", d);
  const text = (words, place, className = "") => {
    const node = element("text", className, svg, words);
    node.setAttribute("transform", place);
    return node;
  };
  for (const [share, label] of thinned(x.ticks, (widest(x) + em) / box.width)) {
    const at = Math.round(left + share * box.width);
    const half = textWidth(label, font) / 2;
    line(label, `M${at + 0.5} ${top}V${bottom}`);
    if (at - half > 0 && at + half < width) text(label, `translate(${at} ${bottom + 1.2 * em})`);
  }
  for (const [share, label] of thinned(y.ticks, (1.5 * em) / box.height)) {
    const at = Math.round(bottom - share * box.height);
    line(label, `M${left} ${at + 0.5}H${right}`);
    text(label, `translate(${left - 0.35 * em} ${at + 0.33 * em})`, "lv-y-tick");
  }
  const title = (words, place, room, className) => {
    if (words) text(words, place, className).style.fontSize = `${Math.min(em, (em * room) / textWidth(words, font))}px`;
  };
  title(x.title, `translate(${left + box.width / 2} ${height - 0.4 * em})`, box.width + 2 * em, "lv-x-title");
  title(y.title, `translate(${em} ${top + box.height / 2}) rotate(-90)`, box.height + em, "lv-y-title");
  return box;
}

// Every second or third tick, if they are closer than `room`, a share of the axis. Zero stays.
function thinned(ticks, room) {
  const gaps = ticks.slice(1).map(([share], i) => share - ticks[i][0]);
  const stride = Math.max(Math.ceil(room / Math.min(...gaps)), 1);
  const zero = Math.max(ticks.findIndex(([, label]) => label === "0"), 0);
  return ticks.filter((_, i) => (i - zero) % stride === 0);
}
