"""A teacher's own data. Its points go into the step's link, and so reach every host and phone."""

from pathlib import Path

from lossviz.lessons.your_data import linking
from lossviz.lessons.your_data.model import from_selection
from lossviz.scene.controls import Texts
from lossviz.tables import AmbiguousError, read_table

SETTLE_IT = "Open it on Your data, settle that there, and use “Copy as a step”"


def points_in(path: Path, x: str | None, y: str | None) -> tuple[Texts, str]:
    """As settings, with any remark on how the file was read."""
    try:
        with path.open("rb") as file:  # Opened here, so that no message shows her folders.
            table = read_table(file)
        if table.doubt and not (x and y):
            raise ValueError(f"{table.doubt} Name its columns with x and y")
        suggested_x, suggested_y = table.suggested
        chosen = table.select(x or suggested_x, y or suggested_y)
        source = from_selection(path.name, chosen)
        linking.check_size(source)
    except OSError as error:
        raise ValueError(f"{path.name}: {error.strerror}") from None
    except AmbiguousError as error:
        raise ValueError(f"{path.name}: {error.doubt} has two readings. {SETTLE_IT}") from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    return linking.link_texts(source, {}, degree=0), " ".join(chosen.notes)
