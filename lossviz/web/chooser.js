// What Present asks first: which lecture, and whether a class will answer it.

import { button, element } from "./dom.js";

/**
 * @import { Place } from "./lecture.js"
 * @typedef {{label: string, place: Place, isResumed?: boolean}} Offer
 * @typedef {{onstart(offer: Offer, withClass: boolean): void, onview?: () => void}} Choices
 */

/** @type {(parent: HTMLElement, offers: Offer[], choices: Choices) => HTMLDialogElement} */
export function chooseLecture(parent, offers, { onstart, onview }) {
  /** @type {HTMLDialogElement} */
  const dialog = element("dialog", "lv-dialog lv-chooser", parent);
  dialog.setAttribute("aria-label", "Present");
  dialog.onclose = () => dialog.remove();
  const group = element("fieldset", "", dialog);
  element("legend", "", group, "Present a lecture");
  /** @type {HTMLInputElement[]} */
  const boxes = offers.map(({ label }, index) => {
    const row = element("label", "lv-switch", group);
    const box = Object.assign(element("input", "", row), { type: "radio", name: "lecture", checked: !index });
    row.append(label);
    return box;
  });
  const chosen = () => offers[boxes.findIndex(({ checked }) => checked)];
  const closing = (/** @type {() => void} */ action) => () => {
    dialog.close();
    action();
  };
  const start = (/** @type {boolean} */ withClass) => closing(() => onstart(chosen(), withClass));
  const buttons = element("div", "lv-buttons", dialog);
  const first = Object.assign(button(buttons, "", start(false), "lv-primary"), { autofocus: true });
  group.onchange = () => first.replaceChildren(chosen().isResumed ? "Carry on" : "Start");
  group.onchange();
  button(buttons, "Start a class", start(true), "lv-primary");
  if (onview) button(buttons, "Only this view", closing(onview));
  button(buttons, "Cancel", () => dialog.close());
  element("p", "", dialog, "In a class, students answer on their phones. Page Down, or a clicker, moves on.");
  dialog.showModal();
  return dialog;
}
