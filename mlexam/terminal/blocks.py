"""Questions and solutions as a terminal shows them."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text as Line

from mlexam.records.blocks import Block, Picture, Table, Text
from mlexam.records.exam import Form
from mlexam.terminal.console import show
from mlexam.terminal.matrices import laid_out
from mlexam.terminal.words import printable
from mlexam.writers import arrange, wording
from mlexam.writers.plain import plain, plain_lines


def show_blocks(out: Console, blocks: Iterable[Block], indent: int = 0) -> None:
    for block in blocks:
        for piece in _pieces(block, out.width - indent):
            show(out, piece, indent)


def show_lists(out: Console, form: Form) -> None:
    """A matching's entries, lettered choices, and the axes for a sketch."""
    for number, entry in enumerate(form.entries if arrange.lists_entries(form) else (), 1):
        show(out, f"{number}. {plain(entry)}", 4)
    pictures = dict(arrange.picture_options(form))
    for option, choice in wording.labelled_options(form):
        if picture := pictures.get(option):
            show(out, f"{option}. [Figure: {plain(choice) or printable(picture.alt)}]", 4)
        elif choice:
            show(out, f"{option}. {plain(choice)}", 4)
    if not pictures:
        show_blocks(out, form.pictures, 4)


def _pieces(block: Block, width: int) -> Iterator[RenderableType]:
    if isinstance(block, Text):
        for line, is_displayed in plain_lines(block.markup):
            lines = "\n".join(laid_out(line, width - 4 * is_displayed))
            yield Padding(Line(lines), (0, 0, 0, 4 * is_displayed), expand=False)
    elif isinstance(block, Picture):
        yield Line(f"[Figure: {printable(block.alt)}]", "italic")
    else:
        yield Padding(_table(arrange.rectangular(block)), (0, 0, 0, 2), expand=False)


def _table(table: Table) -> Grid:
    grid = Grid(box=box.SQUARE, show_header=bool(table.header))
    for index, is_prose in enumerate(arrange.prose_columns(table)):
        is_words = is_prose or (table.stub and index == 0)
        heading = plain(table.header[index]) if table.header else ""
        # Folded and never cut short, since a lost digit would change the problem.
        grid.add_column(heading, justify="left" if is_words else "right", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(plain, row))
    return grid
