"""Choices of layout that the PDF and the HTML share."""

from collections.abc import Sequence
from fractions import Fraction

from mlexam.answers import KINDS
from mlexam.records.blocks import Block, Table, Text
from mlexam.records.exam import Form, Part, Problem
from mlexam.records.figures import Figure
from mlexam.writers.plain import plain

_MOST_MINUTES = Fraction(60)  # more than any page has room for
_SHORT_CAPTION = 14  # characters that fit above an answer's cell
_SHORT_CELL = 28  # characters beyond which a table's cell is prose


def side_by_side(blocks: Sequence[Block]) -> list[list[Block]]:
    """Group blocks into rows: a table shares one with a single plot that follows it."""
    rows: list[list[Block]] = []
    for block in blocks:
        is_plot = isinstance(block, Figure) and len(block.plots) == 1
        if is_plot and rows and isinstance(rows[-1][-1], Table):
            rows[-1].append(block)
        else:
            rows.append([block])
    return rows


def is_concept(problem: Problem) -> bool:
    """Whether a problem is answered by choosing alone, and so needs no room to work."""
    return all(KINDS[part.form.kind].is_picked for part in problem.parts)


def may_split(problem: Problem) -> bool:
    """Whether a problem's parts stand alone, so that a page may end between them."""
    leads = [block for part in problem.parts for block in part.lead]
    return is_concept(problem) and all(isinstance(b, Text) for b in [*problem.stem, *leads])


def working_minutes(problem: Problem, part: Part) -> float:
    """The share of a problem's time that goes into written working for one part."""
    if is_concept(problem) or problem.points <= 0:
        return 0
    share = part.points / problem.points
    return float(min(max(share * problem.minutes, Fraction(0)), _MOST_MINUTES))


def has_long_captions(form: Form) -> bool:
    """Whether each entry of an answer needs a line of its own, as in matching."""
    return any(len(plain(entry)) > _SHORT_CAPTION for entry in form.entries)


def lists_entries(form: Form) -> bool:
    """Whether a page with no answer boxes must name the entries: a matching's key does not."""
    return has_long_captions(form) or bool(form.entries and form.choices)


def rectangular(table: Table) -> Table:
    """The table with its short rows filled out."""
    width = max(1, len(table.header), *map(len, table.rows))
    header, *rows = ((*row, *[""] * (width - len(row))) for row in (table.header, *table.rows))
    return Table(header if table.header else (), tuple(rows), table.stub)


def prose_columns(table: Table) -> list[bool]:
    """For each column of a rectangular table, whether it holds sentences, which may wrap."""
    columns = zip(*(table.rows or [table.header]), strict=True)
    return [
        any(not cell.startswith("$") and len(plain(cell)) > _SHORT_CELL for cell in column)
        for column in columns
    ]


def tall_rows(table: Table) -> list[bool]:
    """For each row, header included, whether it has a fraction, which overhangs its line."""
    return [any("frac" in cell for cell in row) for row in (table.header, *table.rows) if row]
