// One native input for each kind of control. Each gives a function that sets it to a value.

import { button, changeDetector, element, setAttribute, setText, typeset } from "./dom.js";

function input(parent, type, more = {}) {
  return Object.assign(element("input", "", parent), { type }, more);
}

export function slider(root, control, panel) {
  const { key, label } = control;
  const [stops, labels] = [control.stops.split(" "), control.labels.split(" ")];
  const row = element("div", control.limit ? "lv-slider lv-limited" : "lv-slider", root);
  element("span", "lv-label", row, label);
  const shown = element("b", "lv-value", row);
  const range = input(row, "range", { min: 0, max: stops.length - 1 });
  range.setAttribute("aria-label", label);
  if (control.limit) {
    const [share, meaning] = control.limit;
    element("div", "lv-limit", row, meaning).style.setProperty("--share", share);
    range.setAttribute("aria-description", meaning);
  }

  const showLabel = (text) => {
    setText(shown, text);
    setAttribute(range, "aria-valuetext", text);
  };
  // Its frames are fetched as soon as it looks like being moved.
  root.aim = () => panel.aimAt({ key, stops, range });
  root.onpointerenter = ({ buttons }) => buttons || root.aim();
  range.onfocus = range.onpointerdown = root.aim;
  root.stops = stops;
  root.slideTo = (stop) => {
    if (range.valueAsNumber !== stop) range.value = stop;
    showLabel(labels[stop]);
    panel.state.preview("slide", key, stops[stop]);
  };
  range.oninput = () => {
    root.aim();
    root.slideTo(range.valueAsNumber);
  };
  // A drag that ends where it began gives no change event.
  range.onchange = range.onpointerup = () => panel.state.commit();
  range.onpointercancel = () => panel.state.cancel(); // The finger was only scrolling past.
  return ({ label, stop }) => {
    if (range.valueAsNumber !== stop) range.value = stop;
    showLabel(label);
  };
}

function pills(root, { label, options, rare = [] }, type, onchange) {
  const group = element("fieldset", "lv-pills", root);
  element("legend", "lv-label", group, label);
  const name = `lossviz-${Math.random()}`; // A count would not do: each notebook panel has its own copy of this file.
  const fold = rare.length ? element("details", "lv-rare", root) : null;
  if (fold) element("summary", "", fold, "More choices");
  const folded = fold && element("div", "lv-pills", fold);
  const boxes = options.map(([value, text]) => {
    const pill = element("label", "", rare.includes(value) ? folded : group);
    const box = input(pill, type, { name, value, onchange: () => onchange(box, boxes) });
    element("span", "", pill, text);
    return box;
  });
  return ({ text, names = [text] }) => {
    for (const box of boxes) {
      if (box.checked === names.includes(box.value)) continue;
      box.checked = !box.checked;
      if (box.checked && rare.includes(box.value)) fold.open = true;
    }
  };
}

function choice(root, control, { state }) {
  return pills(root, control, "radio", (box) => state.act("set", control.key, box.value));
}

function several(root, control, { state }) {
  return pills(root, control, "checkbox", (box, boxes) => {
    const names = boxes.filter((each) => each.checked).map((each) => each.value);
    if (names.length) state.act("set", control.key, names.join());
    else box.checked = true; // The last one stays on.
  });
}

function menu(root, { key, label, options }, { state }) {
  const row = element("label", "lv-menu", root);
  element("span", "lv-label", row, label);
  const select = element("select", "", row);
  select.setAttribute("aria-label", label);
  select.append(...options.map(([value, text]) => new Option(text, value)));
  select.onchange = () => state.act("set", key, select.value);
  return ({ text }) => (select.value = text);
}

function toggle(root, { key, label }, { state }) {
  const row = element("label", "lv-switch", root);
  const box = input(row, "checkbox", { onchange: () => state.act("set", key, box.checked ? "1" : "0") });
  row.append(label);
  return ({ text }) => (box.checked = text === "1");
}

function press(root, { key, label, note }, { state }) {
  button(root, label, () => state.act("set", key, "1"));
  element("small", "lv-note", root, note);
  return () => {};
}

// How a formula was read. With no box to type in, as in a slides file, it stands alone.
function reading(root) {
  const row = element("div", "lv-reading", root);
  root.caption = element("small", "", row, "Read as");
  const holder = element("div", "", row);
  const hasChanged = changeDetector();
  return ({ reading: tree = null }) => {
    if (!hasChanged(tree)) return;
    row.hidden = !tree;
    holder.replaceChildren(tree ? typeset(tree) : "");
    // On a phone, the box may be the last thing on the screen.
    if (root.matches(":focus-within")) row.scrollIntoView({ block: "nearest" });
  };
}

function typed(root, { key, label }, { state }) {
  const row = element("label", "lv-typed", root);
  element("span", "lv-label", row, label);
  const box = input(row, "text", { spellcheck: false, autocapitalize: "none" });
  const showReading = reading(root);
  let accepted; // The text that the picture was drawn from.
  let isAwaitingAnswer = false;
  let isBeingTyped = false;

  const showCaption = () => setText(root.caption, box.value === accepted ? "Read as" : "Still using");
  const restore = () => {
    box.value = accepted;
    isBeingTyped = false;
    showCaption();
  };
  box.oninput = () => {
    isBeingTyped = true;
    showCaption();
  };
  box.onchange = () => {
    isBeingTyped = false;
    isAwaitingAnswer = true;
    state.act("set", key, box.value);
  };
  // Refused text stays to be mended, but only until the next thing is done.
  const { signal } = root.gone;
  state.addEventListener("settle", ({ detail: { values } }) => {
    const isRefused = isAwaitingAnswer && Boolean(values.notice.text);
    isAwaitingAnswer = false;
    if (isRefused || isBeingTyped || !values[key]) return;
    accepted = values[key].text;
    restore();
  }, { signal });
  state.addEventListener("interrupt", () => {
    isAwaitingAnswer = false;
    restore();
  }, { signal });
  box.onblur = () => (isBeingTyped = false);
  return (value) => {
    showReading(value);
    if (value.text === accepted) return;
    accepted = value.text;
    if (!isBeingTyped) restore();
  };
}

function file(root, { key, label }, panel) {
  element("span", "lv-label", root, label);
  const row = element("div", "lv-buttons", root);
  const picker = input(row, "file", { hidden: true });
  const form = Object.assign(element("div", "lv-paste", root), { hidden: true });
  const cells = element("textarea", "", form);
  cells.setAttribute("aria-label", "Cells copied from a spreadsheet");
  cells.placeholder = "Cells copied from a spreadsheet";
  const present = element("div", "lv-source", root);
  const name = element("span", "", present);

  button(row, "Upload a file", () => picker.click());
  button(row, "Paste cells", () => {
    form.hidden = !form.hidden;
    cells.focus();
  });
  button(present, "×", () => panel.upload(key, null)).setAttribute("aria-label", "Clear my data");
  button(form, "Use these cells", async () => {
    if (!(await panel.upload(key, new File([cells.value], "Pasted cells")))) return;
    [cells.value, form.hidden] = ["", true];
  });
  picker.onchange = async () => {
    if (picker.files[0]) await panel.upload(key, picker.files[0]);
    picker.value = ""; // So that the same file can be chosen again.
  };
  root.ondragover = (event) => event.preventDefault();
  root.ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    panel.upload(key, event.dataTransfer.files[0]);
  };
  return ({ text, label }) => {
    present.hidden = !text;
    setText(name, label);
  };
}

export const INPUTS = { slider, choice, several, menu, switch: toggle, button: press, typed, reading, file };
