"""How each loss is drawn, on every page: in colours that colour-blind readers can tell apart."""

from typing import NamedTuple


class Look(NamedTuple):
    on_light: str
    on_dark: str
    dashes: tuple[float, ...] = ()  # In ems, for a curve that often lies on top of another.


LOOKS = {
    "squared": Look("#b84a00", "#ff9248"),
    "absolute": Look("#007455", "#35d0a0", (0.01, 0.42)),
    "huber": Look("#0063a6", "#56b4e9"),
    "pinball": Look("#a0337f", "#f09bd0"),
    "threshold": Look("#7d6200", "#f0e442"),
    "logcosh": Look("#006f80", "#7fe3f0", (1.6, 0.5)),
    "expectile": Look("#6b4226", "#dcc5a0", (0.6, 0.35, 0.01, 0.35, 0.01, 0.35)),
    "tukey": Look("#4b35b0", "#b3a5ff", (1, 0.35, 0.3, 0.35)),
    "barron": Look("#556b00", "#b8d94a", (0.3, 0.35, 0.3, 0.8)),
}
UNLISTED = Look("#1c2430", "#eef2f7", (0.9, 0.4))


def look(name: str) -> Look:
    return LOOKS.get(name, UNLISTED)
