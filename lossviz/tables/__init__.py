"""Read tables as people really save them, and account for every row.

Bytes become a grid of cells (text.py, workbook.py). Its rows are sorted into header, data and
skipped (header.py, rows.py), and its columns named (alignment.py, columns.py). Only the two
columns that are chosen become numbers (table.py, numbers.py, dates.py).
"""

from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from lossviz.tables.ambiguity import AmbiguousError
from lossviz.tables.limits import MAX_BYTES, TOO_LARGE
from lossviz.tables.options import Options

if TYPE_CHECKING:
    from lossviz.tables.table import Table

__all__ = ["AmbiguousError", "read_table"]

Source = str | PathLike[str] | bytes | IO[bytes] | IO[str]


def read_table(source: Source, **options: Any) -> Table:
    """Read a path, bytes or an open file. The content, not the name, decides its kind.

    The options are the fields of `Options`. docs/library.md describes them.
    """
    from lossviz.tables.reading import read  # Here, so that `import lossviz` stays quick.

    chosen = Options(**options)
    data = _content(source)
    if len(data) > MAX_BYTES:
        raise ValueError(TOO_LARGE)
    return read(data, chosen)


def _content(source: Source) -> bytes:
    """Stops just past the size limit, and leaves an open file where it was."""
    if isinstance(source, bytes | bytearray):
        return bytes(source)
    if isinstance(source, str | PathLike):
        try:
            with Path(source).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            raise ValueError(f"Cannot open {str(source)!r}: {error.strerror}.") from error
    if source.seekable():
        position = source.tell()
        source.seek(0)
        content = source.read(MAX_BYTES + 1)
        source.seek(position)
    else:
        content = source.read(MAX_BYTES + 1)
    return content.encode() if isinstance(content, str) else content
