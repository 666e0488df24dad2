// Small helpers for building the page. Text only ever goes in as text.

const SVG = "http://www.w3.org/2000/svg";
const MATHML = "http://www.w3.org/1998/Math/MathML";

export function element(tag, className, parent, text = "") {
  const isSvg = tag === "svg" || parent instanceof SVGElement;
  const node = isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (className) node.setAttribute("class", className);
  node.textContent = text;
  parent?.append(node);
  return node;
}

export function button(parent, text, onclick, className = "") {
  return Object.assign(element("button", className, parent, text), { type: "button", onclick });
}

/**
 * @param {[string, Object<string, string>, Array]} tree A tag, its attributes, and the trees or text within it.
 * @returns {Element}
 */
function mathElement([tag, attributes, children]) {
  const node = document.createElementNS(MATHML, tag);
  setAttributes(node, attributes);
  node.append(...children.map((child) => (typeof child === "string" ? child : mathElement(child))));
  return node;
}

/**
 * A formula, typeset by the browser from a tree that typeset.py has made.
 * @param {Array} tree
 * @returns {Element}
 */
export function typeset(tree) {
  return mathElement(["math", { class: "lv-math", displaystyle: "true" }, [tree]]);
}

/**
 * @param {Element} parent
 * @param {(string | Array)[][]} paragraphs Each is a list of texts, and of formulas to typeset.
 */
export function drawParagraphs(parent, paragraphs) {
  for (const parts of paragraphs) {
    const isFormula = parts.length === 1 && typeof parts[0] !== "string";
    const paragraph = element("p", isFormula ? "lv-formula" : "", parent);
    paragraph.append(...parts.map((part) => (typeof part === "string" ? part : typeset(part))));
  }
}

/**
 * The host sets the text's colour, and light text means a dark theme.
 * @param {Element | null} root
 * @param {() => void} onchange
 */
export function followTheme(root, onchange = () => {}) {
  const update = () => {
    const [red, green, blue] = getComputedStyle(root).color.match(/[\d.]+/g).map(Number);
    root.classList.toggle("dark", red + green + blue > 384);
    onchange();
  };
  for (const type of ["transitionend", "animationend"]) {
    root.addEventListener(type, ({ target }) => target === root && root.isConnected && update());
  }
  if (root.isConnected) update();
}

// Writing what is already there would still cost a layout or a repaint.
export function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

/** @type {(node: Element, attributes: Record<string, unknown>) => void} */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
}

export function setText(node, text) {
  if (!node.firstChild) node.append(text);
  else if (node.firstChild.data !== text) node.firstChild.data = text;
}

// Gives a function that tells whether a value differs from the last one it was given.
export function changeDetector() {
  let last, lastText;
  return (value) => {
    if (value === last) return false;
    const before = lastText;
    [last, lastText] = [value, JSON.stringify(value)];
    return before !== lastText;
  };
}

// Adds a script or a style sheet to the page.
export function load(tag, attributes) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`${attributes.src ?? attributes.href} could not be loaded`));
    document.head.append(Object.assign(element(tag), { onload, onerror }, attributes));
  });
}

/** @param {HTMLDetailsElement} menu */
export function closeOnEscape(menu) {
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    event.preventDefault(); // Or it would end a presentation too.
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}

/** In a frame of another page, the keyboard is that page's until the visitor comes here. */
export const mayTakeFocus = () => parent === window || document.hasFocus();

export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
