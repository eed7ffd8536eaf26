"""A class's results as tables: the gradebook, the files that an LMS imports, and lists to read."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from fractions import Fraction

from msgspec.structs import replace

from mlexam.errors import InputError
from mlexam.records.marks import Marks, format_points
from mlexam.records.results import Change, Flag, MendReport, Result, Results
from mlexam.records.students import Student
from mlexam.records.term import Outcome, TermRow

Cell = str | Fraction | None
ReviewRow = tuple[str, str, str, str, str]

MAX_COLUMN = 255  # Canvas's limit on a title

TERM_HEADER = ("id", "name", "standing", "total", "grade")
TERM_COLUMN = "mlexam total"
_CANVAS_HEADER = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NO_NUMBER = re.compile(r"@|^participant \d", re.I)
_DROPPED_BY_CANVAS = re.compile(r"(?:current|final|override) (?:score|points|grade)", re.I)


def gradebook(results: Results, problems: int) -> str:
    header, *rows = _gradebook(results, problems)
    return as_csv(header, rows)


def workbook(results: Results, problems: int) -> bytes:
    """The gradebook with typed cells, so that Excel keeps accents and leading zeros."""
    return _workbook(_gradebook(results, problems))


def term(rows: Sequence[TermRow], as_workbook: bool) -> bytes | str:
    """Every score is a percentage. One that is pending or excused is blank."""

    def percent(outcome: Outcome) -> Cell:
        return None if outcome.share is None else 100 * outcome.share

    def notes(row: TermRow) -> str:
        said = [f"{name} {o.standing}" for name, o in row.exams.items() if o.standing != "final"]
        return "; ".join([*said, *(f"{name} dropped" for name in row.dropped)])

    header = [*TERM_HEADER, *rows[0].groups, *rows[0].exams, "notes"]
    table: list[list[Cell]] = [
        [
            *(row.student.id, row.student.name, row.total.standing, percent(row.total), row.grade),
            *map(percent, (*row.groups.values(), *row.exams.values())),
            notes(row),
        ]
        for row in rows
    ]
    return _workbook([header, *table]) if as_workbook else as_csv(header, table)


def _workbook(rows: Iterable[Sequence[Cell]]) -> bytes:
    from xlsxwriter import Workbook  # slow to import

    data = io.BytesIO()
    with Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same marks, the same bytes
        sheet = book.add_worksheet("Gradebook")
        heading, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        number = book.add_format({"num_format": "0.00"})
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(down, across, cell, text if down else heading)
                elif cell is not None:
                    sheet.write_number(down, across, float(_cell(cell)), number)
        sheet.freeze_panes(1, 2)
        sheet.autofit()
    return data.getvalue()


def column(results: Results, title: str) -> str:
    """The heading of the scores. Canvas overwrites the assignment that has the same title."""
    name = "Exam" if _DROPPED_BY_CANVAS.search(title) else " ".join(title.split())[:200] or "Exam"
    return results.column or f"{name} [{results.class_id[:6]}]"


def check_column(heading: str) -> None:
    if _DROPPED_BY_CANVAS.search(heading) or heading.strip() in _CANVAS_HEADER:
        raise InputError(f"Canvas has its own use for a column named {heading!r}. Choose another.")
    if len(heading) > MAX_COLUMN or not heading.isprintable() or _FORMULA.match(heading):
        raise InputError(
            f"A column's name is one line of up to {MAX_COLUMN} characters, and starts with none "
            "of = + - @."
        )


def canvas(results: Results, heading: str) -> str:
    excused = [r.student for r in results.rows if r.status == "excused"]
    scores = [*_scores(results), *((_as_known(s, results.variants), "EX") for s in excused)]
    return _canvas(scores, heading, results.most)


def moodle(results: Results, heading: str) -> str:
    return _moodle(_scores(results), heading, results.most)


def term_for_lms(rows: Sequence[TermRow], is_canvas: bool) -> str:
    """Each total that there is, as a percentage."""
    shares = ((_as_known(row.student, row.is_variant), row.total.share) for row in rows)
    scores = [(student, 100 * share) for student, share in shares if share is not None]
    return (_canvas if is_canvas else _moodle)(scores, TERM_COLUMN, Fraction(100))


def is_term_header(cells: Sequence[str], lms: str | None) -> bool:
    """Whether this row heads a term's file of ours: that for an LMS, or else its gradebook."""
    if lms:
        return [list(cells)] == [*csv.reader(term_for_lms((), lms == "canvas").splitlines())][:1]
    return tuple(cells[:5]) == TERM_HEADER and cells[-1] == "notes"


def _canvas(scores: Iterable[tuple[Student, Cell]], heading: str, most: Fraction) -> str:
    """A plain roster's id goes in as the SIS user id, since Canvas's own is not known."""
    rows: list[list[Cell]] = [["Points Possible", "", "", "", "", most]]
    for s, score in scores:
        login = s.login or ("" if s.canvas_id or s.number else s.email)
        rows.append([s.name, s.canvas_id, s.number, login, s.section, score])
    return as_csv([*_CANVAS_HEADER, heading], rows)


def _moodle(scores: Iterable[tuple[Student, Cell]], heading: str, most: Fraction) -> str:
    """The email leads, since Moodle's form takes the first column for its own user id."""
    column = f"{heading} (out of {format_points(most)})"
    rows = ([s.email, s.login, s.number, s.name, score] for s, score in scores)
    return as_csv(["Email address", "Username", "ID number", "Full name", column], rows)


def exported(results: Results) -> list[Result]:
    """The rows for an LMS. A blank score would erase the mark or the excusal that is there."""
    return [row for row in results.rows if row.has_score]


def review_rows(results: Results) -> list[ReviewRow]:
    """Each flag's id, name, status, source and reason. What needs review comes first."""
    return [*flag_rows(results, are_notes=False), *flag_rows(results, are_notes=True)]


def flag_rows(results: Results, are_notes: bool) -> list[ReviewRow]:
    """Those of what needs review, or else of the notes, which need nothing."""

    def flags() -> Iterator[tuple[Flag, tuple[str, str, str]]]:
        for flag in results.strays:
            yield flag, ("", "", "ignored" if flag.note else "unmatched")
        for row in results.rows:
            yield from (
                (flag, (row.student.id, row.student.name, row.status)) for flag in row.flags
            )

    return [(*who, flag.source, flag.reason) for flag, who in flags() if flag.note == are_notes]


def review(results: Results) -> str:
    return as_csv(["id", "name", "status", "source", "reason"], review_rows(results))


def changed(changes: Sequence[Change]) -> str:
    rows = (
        [c.student.id, c.student.name, _score(c.before), _score(c.after), c.why] for c in changes
    )
    return as_csv(["id", "name", "before", "after", "why"], rows)


def mended(reports: Sequence[MendReport]) -> str:
    """Each total is of the parts that have been marked."""
    rows: Iterator[list[Cell]] = (
        [str(mend), s.id, s.name, a.score, a.so_far.max_score, b.score, b.so_far.max_score]
        for mend, effects, _ in reports
        for s, a, b in effects
    )
    return as_csv(["mend", "id", "name", "before", "before_max", "after", "after_max"], rows)


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _gradebook(results: Results, problems: int) -> Iterator[list[Cell]]:
    """A score that lacks an unmarked part is blank, so that no formula takes it for a low one."""
    numbers, is_scaled = range(1, problems + 1), not results.has_one_maximum
    is_unfinished = any(row.marks and row.marks.unmarked for row in results.rows)
    more = ["scaled_score"] * is_scaled + ["score_so_far", "to_be_marked"] * is_unfinished
    is_late = any(row.marks and row.marks.late for row in results.rows)
    more += ["late_penalty"] * is_late
    yield ["id", "name", "status", "score", "max_score", *(f"q{n}" for n in numbers), *more]
    for row in results.rows:
        marks = None if row.status == "excused" else row.marks
        waiting = {part.problem for part in row.parts if part.is_unmarked}
        score, most = None if waiting else _score(marks), marks.max_score if marks else results.most
        scores = marks.by_problem() if marks else {}
        cells = [None if n in waiting else scores.get(n) for n in numbers]
        if is_scaled:
            cells.append(marks.out_of(results.most) if marks and not waiting else None)
        if is_unfinished:
            cells += [_score(marks), marks.unmarked if marks else None]
        if is_late:
            cells.append(marks.late.share * marks.max_score if marks and marks.late else None)
        yield [row.student.id, row.student.name, row.status, score, most, *cells]


def _scores(results: Results) -> Iterator[tuple[Student, Cell]]:
    for row in exported(results):
        score = row.marks.out_of(results.most) if row.marks else None
        yield _as_known(row.student, results.variants), score


def _as_known(s: Student, is_variant: bool) -> Student:
    """A student as an LMS knows them. An id is their number, unless it stands in for one."""
    is_other = s.id in (s.login, s.email, s.name, s.canvas_id) or _NO_NUMBER.search(s.id)
    number = s.number or ("" if is_other or is_variant else s.id)
    email = s.email or (s.id if "@" in s.id else "")
    return replace(s, name=s.name or s.id, number=number, email=email)


def _score(marks: Marks | None) -> Fraction | None:
    return marks.score if marks else None


def as_csv(header: Sequence[Cell], rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in (header, *rows))
    return text.getvalue()


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return inert(value)
    return "" if value is None else f"{float(value):.2f}"
