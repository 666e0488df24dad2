// The Save menu: any plot as a picture, and whatever files the host can make.

import { button, closeOnEscape, element, saveFile } from "./dom.js";
import { savePicture } from "./pictures.js";
import { codeBlock } from "./view.js";

export function saveMenu(parent, panel) {
  const { host, state } = panel;
  const menu = element("details", "lv-save", parent);
  element("summary", "", menu, "Save");
  const list = element("div", "lv-buttons", menu);
  const choice = element("select", "", list);
  choice.setAttribute("aria-label", "Plot to save");
  const figures = () =>
    [panel.live, ...panel.details.filter(({ root }) => root.parentElement.open)].flatMap(
      ({ view }) => [...view.figures.values()]);
  const listPlots = () => {
    const chosen = Math.min(Math.max(choice.selectedIndex, 0), figures().length - 1);
    choice.replaceChildren(...figures().map((figure) => new Option(figure.figure.title)));
    choice.selectedIndex = chosen;
  };
  menu.ontoggle = () => {
    listPlots();
    if (menu.open) list.scrollIntoView({ block: "nearest" });
  };
  closeOnEscape(menu);
  choice.onfocus = listPlots;
  for (const kind of ["svg", "png"]) {
    const save = () => {
      listPlots();
      return savePicture(figures()[choice.selectedIndex], kind);
    };
    button(list, `Plot as ${kind.toUpperCase()}`, () => panel.attempt(save));
  }
  for (const [name, label] of host.downloads ?? []) {
    const save = async () => saveFile(await host.download(name, state.request), name);
    button(list, label, () => panel.attempt(save));
  }
  if (host.hasLectures) button(list, "Copy as a step", () => panel.attempt(() => copyStep(panel)));
  return listPlots;
}

// It is shown too, since a browser may refuse a copy that comes a moment after the click.
async function copyStep({ root, host, state }) {
  const step = await (await host.download("step.toml", state.request)).text();
  const dialog = element("dialog", "lv-dialog", root);
  dialog.setAttribute("aria-label", "This view as a step");
  dialog.append(codeBlock(["Lecture step", step]));
  element("p", "", dialog, "Paste it into your lecture's file, and write your own caption.");
  button(dialog, "Close", () => dialog.close());
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
  dialog.querySelector("button").click();
}
