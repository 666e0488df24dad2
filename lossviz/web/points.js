// Pointing at observations, and moving, adding and removing them, by mouse, touch or keyboard.
// Each becomes a gesture, in shares of its plot's axes; edits.py says what it does.

import { button, element, setText } from "./dom.js";
import { places } from "./figure.js";

const NO_POINT = -99; // As in edits.py.
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TURNS = { PageDown: 1, "]": 1, PageUp: -1, "[": -1 };
const HELP = {
  mouse: "Drag a point, or double-click to add one.",
  fixed: "Drag a point, or a ring.",
  touch: "Tap a point, and drag its ring to move it.",
  keys: "Page Up and Page Down choose a point; arrows move it; Enter adds; Delete removes.",
};

const pointsOf = (figure) =>
  figure.marks.filter(({ ids }) => ids.length).flatMap((mark) =>
    places(mark).map((place, i) => ({ id: mark.ids[i], figure, place })));

function placeOf({ overlay }, { clientX, clientY }) {
  const { left, bottom, width, height } = overlay.getBoundingClientRect();
  return [(clientX - left) / width, (bottom - clientY) / height];
}

function nearest(figure, event) {
  if (!figure.box) return undefined; // Plotly draws it, so it has no marks of ours.
  const [x, y] = figure.pixels(placeOf(figure, event));
  const reach = event.pointerType === "touch" ? 26 : 14;
  const near = pointsOf(figure).flatMap((point) => {
    const [pointX, pointY] = figure.pixels(point.place);
    const away = Math.hypot(pointX - x, pointY - y);
    return away < reach ? [{ ...point, rank: point.id < 0 ? away - reach : away }] : [];
  });
  return near.sort((a, b) => a.rank - b.rank)[0]; // A handle wins over the data.
}

const isUndo = ({ key, ctrlKey, metaKey }) => key === "z" && (ctrlKey || metaKey);

// These belong to the browser, or to the notebook around the panel. Some keyboards need Alt for [ and ].
function isShortcut(event) {
  const { key, altKey, ctrlKey, metaKey, shiftKey } = event;
  if (isUndo(event) || ("[]".includes(key) && altKey)) return false;
  return altKey || ctrlKey || metaKey || (shiftKey && !(key in ARROWS));
}

const isWithin = (place) => place.every((share) => share >= 0 && share <= 1);

// Some plots have a handle that comes to wherever they are pressed.
function summoned(figure, event) {
  const [id] = figure.figure.summons;
  const place = placeOf(figure, event);
  return id && isWithin(place) ? { id, figure, place, isSummoned: true } : null;
}

export class PointEditor {
  chosen = null;

  constructor(state, view, bar) {
    Object.assign(this, { state, view });
    this.tools = Object.assign(element("div", "lv-point-tools lv-buttons", bar), { hidden: true });
    this.editing = [
      button(this.tools, "Add point", () => this.add([0.5, 0.5]), "lv-later"),
      button(this.tools, "Remove point", () => this.removeChosen(), "lv-later"),
    ];
    button(this.tools, "Undo", () => state.undo(), "lv-later");
    this.help = element("span", "", this.tools);
    // The ring moves with the hand at once. Only it and handles take a finger, so a swipe scrolls.
    this.ring = element("div", "lv-ring");
    state.addEventListener("interrupt", () => this.endDrag());
  }

  draw(frame, isCurrent) {
    if (this.tools.hidden !== !frame.values.edits) this.tools.hidden = !frame.values.edits;
    if (frame.error || !frame.values.chosen) return;
    if (this.editable !== frame.editable) this.drawTools((this.editable = frame.editable));
    for (const figure of this.view.figures.values()) this.listen(figure);
    if (this.drag || !isCurrent) return;
    const chosen = frame.state.chosen && this.find(Number(frame.state.chosen));
    this.chosen = chosen ? chosen.id : null;
    this.placeRing(chosen);
  }

  drawTools(editable) {
    for (const each of this.editing) each.hidden = !editable;
    const isTouch = matchMedia("(pointer: coarse)").matches;
    setText(this.help, (this.usualHelp = HELP[isTouch ? "touch" : editable ? "mouse" : "fixed"]));
  }

  takesGestures(figure) {
    return figure.figure.has_handles || figure === this.view.main;
  }

  find(id) {
    const figures = [...this.view.figures.values()].filter((figure) => this.takesGestures(figure));
    return figures.flatMap(pointsOf).find((point) => point.id === id);
  }

  listen(figure) {
    const { plot } = figure;
    plot.onpointermove ??= (event) => this.drag || this.hover(figure, event);
    plot.onpointerleave ??= () => this.state.point(null);
    if (plot.onkeydown || !this.takesGestures(figure)) return;
    plot.tabIndex = 0;
    plot.setAttribute("role", "application");
    plot.setAttribute("aria-description", HELP.keys);
    plot.onpointerdown = (event) => this.grab(figure, event);
    plot.onpointerup = (event) => this.release(figure, event);
    plot.onpointercancel = () => this.release(figure);
    plot.ondblclick = (event) => figure !== this.view.main || nearest(figure, event) || this.add(placeOf(figure, event));
    plot.addEventListener("touchstart", (event) => this.drag && event.preventDefault(), { passive: false });
    plot.onkeydown = (event) => this.press(figure, event);
    plot.onfocus = () => plot.matches(":focus-visible") && setText(this.help, HELP.keys);
    plot.onblur = () => setText(this.help, this.usualHelp);
    new ResizeObserver(() => this.placeRing(this.ringed)).observe(plot);
  }

  placeRing(point) {
    this.ringed = point;
    if (!point?.figure?.box) return this.ring.remove();
    const { figure, place } = point;
    if (this.ring.parentNode !== figure.plot) figure.plot.append(this.ring);
    const [x, y] = figure.pixels(place.map((share) => Math.min(Math.max(share, 0), 1)));
    this.ring.style.transform = `translate(${figure.box.left + x}px, ${figure.box.top + y}px)`;
  }

  hover(figure, event) {
    if (event.buttons || event.pointerType === "touch") return;
    const point = nearest(figure, event);
    figure.plot.style.cursor = point && this.takesGestures(figure) ? "grab" : summoned(figure, event) ? "crosshair" : "";
    this.state.point(point?.id ?? null);
  }

  grab(figure, event) {
    if (event.button || !this.takesGestures(figure)) return;
    const near = nearest(figure, event);
    const byFinger = near?.id < 0 ? near : event.target === this.ring ? this.ringed : null;
    const point = event.pointerType === "touch" ? byFinger : (near ?? summoned(figure, event));
    if (!point) return;
    this.drag = { ...point, from: event, moved: Boolean(point.isSummoned) };
    figure.plot.setPointerCapture(event.pointerId);
    addEventListener("pointermove", this.move, true); // On the window, since resting.js lets it no further.
    this.move(event);
  }

  endDrag() {
    this.drag = null;
    removeEventListener("pointermove", this.move, true);
  }

  move = (event) => {
    const { id, figure, place, from } = this.drag;
    if (event.pointerId !== from.pointerId) return;
    this.drag.moved ||= Math.hypot(event.clientX - from.clientX, event.clientY - from.clientY) >= 3;
    if (!this.drag.moved) return;
    const moves = [(event.clientX - from.clientX) / figure.box.width, (from.clientY - event.clientY) / figure.box.height];
    const target = place.map((share, i) => Number((share + moves[i]).toFixed(4)));
    // Moved any sooner, the ring would have its style worked out twice in one frame.
    requestAnimationFrame(() => this.drag && this.placeRing({ id, figure, place: target }));
    [this.chosen, this.state.hover] = [id, null];
    this.state.preview("gesture", "move", id, ...target);
  };

  // With no event, the browser has taken the finger for a scroll.
  release(figure, event) {
    const moved = this.drag?.moved;
    this.endDrag();
    if (moved) return this.state.commit();
    if (!event || event.button || !this.takesGestures(figure)) return;
    const point = nearest(figure, event) ?? summoned(figure, event);
    if (point?.isSummoned) this.state.act("gesture", "move", point.id, ...point.place);
    else this.choose(point?.id ?? null);
  }

  press(figure, event) {
    const { key } = event;
    if (isShortcut(event)) return;
    const isElsewhere = !pointsOf(figure).some(({ id }) => id === this.chosen);
    if (key in TURNS || (key in ARROWS && isElsewhere)) this.chooseNext(figure, TURNS[key]);
    else if (key in ARROWS) {
      const stride = event.shiftKey ? 0.1 : 0.01;
      this.state.act("gesture", "nudge", this.chosen, ...ARROWS[key].map((way) => way * stride));
    } else if (key === "Enter") this.add([0.5, 0.5]);
    else if (key === "Delete" || key === "Backspace") this.removeChosen();
    else if (isUndo(event)) this.state.undo();
    else if (key === "Escape" && this.chosen !== null) this.choose(null);
    else return;
    event.preventDefault();
  }

  choose(id) {
    if (id !== this.chosen) this.state.act("set", "chosen", String((this.chosen = id) ?? NO_POINT));
  }

  chooseNext(figure, turn) {
    const ids = pointsOf(figure).sort((a, b) => a.place[0] - b.place[0]).map(({ id }) => id);
    const next = ids.includes(this.chosen) ? ids.indexOf(this.chosen) + turn : 0;
    this.choose(ids.at(next % ids.length) ?? null);
  }

  add(place) {
    if (!this.view.frame?.editable || !isWithin(place)) return;
    this.state.act("gesture", "add", 0, ...place);
    this.view.main.plot.focus({ preventScroll: true });
  }

  removeChosen() {
    if (!this.editable) return;
    if (this.chosen === null) return setText(this.help, "Choose a point first: click or tap it.");
    this.state.act("gesture", "remove", this.chosen, 0, 0);
    this.chosen = null;
  }
}
