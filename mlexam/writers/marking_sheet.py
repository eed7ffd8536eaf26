"""The workbook in which people mark written answers. Each row stands alone, so it can be sorted."""

import io
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from mlexam.records.exam import RubricLine
from mlexam.records.students import Student
from mlexam.system import spreadsheets
from mlexam.writers import wording
from mlexam.writers.gradebooks import inert
from mlexam.writers.plain import plain

MAX_CELL = 32_000  # characters; Excel holds a few more
MAX_HEIGHT = 409  # points, which is Excel's limit
ROOM = 1 / 3  # the share of what can be read back that a new sheet fills
HOW = (
    "Under each mark, put x if that line is earned, or its points. Or give only a total, which is "
    "0 if nothing is earned. A row that is left empty stays unmarked. Save this in its folder, and "
    "run mlexam grade again."
)

_WIDTHS = {"part": 6, "id": 11, "name": 16, "answer": 56, "line": 26, "mark": 9, "total": 8}
_WIDTHS |= {"out": 8, "comment": 30, "marker": 11, "question": 44, "model": 56, "ref": 8}
_TO_FILL = ("mark", "total", "comment", "marker")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")


class Task(NamedTuple):
    """One answer to mark. `typed` is None if nothing was handed in.

    If its rubric was changed, it is still marked `out_of` the part's points.
    """

    ref: str
    part: str
    student: Student
    typed: str | None
    question: str
    model: str
    rubric: tuple[RubricLine, ...]
    out_of: Fraction | None = None


def workbooks(tasks: Sequence[Task]) -> Iterator[bytes]:
    """As few as can each be read back, even when saved as CSV."""
    lines = max((len(task.rubric) for task in tasks), default=0)
    rows: list[dict[str, str]] = []
    used = 0.0
    for row in (_row(task, lines) for task in tasks):
        if rows and used + _share(row) > ROOM:
            yield _workbook(rows)
            rows, used = [], 0
        rows.append(row)
        used += _share(row)
    if rows:
        yield _workbook(rows)


def _row(task: Task, lines: int) -> dict[str, str]:
    nothing = "(nothing was handed in)" if task.typed is None else "(nothing was typed)"
    row = {"part": task.part, "id": task.student.id, "name": task.student.name}
    row["answer"] = task.typed or nothing
    rubric = [f"{plain(line.text)} ({wording.points(line.points)})" for line in task.rubric]
    for number, text in enumerate([*rubric, *[""] * (lines - len(rubric))], 1):
        row |= {f"line {number}": text, f"mark {number}": ""}
    most = wording.points(task.out_of or sum((line.points for line in task.rubric), Fraction(0)))
    row |= {"total": "", "out of": most.split()[0], "comment": "", "marker": ""}
    row |= {"question": task.question, "model answer": task.model, "ref": task.ref}
    if task.out_of:  # so that a number in the row keeps its meaning if the rubric changes again
        row["ref"] += "".join(f"~{line.points}" for line in task.rubric)
    return {name: inert(_CONTROLS.sub("", text)[:MAX_CELL]) for name, text in row.items()}


def _share(row: dict[str, str]) -> float:
    """Of the limit on a spreadsheet that this row comes nearest to."""
    text = "".join(row.values())
    size = len(text.encode()) + 5 * sum(map(text.count, "&<>\"'")) + 60 * len(row)
    return max(
        (1 + text.count("\n")) / spreadsheets.MAX_ROWS,
        (len(row) + sum(map(text.count, ",;\t"))) / spreadsheets.MAX_CELLS,
        size / spreadsheets.MAX_UNPACKED,
    )


def _workbook(rows: Sequence[dict[str, str]]) -> bytes:
    from xlsxwriter import Workbook  # slow to import

    data, headings = io.BytesIO(), list(rows[0])
    kinds = [heading.split()[0] for heading in headings]
    with Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Marking")
        cell = {"valign": "top", "border": 1, "border_color": "#D6DBE0"}
        text = book.add_format({**cell, "text_wrap": True, "num_format": "@"})
        prose = book.add_format({**cell, "text_wrap": True})  # Excel shows long "@" text as ####
        entry = book.add_format({**cell, "text_wrap": True, "bg_color": "#FDF6E4"})
        faint = book.add_format({**cell, "font_color": "#59636E"})
        bold = book.add_format({**cell, "bold": True, "bg_color": "#E1E5EA"})
        sheet.write_string(0, 0, HOW)
        for across, (heading, kind) in enumerate(zip(headings, kinds, strict=True)):
            sheet.write_string(1, across, heading, bold)
            sheet.set_column(across, across, _WIDTHS[kind])
        for down, row in enumerate(rows, 2):
            for across, (heading, kind) in enumerate(zip(headings, kinds, strict=True)):
                is_spare = kind == "mark" and not row[headings[across - 1]]
                if kind in _TO_FILL:
                    sheet.write_blank(down, across, None, faint if is_spare else entry)
                else:
                    style = {"id": text, "ref": faint}.get(kind, prose)
                    sheet.write_string(down, across, row[heading], style)
            sheet.set_row(down, _height(row))
        sheet.freeze_panes(2, 2)
        sheet.autofilter(1, 0, len(rows) + 1, len(headings) - 1)
    return data.getvalue()


def _height(row: dict[str, str]) -> int:
    """Enough for the answer and the rubric. The model answer is much the same in every row."""
    lines = (
        sum(1 + len(line) // (_WIDTHS[kind] - 2) for line in text.split("\n"))
        for heading, text in row.items()
        if (kind := heading.split()[0]) in ("name", "answer", "line")
    )
    return min(15 * max(lines) + 4, MAX_HEIGHT)
