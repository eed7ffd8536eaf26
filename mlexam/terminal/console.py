"""A console, and the lists and tables that are printed on it."""

from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len, set_cell_size
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid

from mlexam.terminal.words import printable

COLOURS = {
    "correct": "green",
    "carried": "cyan",
    "partial": "yellow",
    "wrong": "red",
    "unreadable": "magenta",
    "blank": "dim",
}
MAX_LISTED = 15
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


def show_some(out: Console, heading: str, lines: list[str], whole: Path | str) -> None:
    if lines:
        out.print(f"\n{heading} ({len(lines)}):", style="bold")
    for line in lines[:MAX_LISTED]:
        out.print(f"  {printable(line)}", soft_wrap=True)
    if lines[MAX_LISTED:]:
        out.print(f"  and {len(lines) - MAX_LISTED} more, in {whole}", soft_wrap=True)
