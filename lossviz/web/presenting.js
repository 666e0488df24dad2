// Joins a page to the lecture: Present, the clicker's keys, and `slide` in the address.

import { CLICKER, Lecture } from "./lecture.js";
import { hidesAnswers } from "./panel.js";

function slideInAddress() {
  return Number(new URLSearchParams(location.search).get("slide") ?? NaN) - 1;
}

function writeSlide(index) {
  const others = location.search.slice(1).split("&").filter((part) => part && !part.startsWith("slide="));
  const query = [...others, ...(index === null ? [] : [`slide=${index + 1}`])].join("&");
  history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
}

export function addLecture(panel, { steps, scene, path }, hostFor, signal) {
  const lecture = new Lecture(panel.root.parentNode, steps, hostFor, writeSlide);
  const first = path ? Math.max(steps.findIndex((step) => step.scene === scene), 0) : 0;
  // A view that has been changed is presented as it is, and the lecture is one click further.
  panel.host.onpresent = (isOn) => {
    const { link, settings, done } = panel.state;
    const isChanged = link || settings.upload || done.some(([verb, query]) => verb !== "address" || query);
    if (isOn && !isChanged) lecture.go(first);
    else panel.state.act("set", "present", isOn ? "1" : "0");
  };
  const followAddress = () => lecture.index === slideInAddress() || lecture.go(slideInAddress());
  const isEmbedded = parent !== window;

  addEventListener("keydown", (event) => {
    if (event.target.closest?.(".lv-enlarged")) return;
    const isLecturing = lecture.index !== null;
    const onScreen = isLecturing ? lecture.panel : panel;
    const isTyping = event.target.matches?.("[type=text], [type=number]") && event.key.startsWith("Arrow");
    const way = event.altKey || event.metaKey || isTyping ? 0 : CLICKER[event.key];
    if (hidesAnswers(event)) onScreen.veil(!onScreen.veiled);
    else if (way && isLecturing) lecture.turn(way);
    else if (event.key === "PageDown" && panel.presenting && !isEmbedded) {
      if (panel.veiled) panel.veil(false);
      else lecture.go(first);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true, signal });
  addEventListener("popstate", followAddress, { signal });
  signal.addEventListener("abort", () => lecture.panels.forEach((each) => each.remove()));
  // A view that is presented itself must not come up over the step.
  panel.onpresenting = () => lecture.index === null || lecture.go(lecture.index, !lecture.panel.veiled);
  followAddress();
  const asked = new URLSearchParams(location.search).get("slide");
  if (asked === null || lecture.index !== null) return;
  writeSlide(null);
  const missing = `There is no step “${asked.slice(0, 20)}”: the lecture has ${steps.length}.`;
  panel.state.addEventListener("settle", () => panel.live.drawNotice(`${panel.live.problem} ${missing}`), { once: true });
}
