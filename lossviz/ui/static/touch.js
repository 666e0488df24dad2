// Pointing at observations, and moving, adding and removing them, by mouse, touch or keyboard.
// The result is two settings, `focus` and `edits`; points.py says what they mean.

import { RESOLUTION, element } from "./draw.js";

const NOBODY = -9;
const HELP = "Drag a point, or double-click to add one.";
const KEYS = "Page Up and Page Down choose a point; arrows move it; Enter adds; Delete removes.";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Touch {
  constructor(panel) {
    this.panel = panel;
    this.history = [];
    this.chosen = NOBODY;
    this.fit = panel.view.figures.get("fit");
    for (const figure of panel.view.figures.values()) {
      figure.plot.onpointermove = (event) => this.point(figure, event);
      figure.plot.onpointerleave = () => this.dragging || panel.set("focus", this.chosen);
    }
    const plot = this.fit.plot;
    plot.tabIndex = 0;
    plot.setAttribute("role", "application");
    plot.setAttribute("aria-description", KEYS);
    plot.onpointerdown = (event) => this.grab(event);
    plot.onpointerup = plot.onpointercancel = () => this.drop();
    plot.ondblclick = (event) => this.chosen === NOBODY && this.add(this.place(this.fit, event));
    plot.onkeydown = (event) => this.press(event);
    plot.onfocus = () => (this.help.textContent = plot.matches(":focus-visible") ? KEYS : HELP);
    // A finger on a point drags it; anywhere else it scrolls the page.
    plot.addEventListener("touchstart", (event) => this.dragging && event.preventDefault(), { passive: false });

    const tools = element("div", "lv-touch", panel.view.bar);
    element("button", "", tools, "Add point").onclick = () => this.add([0.5, 0.5]);
    element("button", "", tools, "Remove point").onclick = () => this.remove();
    element("button", "", tools, "Undo").onclick = () => this.undo();
    this.help = element("span", "", tools, HELP);
  }

  // Places run from 0 to 1 along each axis.
  place({ overlay }, { clientX, clientY }) {
    const { left, bottom, width, height } = overlay.getBoundingClientRect();
    return [(clientX - left) / width, (bottom - clientY) / height];
  }

  points(figure) {
    return figure.handles.flatMap(({ ids, xs, ys }) =>
      ids.map((id, i) => ({ id, x: xs[i] / RESOLUTION, y: ys[i] / RESOLUTION })));
  }

  nearest(figure, event) {
    const [x, y] = this.place(figure, event);
    let [best, reach] = [NOBODY, event.pointerType === "touch" ? 26 : 14];
    for (const point of this.points(figure)) {
      const away = Math.hypot((point.x - x) * figure.box.width, (point.y - y) * figure.box.height);
      if (away < reach) [best, reach] = [point.id, away];
      if (point.id < 0 && away < 14) return point.id; // A line's handle wins over the data.
    }
    return best;
  }

  point(figure, event) {
    if (this.dragging) {
      const { from, moved } = this.dragging;
      if (!moved && Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) < 3) return;
      if (!moved) this.remember();
      this.dragging.moved = true;
      return this.edit(this.chosen, this.place(figure, event));
    }
    if (event.buttons) return;
    const id = this.nearest(figure, event);
    figure.plot.style.cursor = id !== NOBODY && figure === this.fit ? "grab" : "";
    this.panel.set("focus", id === NOBODY ? this.chosen : id);
  }

  grab(event) {
    if (event.button) return;
    this.choose(this.nearest(this.fit, event));
    if (this.chosen === NOBODY) return;
    this.dragging = { from: event, moved: false };
    this.fit.plot.setPointerCapture(event.pointerId);
  }

  drop() {
    if (this.dragging?.moved) this.panel.commit("edits");
    this.dragging = null;
  }

  press(event) {
    const turn = { PageDown: 1, "]": 1, PageUp: -1, "[": -1 }[event.key];
    if (turn || (event.key in ARROWS && this.chosen === NOBODY)) {
      const ids = this.points(this.fit).sort((a, b) => a.x - b.x).map(({ id }) => id);
      const next = this.chosen === NOBODY ? 0 : ids.indexOf(this.chosen) + turn;
      this.choose(ids.at(next % ids.length));
    } else if (event.key in ARROWS) this.nudge(ARROWS[event.key], event.shiftKey ? 0.1 : 0.01);
    else if (event.key === "Enter") this.add([0.5, 0.5]);
    else if (event.key === "Delete" || event.key === "Backspace") this.remove();
    else if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.undo();
    else if (event.key === "Escape") this.choose(NOBODY);
    else return;
    event.preventDefault();
  }

  nudge(direction, stride) {
    const point = this.points(this.fit).find(({ id }) => id === this.chosen);
    const edited = this.edits().get(this.chosen) ?? [];
    const place = ["x", "y"].map((axis, i) => {
      const [low, high] = this.panel.view.frame.editing[axis];
      // The edit is ahead of the picture while a frame is on its way.
      const now = edited[i] ? (edited[i] - low) / (high - low) : point?.[axis];
      return direction[i] && now !== undefined ? now + direction[i] * stride : null;
    });
    this.change(() => this.edit(this.chosen, place));
  }

  add(place) {
    const id = Math.max(this.panel.view.frame.editing.nextId, ...[...this.edits().keys()].map((n) => n + 1));
    this.change(() => this.edit(id, place));
    this.choose(id);
    this.fit.plot.focus({ preventScroll: true });
  }

  remove() {
    if (this.chosen < 0) return (this.help.textContent = "Choose a point first: click or tap it.");
    this.change(() => this.edit(this.chosen, []));
    this.choose(NOBODY);
  }

  undo() {
    // With no history, as after opening a link, take back the link's own edits one by one.
    const earlier = this.history.pop() ?? this.panel.get("edits").split("~").slice(0, -1).join("~");
    this.panel.set("edits", earlier);
    this.choose(NOBODY);
    this.panel.commit("edits");
  }

  choose(id) {
    this.panel.set("focus", (this.chosen = id));
  }

  remember() {
    this.history.push(this.panel.get("edits"));
  }

  change(action) {
    this.remember();
    action();
    this.panel.commit("edits");
  }

  edits() {
    const entries = this.panel.get("edits").split("~").filter(Boolean).map((entry) => entry.split("_"));
    return new Map(entries.map(([id, ...place]) => [Number(id), place]));
  }

  // An empty place removes the point, and a null coordinate stays as it is.
  edit(id, place) {
    const { editing } = this.panel.view.frame;
    const edits = this.edits();
    if (!edits.has(id) && edits.size >= editing.most) {
      return (this.help.textContent = `At most ${editing.most} points can be edited.`);
    }
    edits.set(id, place.map((share, i) => {
      if (share === null) return edits.get(id)?.[i] ?? "";
      const [low, high] = editing["xy"[i]];
      const value = low + Math.min(Math.max(share, 0), 1) * (high - low);
      const digits = 4 + Math.ceil(Math.log10(Math.max(-low, high) / (high - low)));
      return String(Number(value.toPrecision(Math.min(digits, 17)))).replace("+", "");
    }));
    this.panel.set("edits", [...edits].map((entry) => entry.flat().join("_")).join("~"));
  }

  // A link or a reset has replaced the edits.
  abandon() {
    this.history = [];
    this.dragging = null;
    this.panel.local.focus = String((this.chosen = NOBODY));
  }
}
