// Keeps the inputs equal to the frame's table of controls.

import { changeDetector, element } from "./dom.js";
import { INPUTS } from "./inputs.js";
import { timeline } from "./playback.js";

export class Controls {
  built = new Map(); // By description, so that an input that stays the same keeps its focus.
  offeredChanged = changeDetector();
  stepPlotChanged = changeDetector();

  constructor(panel, places) {
    Object.assign(this, { panel, places });
    panel.state.addEventListener("interrupt", () => (this.isNewView = true));
  }

  draw({ controls, values, lead, link, guide, buttons }) {
    const offered = guide.link ? (guide.controls ?? []) : null;
    if (this.offeredChanged(offered) || controls !== this.described) {
      this.described = controls;
      this.arrange(this.placed(this.needed(controls), offered), lead);
      this.panel.more.hidden = !this.places.more.firstChild && !buttons.length && !values.seed;
    }
    // While the answer is hidden, only the first plot has anything to show.
    this.stepPlot = guide.is_hidden ? "" : guide.plot || controls.find(({ key }) => key === offered?.[0])?.plot;
    if (this.stepPlotChanged(this.stepPlot) || this.isNewView) this.panel.live.view.pin(this.stepPlot);
    for (const root of this.built.values()) root.show(values[root.dataset.control]);
    if (this.isNewView && !offered) this.revealSetBy(link);
    this.isNewView = false;
  }

  // A step of "Try this" offers its own controls, and puts the others away.
  placed(described, offered) {
    if (!offered) return described;
    const isMovable = ({ place }) => place === "side" || place === "more";
    return described.map((control) => (isMovable(control) ? { ...control, place: offered.includes(control.key) ? "side" : "more" } : control));
  }

  revealSetBy(link) {
    const keys = new URLSearchParams(link);
    if ([...this.places.more.children].some(({ dataset }) => keys.has(dataset.control))) this.panel.more.open = true;
  }

  // A lecture's step names its controls.
  needed(described) {
    const { only } = this.panel.host;
    const inSight = (control) => (control.place === "bar" ? control : { ...control, place: "side" });
    return only ? described.filter(({ key }) => only.includes(key)).map(inSight) : described;
  }

  arrange(described, lead) {
    const focused = this.panel.root.getRootNode().activeElement;
    const wanted = new Map(described.map((control) => [JSON.stringify(control), control]));
    for (const [description, root] of this.built) {
      if (!wanted.has(description) && this.built.delete(description)) this.discard(root);
    }
    const previous = {};
    for (const [description, control] of wanted) {
      if (!this.built.has(description)) this.built.set(description, this.build(control));
      const name = control.place in this.places ? control.place : "more";
      const [root, place] = [this.built.get(description), this.places[name]];
      const spot = previous[name] ? previous[name].nextSibling : place.firstChild;
      if (spot !== root) place.insertBefore(root, spot);
      root.classList.toggle("lv-lead", control.key === lead);
      previous[name] = root;
    }
    this.keepFocus(focused);
  }

  // An input loses the focus when it is moved, or built anew.
  keepFocus(focused) {
    const old = focused?.closest(".lv-control");
    if (!old?.gone || focused.matches(":focus")) return;
    const root = [...this.built.values()].find(({ dataset }) => dataset.control === old.dataset.control);
    const inputs = [...(root?.querySelectorAll(focused.tagName) ?? [])];
    (inputs.find(({ value }) => value === focused.value) ?? inputs[0])?.focus({ preventScroll: true });
  }

  build(control) {
    const root = element("div", `lv-control lv-${control.kind}-control`);
    root.dataset.control = control.key;
    for (const type of ["pointerdown", "focusin"]) root.addEventListener(type, () => this.panel.live.view.pin(this.stepPlot || control.plot));
    root.gone = new AbortController();
    root.show = { ...INPUTS, timeline }[control.kind](root, control, this.panel);
    return root;
  }

  discard(root) {
    root.gone.abort();
    root.remove();
  }

  remove() {
    for (const root of this.built.values()) this.discard(root);
  }
}
