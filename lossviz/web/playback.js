// Play, pause, step, rewind and scrub through a training run.

import { button, element } from "./dom.js";
import { slider } from "./inputs.js";

const STOPS_A_SECOND = 60;

export function timeline(root, control, panel) {
  const { state } = panel;
  const buttons = element("div", "lv-buttons", root);
  const show = slider(root, control, panel);
  const range = root.querySelector("input");
  const last = Number(range.max);
  let timer = null;

  function stop() {
    cancelAnimationFrame(timer);
    timer = null;
    toggle.textContent = "Play";
  }

  function play() {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    let [at, previous] = [range.valueAsNumber % last, null];
    const tick = (time) => {
      const stride = ((time - (previous ??= time)) * STOPS_A_SECOND) / 1000;
      if (stride >= (calm ? STOPS_A_SECOND : 0.75)) {
        [at, previous] = [Math.min(at + Math.round(stride), last), time];
        root.slideTo(at);
      }
      // After the move, so that its redraw comes first in the next frame. Otherwise frames are skipped.
      if (at === last) pause();
      else timer = requestAnimationFrame(tick);
    };
    toggle.textContent = "Pause";
    root.aim();
    root.slideTo(at);
    timer = requestAnimationFrame(tick);
  }

  function pause() {
    stop();
    state.commit();
  }

  function jump(value) {
    pause();
    state.act("slide", control.key, String(value));
  }

  const now = () => Number(state.request.settings[control.key] ?? panel.values[control.key].text);
  const end = Number(control.stops.split(" ").at(-1));
  button(buttons, "Rewind", () => jump(0));
  const toggle = button(buttons, "Play", () => (timer ? pause() : play()), "lv-play");
  button(buttons, "Step", () => jump(Math.min(now() + 1, end)));
  range.addEventListener("input", stop);
  state.addEventListener("interrupt", stop, { signal: root.gone.signal });
  root.gone.signal.onabort = () => timer && pause();
  return (value) => timer || show(value);
}
