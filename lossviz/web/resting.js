// While a hand or Play moves the picture, the browser is spared whatever lies below the screen.
// While a hand moves it, the host's page is also spared the pointer's moves, which cost it time.

export function restWhileMoving(state, below) {
  let resting = null;
  const wake = () => {
    for (const node of resting?.splice(0) ?? []) node.style.contentVisibility = node.style.height = "";
  };
  const keepFromHost = (event) => event.buttons && event.stopPropagation();
  state.addEventListener("change", () => {
    if (state.live && !resting) {
      const boxes = new Map(below().map((node) => [node, node.getBoundingClientRect()]));
      resting = [...boxes.keys()].filter((node) => boxes.get(node).top >= innerHeight - 1);
      for (const node of resting) Object.assign(node.style, { height: `${boxes.get(node).height}px`, contentVisibility: "hidden" });
      addEventListener("scroll", wake, { capture: true, once: true });
      for (const type of ["pointermove", "mousemove"]) addEventListener(type, keepFromHost, true);
    } else if (!state.live && resting) {
      wake();
      resting = null;
      for (const type of ["pointermove", "mousemove"]) removeEventListener(type, keepFromHost, true);
    }
  });
}
