// What stands below the plots. The words are the lesson's own, and the build has marked the answers.

import { tabStorage } from "../../web/address.js";
import { button, element, load, setText } from "../../web/dom.js";
import { asset, scriptAt } from "./files.js";

let typesetter;

// Gives a function that shows the formulas and the source, from workings or a promise of them.
export function drawWords(root, page, phrases, showMe) {
  element("h2", "", root, phrases.explanation);
  element("div", "", root).innerHTML = page.explanation;
  const [tuning, formulas, source] = [element("p", "", root), element("div", "formulas", root), element("details", "", root)];
  element("summary", "", source, phrases.source);
  const code = Object.assign(element("pre", "", source), { tabIndex: 0 });
  element("h2", "", root, phrases.questions);
  for (const question of page.questions) ask(element("fieldset", "", root), question, phrases, showMe);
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
    setText(tuning, workings.tuning);
    setText(code, workings.source);
    formulas.replaceChildren();
    for (const latex of workings.latex) window.katex.render(latex, element("div", "", formulas), { displayMode: true, throwOnError: false });
  };
}

function ask(root, { prompt, link, options, right, why }, phrases, showMe) {
  const key = `lossviz answer ${prompt}`;
  element("legend", "", root, prompt);
  const boxes = options.map((option) => {
    const label = element("label", "", root);
    const box = Object.assign(element("input", "", label), { type: "radio", name: key, value: option, checked: tabStorage()[key] === option });
    label.append(` ${option}`);
    return box;
  });
  const chosen = () => boxes.find((box) => box.checked)?.value;
  const check = button(root, phrases.check, () => draw((tabStorage()[key] = chosen())));
  const verdict = element("p", "", root);
  verdict.setAttribute("role", "status");

  function draw(given) {
    check.disabled = !chosen();
    verdict.replaceChildren();
    if (!given) return;
    element("b", "", verdict, given === right ? phrases.right : phrases.wrong);
    verdict.append(` ${given === right ? why : phrases.retry} `);
    Object.assign(element("a", "", verdict, phrases.show), { href: `?${link}`, onclick: (event) => showMe(event, link) });
  }
  root.onchange = () => draw();
  draw(chosen());
}
