// Saves the main plot as it stands on screen, as SVG or PNG.

import { element, saveFile } from "./dom.js";

const PAINT = [
  "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray",
  "stroke-linecap", "stroke-linejoin", "opacity", "paint-order", "text-anchor", "font-size",
  "font-weight", "font-family",
];

export async function savePicture(view, kind) {
  const svg = picture(view);
  saveFile(kind === "png" ? await raster(svg) : svg, `lossviz.${kind}`);
}

// A copy that needs no style sheet.
function standalone(original, parent, box) {
  const copy = parent.appendChild(original.cloneNode(true));
  const copies = copy.querySelectorAll("path, text");
  original.querySelectorAll("path, text").forEach((node, i) => {
    const style = getComputedStyle(node);
    for (const name of PAINT) copies[i].style.setProperty(name, style.getPropertyValue(name));
  });
  copy.removeAttribute("style");
  for (const [name, value] of Object.entries(box)) copy.setAttribute(name, value);
}

function picture(view) {
  const { plot, size } = view.main;
  const origin = plot.getBoundingClientRect();
  const cards = [...view.cards.children].filter((card) => card.querySelector("svg"));
  const [column, row] = [11 * size.em, 1.6 * size.em];
  const across = Math.max(1, Math.floor(size.width / column));
  const svg = element("svg");
  svg.setAttribute("width", Math.ceil(size.width));
  svg.setAttribute("height", Math.ceil(size.height + row * (Math.ceil(cards.length / across) + 0.5)));
  svg.style.background = getComputedStyle(plot).getPropertyValue("--paper");
  for (const layer of plot.querySelectorAll(".lv-axes svg, .lv-marks")) {
    const { x, y, width, height } = layer.getBoundingClientRect();
    standalone(layer, svg, { x: x - origin.x, y: y - origin.y, width, height });
  }
  const { color, fontFamily } = getComputedStyle(plot);
  cards.forEach((card, i) => {
    const [x, y] = [size.em + column * (i % across), size.height + row * Math.floor(i / across)];
    standalone(card.querySelector("svg"), svg, { x, y, width: 36, height: row });
    const label = element("text", "", svg, card.parts[0].textContent);
    label.setAttribute("transform", `translate(${x + 42} ${y + 0.7 * row})`);
    Object.assign(label.style, { fill: color, fontFamily, fontSize: `${size.em}px` });
  });
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function raster(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = new OffscreenCanvas(3 * image.width, 3 * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
