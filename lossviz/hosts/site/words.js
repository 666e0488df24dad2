// What stands below the plots. The words are the lesson's own.

import { element, load, setText } from "../../web/dom.js";
import { asset, scriptAt } from "./files.js";

let typesetter;

// Gives a function that shows the formulas and the source, from workings or a promise of them.
export function drawWords(root, page, phrases, showMe) {
  element("h2", "", root, phrases.explanation);
  const explanation = element("div", "", root);
  explanation.onclick = (event) => {
    const link = event.target.closest('a[href^="?"]');
    if (link) showMe(event, link.search.slice(1));
  };
  const explain = (part) => {
    if (explanation.dataset.part !== part) explanation.innerHTML = page.explanations[(explanation.dataset.part = part)];
  };
  explain(Object.keys(page.explanations)[0]);
  const [tuning, formulas, source] = [element("p", "", root), element("div", "formulas", root), element("details", "", root)];
  element("summary", "", source, phrases.source);
  const code = Object.assign(element("pre", "", source), { tabIndex: 0 });
  if (page.reading) {
    element("h2", "", root, phrases.reading);
    element("div", "", root).innerHTML = page.reading;
  }
  let latest;
  return async (coming) => {
    latest = coming;
    typesetter ??= Promise.all([
      scriptAt("katex.bin").then((src) => load("script", { src })),
      load("link", { rel: "stylesheet", href: asset("katex.min.css") }),
    ]);
    const [workings] = await Promise.all([coming, typesetter]);
    if (coming !== latest || !workings) return;
    explain(workings.part);
    setText(tuning, workings.tuning);
    setText(code, workings.source);
    formulas.replaceChildren();
    for (const latex of workings.latex) window.katex.render(latex, element("div", "", formulas), { displayMode: true, throwOnError: false });
  };
}
