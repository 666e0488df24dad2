"""How a result looks in a notebook."""

from html import escape


def summary(title: str, rows: dict[str, object]) -> str:
    cells = (
        f"<tr><th>{name}</th><td>{escape(str(value))}</td></tr>" for name, value in rows.items()
    )
    return f"<table><caption>{escape(title)}</caption>{''.join(cells)}</table>"
