"""A class's results as CSV: the gradebook, the files that an LMS imports, and the lists to read."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from mlexam.records.marks import Marks
from mlexam.records.results import Change, Flag, Result, Results

Cell = str | Fraction | None

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_DROPPED_BY_CANVAS = re.compile(r"(?:current|final) (?:score|points|grade)", re.IGNORECASE)


def gradebook(results: Results, problems: int) -> str:
    numbers = range(1, problems + 1)

    def row(result: Result) -> list[Cell]:
        student, marks = result.student, result.marks
        by_problem = [marks.of_problem(n) if marks else None for n in numbers]
        return [student.id, student.name, result.status, _score(marks), results.most, *by_problem]

    header = ["id", "name", "status", "score", "max_score", *(f"q{n}" for n in numbers)]
    return _csv(header, map(row, results.rows))


def canvas(results: Results, title: str) -> str:
    """A plain roster's id goes in as the SIS user id, since Canvas's own is not known."""

    def row(result: Result) -> list[Cell]:
        s = result.student
        number = s.number or ("" if s.canvas_id or s.id in (s.login, s.email, s.name) else s.id)
        login = s.login or ("" if s.canvas_id or number else s.email)
        return [s.name, s.canvas_id, number, login, s.section, _score(result.marks)]

    column = title if title and not _DROPPED_BY_CANVAS.search(title) else "Exam"
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
    points: list[Cell] = ["Points Possible", "", "", "", "", results.most]
    return _csv(header, [points, *map(row, results.rows)])


def moodle(results: Results, title: str) -> str:
    def row(result: Result) -> list[Cell]:
        s = result.student
        return [s.number or s.id, s.login, s.email, s.name, _score(result.marks)]

    header = ["ID number", "Username", "Email address", "Full name", title or "Exam"]
    return _csv(header, map(row, results.rows))


def review_rows(results: Results) -> list[tuple[str, str, str, str, str]]:
    """Each flag's id, name, status, source and reason. What needs a decision comes first."""

    def flags() -> Iterator[tuple[Flag, str, str, str]]:
        for flag in results.strays:
            yield flag, "", "", "ignored" if flag.note else "unmatched"
        for row in results.rows:
            yield from ((flag, row.student.id, row.student.name, row.status) for flag in row.flags)

    ranked = sorted(flags(), key=lambda item: item[0].note)
    return [(id, name, status, flag.source, flag.reason) for flag, id, name, status in ranked]


def review(results: Results) -> str:
    return _csv(["id", "name", "status", "source", "reason"], review_rows(results))


def changed(changes: Sequence[Change]) -> str:
    rows = (
        [c.student.id, c.student.name, _score(c.before), _score(c.after), c.why] for c in changes
    )
    return _csv(["id", "name", "before", "after", "why"], rows)


def _score(marks: Marks | None) -> Fraction | None:
    return marks.score if marks else None


def _csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (header, *rows))
    return text.getvalue()


def _cell(value: Cell) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return "" if value is None else f"{float(value):.2f}"
