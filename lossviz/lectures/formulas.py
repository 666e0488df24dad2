"""A step's text, with the LaTeX between its dollar signs turned into MathML."""

import html
import re
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from lossviz.lectures.slide import Paragraph
from lossviz.scene.controls import MathML

# As in Pandoc, a formula hugs its dollar signs, so "$5 or $6" is only text.
FORMULA = re.compile(r"(?<!\\)\$\$(.+?)\$\$|(?<!\\)\$(?=\S)([^$]*?\S)\$(?!\d)", re.DOTALL)
# No others are kept, so a formula can hold no link, style or script.
ATTRIBUTES = {"stretchy", "fence", "form", "accent", "mathvariant", "width", "linethickness"}
PARTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "msubsup": 3}


def typeset(text: str) -> list[Paragraph]:
    if re.search(r"[\b\f]|\t(au|ext|heta|imes|frac)|\r(ho|ight)|\$[^$]*\n(abla|eq|u)\b", text):
        raise ValueError("between double quotes a backslash is lost: put its text between '''")
    paragraphs = re.split(r"\n\s*\n", text.strip())
    return [_paragraph(each) for each in paragraphs if each]


def _paragraph(text: str) -> Paragraph:
    parts: Paragraph = []
    position = 0
    for found in FORMULA.finditer(text):
        parts += [text[position : found.start()], _formula(found[1] or found[2])]
        position = found.end()
    parts.append(text[position:])
    return [each.replace(r"\$", "$") if isinstance(each, str) else each for each in parts if each]


def _formula(latex: str) -> MathML:
    try:
        return _tree(convert_to_element(latex)[0])
    except Exception as error:  # The converter has a dozen kinds, with no common parent.
        cause = str(error) or "a brace, or a part of it, is missing"
        raise ValueError(f"the formula {latex:.60} cannot be read: {cause}") from None


def _tree(node: Element) -> MathML:
    text = html.unescape(node.text or "")
    if re.fullmatch(r"\\[a-zA-Z]+", text):
        raise ValueError(f"{text} is unknown")
    if len(node) != PARTS.get(node.tag, len(node)):
        raise ValueError
    attributes = {name: value for name, value in node.attrib.items() if name in ATTRIBUTES}
    if text == "|":  # A browser would space it as "divides", and here it is an absolute value.
        attributes |= {"lspace": "0", "rspace": "0"}
    return node.tag, attributes, [text] if text else [_tree(child) for child in node]
