"""From the text of a link or an action to a setting's value, or to why it cannot be one."""

import math
from typing import Any

from lossviz.scene.controls import Control, Slider

LONGEST_TEXT = 16_000  # Characters. state.js cuts a longer text to one more than this.
MOST_NAMED = 4  # Parameters that one notice names. More would crowd out the plots.


def read_value(control: Control, text: str) -> Any:
    if isinstance(control, Slider) and not _is_number(text):
        raise ValueError("must be a number")
    value = control.read(text)  # First, since its own limit says more than ours.
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"it may have up to {LONGEST_TEXT:,} characters")
    return value


def nearest_value(control: Control, text: str) -> Any:
    """As `read_value`, but a number beyond a slider's range gives the end that it has passed."""
    if isinstance(control, Slider) and _is_number(text):
        low, high = control.ends
        if float(text) < low:
            return low
        if float(text) > high:
            return high
    return read_value(control, text)


def _is_number(text: str) -> bool:
    try:
        return not math.isnan(float(text))
    except ValueError:
        return False


def left_out(faults: list[tuple[str, str, str]]) -> str:
    """The notice for a link's faults, each of which is a parameter, its text and what is wrong."""
    if not faults:
        return ""
    named = [
        f"“{_shortened(f'{key}={text}')}” ({cause.rstrip('.')})"
        for key, text, cause in faults[:MOST_NAMED]
    ]
    if len(faults) > MOST_NAMED:
        named.append(f"and {len(faults) - MOST_NAMED:,} more")
    return f"Part of this link was left out: {'; '.join(named)}."


def _shortened(text: str) -> str:
    return text if len(text) <= 30 else f"{text[:29]}…"
