"""What to ask when a column can be read in two ways."""

from typing import Literal

DateOrder = Literal["dmy", "mdy"]
DecimalMark = Literal[".", ","]


class AmbiguousError(ValueError):
    """Read the file again with `option` set to a key of `choices`, whose values are labels."""

    def __init__(self, column: str, value: str, option: str, choices: dict[str, str]) -> None:
        super().__init__(column, value, option, choices)
        self.column, self.value, self.option, self.choices = column, value, option, choices

    def __str__(self) -> str:
        readings = " or ".join(self.choices.values())
        fixes = " or ".join(f"{self.option}={choice!r}" for choice in self.choices)
        return f"In column {self.column!r}, {self.value} could be {readings}. Choose {fixes}."
