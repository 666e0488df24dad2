// Saves a plot as it stands on screen. The SVG has only plain attributes, which any program draws.

import { element, setAttributes, saveFile } from "./dom.js";

const PAINT = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"];
const ENDS = ["stroke-linecap", "stroke-linejoin"];

export async function savePicture(figure, kind) {
  const svg = picture(figure, await figure.solid?.picture());
  saveFile(kind === "png" ? await raster(svg) : svg, `lossviz-${figure.root.dataset.figure}.${kind}`);
}

function add(tag, parent, attributes, text) {
  const node = element(tag, "", parent, text);
  setAttributes(node, attributes);
  return node;
}

function styleOf(node, names) {
  const style = getComputedStyle(node);
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name).replace(/px\b/g, "")]));
}

// Other programs lack the page's narrow font. Arial, a little smaller, takes the same room.
function typeOf(node) {
  const type = styleOf(node, ["text-anchor", "font-size", "font-weight"]);
  return { ...type, "font-size": 0.92 * type["font-size"], "font-family": "Arial, Helvetica, sans-serif" };
}

function picture({ root, head, plot, overlay, curves }, solid) {
  const origin = root.getBoundingClientRect();
  const size = { width: Math.ceil(origin.width), height: Math.ceil(origin.height) };
  const svg = add("svg", null, { ...size, viewBox: `0 0 ${size.width} ${size.height}` });
  add("rect", svg, { ...size, fill: getComputedStyle(root).getPropertyValue("--paper") });
  const { x, y, width, height } = overlay.previousSibling.getBoundingClientRect();
  add("rect", add("clipPath", svg, { id: "axes" }), { x: x - origin.x, y: y - origin.y, width, height });

  if (solid) {
    const { top, width, height } = plot.getBoundingClientRect();
    add("image", svg, { href: solid, y: top - origin.y, width, height });
  }
  for (const node of root.querySelectorAll("svg :is(path, text)")) {
    if (node.closest("defs, button") || getComputedStyle(node).visibility === "hidden") continue;
    const { a, b, c, d, e, f } = node.getScreenCTM();
    const parent = curves.contains(node) ? add("g", svg, { "clip-path": "url(#axes)" }) : svg;
    const placed = { transform: `matrix(${[a, b, c, d, e - origin.x, f - origin.y]})` };
    if (node.tagName === "text") addText(parent, node, placed);
    else add("path", parent, { ...placed, ...styleOf(node, [...PAINT, ...ENDS]), d: node.getAttribute("d") ?? "" });
  }
  addHeading(svg, head, origin);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

// Its halo is a copy underneath, since not every program knows paint-order.
function addText(parent, node, placed) {
  const at = { x: node.getAttribute("x") ?? 0, y: node.getAttribute("y") ?? 0 };
  const look = { ...placed, ...at, ...styleOf(node, [...PAINT, ...ENDS]), ...typeOf(node) };
  if (look.stroke !== "none") add("text", parent, { ...look, fill: "none" }, node.textContent);
  add("text", parent, { ...look, stroke: "none" }, node.textContent);
}

function addHeading(svg, head, origin) {
  const texts = document.createTreeWalker(head, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const range = new Range();
    range.selectNode(text);
    const [{ x, y, height }] = range.getClientRects();
    const [{ color }, type] = [getComputedStyle(text.parentElement), typeOf(text.parentElement)];
    add("text", svg, { ...type, fill: color, x: x - origin.x, y: y - origin.y + 0.75 * height }, text.data);
  }
}

async function raster(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = Object.assign(element("canvas"), { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
