"""A console, and text that is safe to print on it."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid

COLOURS = {
    "correct": "green",
    "carried": "cyan",
    "partial": "yellow",
    "wrong": "red",
    "unreadable": "magenta",
    "blank": "dim",
}
UNBOUNDED = 200  # the width when output goes to a file or a pipe


def console() -> Console:
    """A console on which nobody's text is taken for markup."""
    width = None if Console().is_terminal else UNBOUNDED
    return Console(markup=False, emoji=False, highlight=False, width=width)


def show(out: Console, piece: RenderableType, indent: int = 0, style: str = "none") -> None:
    out.print(Padding(piece, (0, 0, 0, indent), expand=False), style=style)


def columns(*headings: str) -> Grid:
    return Grid(*headings, box=None, pad_edge=False, show_header=bool(headings))


def show_long_table(out: Console, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Rich is slow to lay out many rows, so it does that only if some must wrap."""
    widths = [max(map(cell_len, column)) for column in zip(headings, *rows, strict=True)]
    head, *lines = ("  ".join(map(set_cell_size, row, widths)) for row in (headings, *rows))
    if cell_len(head) <= out.width:
        out.out(head, style="table.header")
        out.out("".join(f"{line}\n" for line in lines), end="")
        return
    table = columns(*headings)
    for row in rows:
        table.add_row(*row)
    out.print(table)


def printable(text: str) -> str:
    """One line, without the control characters that could redraw the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
