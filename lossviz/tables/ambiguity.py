"""What to ask when a file can be read in two ways."""

from collections.abc import Mapping
from typing import Any


class AmbiguousError(ValueError):
    """Read the file again with `option` set to a key of `choices`, whose values are labels."""

    def __init__(self, doubt: str, option: str, choices: Mapping[Any, str]) -> None:
        super().__init__(doubt, option, choices)
        self.doubt = doubt
        self.option = option
        self.choices = choices

    def __str__(self) -> str:
        fixes = " or ".join(f"{self.option}={choice!r}" for choice in self.choices)
        return f"{self.doubt} could be {' or '.join(self.choices.values())}. Choose {fixes}."
