"""Writing a server's address: as a link, and as a QR code for the terminal."""

import segno

EVERY_NETWORK = ("0.0.0.0", "::")

# Of a terminal's 256 colours, its theme changes only the first 16.
BLACK_INK = "\x1b[38;5;16m"
BLACK_PAPER = "\x1b[48;5;16m"
WHITE_PAPER = "\x1b[48;5;231m"
PLAIN = "\x1b[0m"
HALVES = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}  # Is it dark above, and below?


def is_loopback(host: str) -> bool:
    return host in ("localhost", "::1") or host.startswith("127.")


def link(host: str, port: int, prefix: str = "", scheme: str = "http") -> str:
    name = f"[{host}]" if ":" in host else host
    folder = f"/{prefix.strip('/')}".rstrip("/")
    return f"{scheme}://{name}:{port}{folder}/"


def qr_code(address: str, has_unicode: bool) -> str:
    """Black on white, whatever the terminal's own colours. With Unicode it is half the size."""
    rows = [list(row) for row in segno.make(address, micro=False).matrix_iter()]
    lines = []
    if has_unicode:
        rows.append(rows[0])  # One more row of the margin makes their number even.
        for above, below in zip(rows[::2], rows[1::2], strict=True):
            blocks = "".join(HALVES[pair] for pair in zip(above, below, strict=True))
            lines.append(BLACK_INK + WHITE_PAPER + blocks + PLAIN)
    else:
        for row in rows:
            squares = "".join(f"{BLACK_PAPER if is_dark else WHITE_PAPER}  " for is_dark in row)
            lines.append(squares + PLAIN)
    return "\n".join(lines)
