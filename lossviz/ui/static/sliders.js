// Reads Streamlit's sliders while they move. Streamlit itself hears of them only on release.

// Raw updates arrive between display frames, so the reply can be in time for the next one.
const MOVE = "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove";

const input = (key) => document.querySelector(`.st-key-${key} input[type=range]`);

export class Sliders {
  constructor(onChange) {
    this.onChange = onChange;
    this.stops = {};
    this.observer = new MutationObserver(onChange);
    this.observer.observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
    this.listening = new AbortController();
    const options = { capture: true, passive: true, signal: this.listening.signal };
    addEventListener("pointerdown", (event) => this.grab(event), options);
    addEventListener(MOVE, (event) => this.move(event), options);
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => (this.held = null), options);
    }
  }

  values() {
    const shown = Object.keys(this.stops).filter(input).map((key) => {
      const label = input(key).getAttribute("aria-valuetext");
      return [key, label.replaceAll("−", "-").replace("∞", "inf")];
    });
    return { ...Object.fromEntries(shown), ...this.ahead };
  }

  grab({ target, clientX, pointerId, button }) {
    const track = (key) => input(key)?.closest("[data-orientation]");
    const key = !button && Object.keys(this.stops).find((key) => track(key)?.contains(target));
    this.held = key && { key, pointerId, x: clientX, width: track(key).getBoundingClientRect().width };
  }

  // A slider takes a display frame to catch up with the pointer, so work out where it is going.
  // If the pointer rests, the slider's own value counts again.
  move({ clientX, pointerId }) {
    if (pointerId !== this.held?.pointerId) return;
    const { key, x, width } = this.held;
    const last = this.stops[key].length - 1;
    const start = (this.held.start ??= input(key).valueAsNumber);
    const index = Math.round(start + ((clientX - x) / width) * last);
    this.ahead = { [key]: this.stops[key][Math.min(Math.max(index, 0), last)] };
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.ahead = null;
      this.onChange();
    }, 100);
    this.onChange();
  }

  remove() {
    clearTimeout(this.resting);
    this.observer.disconnect();
    this.listening.abort();
  }
}
