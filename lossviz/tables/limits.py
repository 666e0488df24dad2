"""The largest input that is read."""

MAX_BYTES = 20 << 20
MAX_ROWS = 200_000
MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 100 << 20
MAX_CELLS = 5_000_000  # From A1 to a sheet's last row and column, empty cells included.
HEAD_ROWS = 1000  # The header lies within these. More would slow the reading of every file.

TOO_LARGE = f"The file is larger than the limit of {MAX_BYTES >> 20} MB."
TOO_MANY_ROWS = f"The file has more rows than the limit of {MAX_ROWS:,}."
