// Keeps the inputs equal to the frame's table of controls.

import { element } from "./dom.js";
import { INPUTS } from "./inputs.js";
import { timeline } from "./playback.js";

export class Controls {
  built = new Map(); // By description, so that an input that stays the same keeps its focus.

  constructor(panel, places) {
    Object.assign(this, { panel, places });
  }

  draw({ controls, values, lead }) {
    if (controls !== this.described) this.arrange(this.needed((this.described = controls), lead), lead);
    for (const root of this.built.values()) root.show(values[root.dataset.control]);
  }

  // A lecture's step names its controls. By default they are the main slider and Play.
  needed(described, lead) {
    const { only } = this.panel.host;
    const isNeeded = ({ key, kind }) => (only.length ? only.includes(key) : key === lead || kind === "timeline");
    const inSight = (control) => (control.place === "bar" ? control : { ...control, place: "side" });
    return only ? described.filter(isNeeded).map(inSight) : described;
  }

  arrange(described, lead) {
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
    this.places.more.parentElement.hidden = !previous.more;
  }

  build(control) {
    const root = element("div", `lv-control lv-${control.kind}-control`);
    root.dataset.control = control.key;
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
