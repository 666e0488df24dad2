// Finds each label a place beside its point or curve, clear of the ink and of other labels.

// Where a label may stand, as steps of half its own size from its point. Near ones come first.
const NEAR = [[0, -1], [0, 1], [1, 0], [-1, 0], [0, -1.5], [0, 1.5], [1, -1], [-1, -1], [1, 1], [-1, 1]];
const FURTHER = [[0, -2.5], [0, 2.5], [1.4, 0], [-1.4, 0], [0, -4], [0, 4], [0, -5.5], [0, 5.5]];
const AT_END = [[1, 0], [1, 0.5], [1, -0.5], [1, 1], [1, -1], [1, 1.6], [1, -1.6]];
const TRACED = new Set(["line", "arrows", "segments"]);
const ruler = document.createElement("canvas").getContext("2d");

const widths = new Map();
document.fonts.addEventListener("loadingdone", () => widths.clear());

export function textWidth(text, font) {
  const key = `${font} ${text}`;
  if (widths.has(key)) return widths.get(key);
  if (widths.size > 5000) widths.clear();
  if (ruler.setFont !== font) ruler.font = ruler.setFont = font;
  widths.set(key, ruler.measureText(text).width);
  return widths.get(key);
}

// Which cells of a coarse grid over the plot have something drawn in them.
class Ink {
  constructor({ width, height, em }) {
    this.cell = em / 3;
    [this.columns, this.rows] = [width, height].map((size) => Math.floor(Math.max(size, 0) / this.cell) + 1);
    this.cells = new Uint8Array(this.columns * this.rows);
  }

  dab(x, y) {
    const column = Math.floor(x / this.cell);
    const row = Math.floor(y / this.cell);
    if (column >= 0 && column < this.columns && row >= 0 && row < this.rows) this.cells[row * this.columns + column] = 1;
  }

  add({ kind, style }, points) {
    if (kind === "area" || kind === "squares") return;
    if (!TRACED.has(kind)) {
      const radius = this.cell * (kind === "halos" ? 1.8 : kind === "pins" || style.includes("big") ? 1.3 : 0.6);
      for (const [x, y] of points) {
        this.dab(x - radius, y);
        this.dab(x + radius, y);
        this.dab(x, y - radius);
        this.dab(x, y + radius);
      }
      return;
    }
    for (let i = 1; i < points.length; i += kind === "line" ? 1 : 2) {
      const [[x0, y0], [x1, y1]] = [points[i - 1], points[i]];
      const steps = Math.ceil(Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0), 1) / this.cell);
      for (let k = 0; k <= steps; k++) this.dab(x0 + ((x1 - x0) * k) / steps, y0 + ((y1 - y0) * k) / steps);
    }
  }

  under({ left, top, right, bottom }) {
    let total = 0;
    for (let row = Math.floor(top / this.cell); row < bottom / this.cell; row++) {
      for (let column = Math.floor(left / this.cell); column < right / this.cell; column++) {
        total += this.cells[row * this.columns + column] ?? 0;
      }
    }
    return total;
  }
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

function* spots({ mark, pixels }, width, height, box) {
  const within = (value, size, room) => Math.min(Math.max(value - size / 2, 0), room - size);
  for (const offsets of [mark.style.includes("at-end") ? AT_END : NEAR, FURTHER]) {
    for (const [x, y] of pixels) {
      for (const [across, down] of offsets) {
        const left = within(x + across * (width / 2 + 0.55 * box.em), width, box.width);
        const top = within(y + down * (height / 2 + 0.4 * box.em), height, box.height);
        yield { left, top, right: left + width, bottom: top + height };
      }
    }
  }
}

// Each of `drawn` has a `mark` and its `pixels`. Gives each label's box, or null if it has no room.
export function placeLabels(drawn, box) {
  const labels = drawn.filter(({ mark }) => mark.kind === "text");
  if (!labels.length) return [];
  const ink = new Ink(box);
  for (const { mark, pixels } of drawn) if (mark.kind !== "text") ink.add(mark, pixels);
  const taken = [];
  return labels.map((node) => {
    const width = textWidth(node.mark.text, box.font) + 0.3 * box.em;
    let [best, least] = [null, Infinity];
    for (const spot of width < box.width ? spots(node, width, 1.1 * box.em, box) : []) {
      const covered = taken.some((other) => overlap(spot, other)) ? Infinity : ink.under(spot);
      if (covered < least) [best, least] = [spot, covered];
      if (!least) break;
    }
    if (least > 0 && node.mark.style.includes("optional")) best = null;
    if (best) taken.push(best);
    return [node, best];
  });
}
