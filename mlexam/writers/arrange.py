"""Choices of layout that the PDF and the HTML share."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.answers import KINDS
from mlexam.records.blocks import Block, Picture, Table, Text
from mlexam.records.exam import Exam, Form, Part, Problem
from mlexam.records.figures import Figure
from mlexam.records.points import total
from mlexam.writers.markup import Formula, spans
from mlexam.writers.plain import plain

_MOST_MINUTES = 60.0  # more than any page has room for
_SHORT_CAPTION = 14  # characters that fit above an answer's cell
_SHORT_CELL = 28  # characters beyond which a table's cell is prose
_UNBROKEN_LINES = 10  # of a written answer, that stay on one page
_RUN = 3


class Section(NamedTuple):
    title: str
    blocks: tuple[Block, ...]
    points: Fraction


def side_by_side(blocks: Sequence[Block]) -> list[list[Block]]:
    """Group blocks into rows: a table shares one with a single plot that follows it."""
    rows: list[list[Block]] = []
    for block in blocks:
        is_plot = isinstance(block, Figure) and block.panels == 1
        if is_plot and rows and isinstance(rows[-1][-1], Table):
            rows[-1].append(block)
        else:
            rows.append([block])
    return rows


def is_concept(problem: Problem) -> bool:
    """Whether all of a problem that has a key is answered by choosing."""
    return all(KINDS[part.form.kind].is_picked or part.is_written for part in problem.parts)


def is_worked(problem: Problem) -> bool:
    """Whether a problem needs room to work. A calculation does, even as multiple choice."""
    return not is_concept(problem) or any(part.computed for part in problem.parts)


def has_letters(problem: Problem) -> bool:
    """Whether its parts are lettered. The only part of an instructor's question is the question."""
    return len(problem.parts) > 1 or bool(problem.family and problem.parts[0].prompt)


def sections(exam: Exam) -> dict[int, Section]:
    """Each section, by the number of the problem that starts it."""
    starts = [(n, p.heading) for n, p in enumerate(exam.problems, 1) if p.heading]
    ends = [*(number - 1 for number, _ in starts[1:]), len(exam.problems)]
    return {
        number: Section(
            heading.title,
            heading.blocks,
            total(problem.points for problem in exam.problems[number - 1 : end]),
        )
        for (number, heading), end in zip(starts, ends, strict=False)
    }


def picture_options(form: Form) -> list[tuple[str, Picture | None]]:
    """Each option with its picture, if the options are pictures. "Don't know" has none."""
    if not (form.pictures and form.options):
        return []
    return list(zip_longest(form.options, form.pictures[: len(form.options)]))


def picture_columns(form: Form) -> int:
    """How many picture options go in a row."""
    if any(isinstance(each, Figure) and len(each.plots) > 1 for each in form.pictures):
        return 1
    return 2 if len(form.pictures) in (1, 2, 4) else 3


def ruled_runs(form: Form) -> list[int]:
    """A written answer's lines, in runs that a page may end between.

    >>> ruled_runs(Form("written", lines=9)), ruled_runs(Form("written", lines=15))
    ([9], [6, 3, 3, 3])
    """
    if form.lines <= (_RUN if form.pictures else _UNBROKEN_LINES):
        return [form.lines]
    runs = (form.lines - (0 if form.pictures else 2 * _RUN)) // _RUN
    return [form.lines - runs * _RUN, *[_RUN] * runs]


def may_split(problem: Problem) -> bool:
    """Whether a problem's parts stand alone, so that a page may end between them."""
    leads = [block for part in problem.parts for block in part.lead]
    return not is_worked(problem) and all(isinstance(b, Text) for b in [*problem.stem, *leads])


def as_printed(part: Part) -> Part:
    """Without what a question paper does not show, so that it is the same on more sheets."""
    return replace(part.as_asked(), rubric=part.rubric, computed=part.computed)


def working_minutes(problem: Problem) -> list[float]:
    """The share of a problem's time that goes into written working for each part."""
    if not is_worked(problem) or (points := problem.points) <= 0:
        return [0] * len(problem.parts)
    rate = problem.minutes / points
    return [
        0 if part.is_written else min(max(float(part.points * rate), 0.0), _MOST_MINUTES)
        for part in problem.parts
    ]


def has_long_captions(form: Form) -> bool:
    """Whether each entry of an answer needs a line of its own, as in matching."""
    return any(len(plain(entry)) > _SHORT_CAPTION for entry in form.entries)


def lists_entries(form: Form) -> bool:
    """Whether a page with no answer boxes must name the entries: a matching's key does not."""
    return has_long_captions(form) or bool(form.entries and form.choices)


def rectangular(table: Table) -> Table:
    """The table with its short rows filled out."""
    width = max(1, len(table.header), *map(len, table.rows))
    if {len(table.header) or width, *map(len, table.rows)} == {width}:
        return table
    header, *rows = ((*row, *[""] * (width - len(row))) for row in (table.header, *table.rows))
    return Table(header if table.header else (), tuple(rows), table.stub)


def prose_columns(table: Table) -> tuple[bool, ...]:
    """For each column of a rectangular table, whether it holds sentences, which may wrap."""
    columns = zip(*(table.rows or [table.header]), strict=True)
    return tuple([any(map(_is_prose, column)) for column in columns])


@lru_cache(maxsize=4096)
def _is_prose(cell: str) -> bool:
    return not cell.startswith("$") and len(plain(cell)) > _SHORT_CELL


def tall_rows(table: Table) -> list[bool]:
    """For each row, header included, whether it has a fraction, which overhangs its line."""
    return [any("frac" in cell for cell in row) for row in (table.header, *table.rows) if row]


def has_values(form: Form) -> bool:
    """Whether its choices are formulas with no words, which can share a line."""
    choices = zip(form.options, form.choices, strict=False)
    values = [choice for option, choice in choices if option != form.dont_know]
    return bool(values) and all(
        isinstance(span, Formula) for value in values for span in spans(value)
    )


def full_size(value: str) -> str:
    """A formula whose fractions are not shrunk to fit a line. A matrix is tall enough already."""
    return value if "matrix}" in value else value.replace(r"\frac", r"\dfrac")


def given_axes(form: Form) -> list[Picture]:
    """The axes for a sketch, unless they are empty."""
    return [
        axes
        for axes in (() if form.options else form.pictures)
        if not isinstance(axes, Figure) or any(plot.layers for plot in axes.plots)
    ]
