// What the keys of a keyboard or a clicker mean in a lecture, as in slide software.

/** @type {Record<string, number>} */
export const CLICKER = { PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1 };
/** @type {Record<string, number>} These are left to a control that has the focus. */
const UNLESS_TAKEN = { ArrowDown: 1, " ": 1, ArrowUp: -1 };

/** @type {(event: KeyboardEvent) => 1 | -1 | "blank" | "resume" | "escape" | undefined} */
export function meaningOf({ key, target, altKey, ctrlKey, metaKey }) {
  const isOn = (/** @type {string} */ selector) => /** @type {Element} */ (target).matches?.(selector);
  if (altKey || ctrlKey || metaKey) return undefined;
  if (key === "Escape") return "escape";
  if (key === "F5") return "resume";
  if (isOn("[type=text], textarea") && !key.startsWith("Page")) return undefined;
  if (key === "." || key.toLowerCase() === "b") return "blank";
  const isTaken = isOn(
    key === " " ? "button, input:not([type=range]), select" : "input, select, [role=slider], .lv-plot",
  );
  return /** @type {1 | -1 | undefined} */ (CLICKER[key] ?? (isTaken ? undefined : UNLESS_TAKEN[key]));
}
