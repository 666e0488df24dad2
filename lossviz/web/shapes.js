// The SVG path of each kind of mark, from its points in pixels.

import { element } from "./dom.js";

const eachPoint = (shape) => (points, box) => points.map((point) => shape(point, box)).join("");
const eachPair = (shape) => (points, box) =>
  points.map((point, i) => (i % 2 ? shape(points[i - 1], point, box) : "")).join("");
const joined = (points) => points.map(([x, y], i) => `${i ? "L" : "M"}${x} ${y}`).join("");

function arrowhead([x, y], angle, size) {
  const corner = (turn) => [x - size * Math.cos(angle + turn), y - size * Math.sin(angle + turn)];
  return `M${corner(0.55)}L${x},${y}L${corner(-0.55)}`;
}

export const SHAPES = {
  line: joined,
  area: (points) => (points.length ? `${joined(points)}Z` : ""),
  rings: (points, _, { breaks }) => breaks.map((start, i) => `${joined(points.slice(start, breaks[i + 1]))}Z`).join(""),
  dots: eachPoint(([x, y]) => `M${x} ${y}h0.01`), // Some programs draw nothing of length 0.
  crosses: eachPoint(([x, y], { em }) => {
    const arm = Math.round(em / 4);
    return `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
  }),
  halos: eachPoint(([x, y], { em }) => {
    const r = em * 0.6;
    return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  }),
  pins: eachPoint(([x, y], { width, height, em }) => {
    const quarterTurns = x <= 0 ? 2 : x > width - 0.1 ? 0 : y < height / 2 ? 3 : 1;
    return `${arrowhead([x, y], (quarterTurns * Math.PI) / 2, em * 0.7)}Z`;
  }),
  segments: eachPair((from, to) => `M${from}L${to}`),
  squares: eachPair(([x, from], [, to], { width }) => {
    const side = Math.abs(to - from) * (x > width / 2 ? -1 : 1);
    return `M${x} ${from}V${to}h${side}V${from}Z`;
  }),
  arrows: eachPair((from, to, { em }) => {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const size = Math.min(em / 2, Math.hypot(dx, dy));
    return size ? `M${from}L${to}${arrowhead(to, Math.atan2(dy, dx), size)}` : "";
  }),
};

export function swatch(parent, kind, style) {
  const svg = element("svg", "lv-swatch", parent);
  svg.setAttribute("viewBox", "0 0 36 20");
  svg.setAttribute("aria-hidden", "true");
  const points = { line: [[0, 10], [36, 10]], area: [[0, 2], [36, 2], [36, 18], [0, 18]] };
  const path = element("path", `${kind} ${style}`, svg);
  path.setAttribute("d", SHAPES[kind](points[kind] ?? [[24, 10]], { em: 16 }));
}
