"""Cuts a formula into numbers, names and signs, each in one spelling, and knows where each was."""

import re
import unicodedata
from typing import NamedTuple

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True))
FRACTIONS = {"½": (1, 2), "⅓": (1, 3), "⅔": (2, 3), "¼": (1, 4), "¾": (3, 4)}
KEYWORDS = ("if", "else")
SPELLINGS = {
    "^": "**",
    "-": "− – — ‐",
    "*": "× · ⋅ ∙ • ∗ cdot times",
    "/": "÷ ∕ ⁄ div",
    "<": "lt",
    ">": "gt",
    "<=": "≤ ⩽ le leq",
    ">=": "≥ ⩾ ge geq",
    "(": "[ {",
    ")": "] }",
    "|": "∣ ‖ vert lvert rvert",
    "if": "for when",
    "else": "otherwise",
    "frac": "tfrac dfrac",
    "sqrt": "√",
    "log": "ln",
    "min": "minimum",
    "max": "maximum",
    "clip": "clamp",
    "sign": "sgn",
    "indicator": "𝟙 𝟏 𝕀",
    **{"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon varepsilon eps"},
    **{"λ": "lambda", "π": "pi", "σ": "sigma", "τ": "tau"},
}
MEANINGS = {typed: meant for meant, every in SPELLINGS.items() for typed in every.split()}

# As in L(r) =, L_δ(r) := and ρ(r; k) =.
HEAD = re.compile(r"[\s$]*\\?[a-zα-ωℓ][a-z0-9α-ω_\\{}]*\s*(\([a-zα-ωŷ,;\\{}\s]*\))?\s*:?=(?![=<>])")
TOKEN = re.compile(
    r"""
    (?P<space> [\s$\u200b\u2061\u2062] | \\[,;:!\ ] )
    | (?: \\(?:left|right)(?![a-z])\s* )? \\?  # LaTeX's \left( is a bracket, and its \log is log.
    (?P<token>
        (?: [0-9]+\.?[0-9]* | \.[0-9]+ ) (?: e[-+]?[0-9]+ )?
        | (?!if|else) [a-z]{3,}[0-9][a-z0-9]* (?=\s*(?:[(\[{|]|\\left))  # As in log1p(r).
        | x(?=r) | r(?=x)  # As in 0.5xr.
        | [a-z]+ | [⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+ | [<>]=? | \*\* | \S
    )
    """,
    re.VERBOSE,
)

DECIMAL_COMMA = "write decimals with a point, as in 0.5, and no comma within a number"
ONE_POINT = "write the loss of one point, with no sum or mean: the page takes the mean"
# These would be read without complaint, as something that was not meant.
MISTAKES = {
    r"(?<=[-−+*/^])\s*0,[0-9]|[0-9],0[0-9]": DECIMAL_COMMA,
    r"(?<![0-9.])0[·⋅][0-9]": "write decimals with a point, as in 0.5",
    r"[0-9.](\s+[eE]\s*[-+−–]|[eE](\s+[-+−–]|[-+]\s|[−–]))\s*[0-9]": (
        "write a power of ten as in 1e-2, with no spaces, or a product with e as in 2*e - 1"
    ),
    r"[0-9]\s*([½⅓⅔¼¾]|\\[td]?frac\{[0-9]+\}\{[0-9]+\})": (
        "write a mixed number as a decimal, as in 1.5, or a product with *"
    ),
    r"[⁰¹²³⁴⁵⁶⁷⁸⁹]\s*([⁰¹²³⁴⁵⁶⁷⁸⁹⁻^]|\*\*)|\^\s*[0-9.]+[⁰¹²³⁴⁵⁶⁷⁸⁹]": (
        "write this power with ^, as in r^22 or (r^2)^2"
    ),
    r"\\sqrt\s*\[": "write this root as a power, as in |r|^(1/3)",
    r"r\s*(ᵀ|\^\{?(T\b|\\top))": "r is one number, so write its square as r^2",
    r"(where|with|,)\s*\w+\s*=\s*[0-9.]+\s*$": "leave this out, and set the value with its slider",
    r"[Σ∑𝔼]|(?<![A-Za-z])E\s*[(\[{]": ONE_POINT,
}


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokenise(typed: str) -> list[Token]:
    for pattern, cause in MISTAKES.items():
        slip = re.search(pattern, typed)
        if slip:
            raise mistake(cause, typed, slip.start())
    text = "".join(map(_plain, typed))
    head = HEAD.match(text)
    return [
        Token(MEANINGS.get(found["token"], found["token"]), *found.span())
        for found in TOKEN.finditer(text, head.end() if head else 0)
        if not found["space"]
    ]


def _plain(character: str) -> str:
    """One lower-case character for one, so that places stay. A PDF's italic 𝑟 is r."""
    is_styled = unicodedata.decomposition(character).startswith(("<font>", "<wide>", "<compat>"))
    if is_styled and character not in MEANINGS:
        plain = unicodedata.normalize("NFKC", character).lower()
    else:
        plain = character.lower()
    return plain if len(plain) == 1 else character


def is_number(token: str) -> bool:
    return bool(re.match(r"\.?[0-9]", token))


def is_name(token: str) -> bool:
    """It begins with a letter of any alphabet, though not with a raised one, such as ᵏ."""
    return token[:1].isalpha() and unicodedata.category(token[0]) != "Lm" and token not in KEYWORDS


def mistake(cause: str, typed: str, place: int) -> ValueError:
    return ValueError(f"{cause}, here: {typed[:place].strip()} ▸ {typed[place:].strip()}")
