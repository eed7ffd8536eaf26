"""What a run of `grade` for a class comes to, as its results folder and as JSON."""

from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple

from mlexam.api import feedback, folders
from mlexam.classroom import ledger
from mlexam.classroom.ledger import Ledger
from mlexam.errors import warn
from mlexam.grader.results import as_json
from mlexam.records import stored
from mlexam.records.exam import Exam
from mlexam.records.marks import Marks
from mlexam.records.results import Backlog, Change, MendReport, PartStatistics, Results, Statistics
from mlexam.system import files
from mlexam.writers import gradebooks, html
from mlexam.writers.plain import plain

MARKS, WORKBOOK, MENDS, MARKING = "marks.json", "gradebook.xlsx", "mends.csv", "marking"
LISTS = ("gradebook.csv", "canvas.csv", "moodle.csv", "review.csv", "changes.csv", "report.html")


class GradedClass(NamedTuple):
    """`kept` counts the students whose marks rest on earlier runs' submissions alone.

    `sheets` are the new marking sheets. If this run `is_first`, its `changes` are the mends'.
    """

    results: Results
    changes: list[Change]
    statistics: Statistics | None
    mends: list[MendReport]
    backlog: list[Backlog]
    sheets: list[Path]
    out: Path
    kept: int
    column: str
    is_first: bool


def sheet_names(out: Path, last: int, wanted: int) -> dict[int, Path]:
    """By number, names that no marking sheet has had. One that a marker took away may come back."""
    paths = ((n, out / MARKING / f"marking-{n}.xlsx") for n in count(last + 1))
    return dict(islice(((n, path) for n, path in paths if not path.exists()), wanted))


def write(
    graded: GradedClass, exam: Exam, before: Ledger, sheets: Sequence[bytes], scanned: Sequence[str]
) -> None:
    """`scanned` are the ids of those whose marks are from paper."""
    results, out = graded.results, graded.out
    saved = out / "gradebook-earlier.xlsx"
    if before.format == 1 and (out / WORKBOOK).exists() and not saved.exists():
        files.write(saved, files.read_bytes(out / WORKBOOK, ledger.MAX_BYTES))
        warn(f"Your own {WORKBOOK} is now {saved}, as each run writes a new one.")
    for path, sheet in zip(graded.sheets, sheets, strict=True):
        files.write(path, sheet)
    pages = {
        row.student.id: feedback.page_name(row.student.id) for row in results.rows if row.marks
    }
    documents = (
        gradebooks.gradebook(results, len(exam.problems)),
        gradebooks.canvas(results, graded.column),
        gradebooks.moodle(results, graded.column),
        gradebooks.review(results),
        gradebooks.changed(graded.changes),
        html.class_report_html(
            exam,
            results,
            graded.statistics,
            () if graded.is_first else graded.changes,
            graded.mends,
            graded.backlog,
            pages,
            {id: feedback.pdf_name(id) for id in scanned},
        ),
    )
    folders.write_all(out, dict(zip(LISTS, documents, strict=True)))
    files.write(out / WORKBOOK, gradebooks.workbook(results, len(exam.problems)))
    if graded.mends:
        files.write(out / MENDS, gradebooks.mended(graded.mends))
    else:
        (out / MENDS).unlink(missing_ok=True)
    feedback.remove(out, (row.student.id for row in (*before.rows, *results.rows)), pages)
    # Last, so that the run after an interrupted one still compares with the last whole run.
    files.write(out / MARKS, stored.dumps(results))


def class_as_json(graded: GradedClass) -> dict[str, Any]:
    """What `grade --json` prints for a class. Keys may be added to it, and never removed."""
    results, statistics = graded.results, graded.statistics
    unmarked: dict[str, Any] = {"score": None, "max_score": float(results.most), "parts": []}
    return {
        "students": [
            (as_json(row.marks) if row.marks else unmarked)
            | {"id": row.student.id, "name": row.student.name, "status": row.status}
            for row in results.rows
        ],
        "kept": graded.kept,
        "review": [
            dict(zip(("id", "name", "status", "source", "reason"), row, strict=True))
            for row in gradebooks.review_rows(results)
        ],
        "changes": [
            {"id": change.student.id, **_totals(change.before, change.after), "why": change.why}
            for change in graded.changes
        ],
        "mends": [
            {
                "mend": str(mend),
                "students": [{"id": s.id, **_totals(a, b)} for s, a, b in effects],
            }
            for mend, effects, _ in graded.mends
        ],
        "to_be_marked": {part: students for part, _, students in graded.backlog},
        "statistics": statistics
        and statistics._asdict()
        | {
            "parts": [*map(_part_as_json, statistics.parts)],
            "items": [*map(_part_as_json, statistics.items)],
            "slips": [
                slip._replace(question=plain(slip.question), option=plain(slip.option))._asdict()
                for slip in statistics.slips
            ],
        },
    }


def _totals(before: Marks | None, after: Marks | None) -> dict[str, float | None]:
    sides = {"before": before, "after": after}
    scores = {name: float(marks.score) if marks else None for name, marks in sides.items()}
    return scores | {f"{n}_max": float(m.so_far.max_score) if m else None for n, m in sides.items()}


def _part_as_json(part: PartStatistics) -> dict[str, Any]:
    options = [option._replace(text=plain(option.text))._asdict() for option in part.options]
    return part._asdict() | {"question": plain(part.question), "options": options}
