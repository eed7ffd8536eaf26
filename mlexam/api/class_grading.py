"""Grades a class's submissions, and writes its results folder."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from mlexam import files, parallel
from mlexam.api import folders
from mlexam.classroom import audit, lookalikes
from mlexam.classroom.analysis import analyse
from mlexam.classroom.changes import by_person, changes, person
from mlexam.classroom.matching import match
from mlexam.classroom.overrides import Overrides, load_overrides
from mlexam.classroom.settling import settle
from mlexam.classroom.store import Class, Store, file_name
from mlexam.classroom.submissions import Submission, read_submissions
from mlexam.classroom.uploads import find_uploads
from mlexam.errors import InputError, warn
from mlexam.grader.results import as_json
from mlexam.records import stored
from mlexam.records.results import Change, Results, Statistics
from mlexam.writers import gradebooks, html

FORMAT = 1
MARKS = "marks.json"
MAX_BYTES = 500 * files.MEGABYTE
LISTS = ("gradebook.csv", "canvas.csv", "moodle.csv", "review.csv", "changes.csv", "report.html")


class GradedClass(NamedTuple):
    results: Results
    changes: list[Change]
    statistics: Statistics | None
    out: Path


def grade_class(
    paths: Sequence[Path],
    store: Store,
    out: Path | None,
    overrides_file: Path | None,
    never_lower: bool,
) -> GradedClass:
    group, out = store.load(), out or store.root / "results"
    overrides = Overrides()
    if overrides_file or store.overrides.exists():
        overrides = load_overrides(overrides_file or store.overrides, store, group)
    overrides = replace(overrides, never_lower=overrides.never_lower or never_lower)
    store.refuse_handouts(out)
    before = _last_run(out, group)
    if never_lower and not before.rows:
        warn(f"{out}: there are no earlier marks here to keep from being lowered.")

    exam, dropped = store.exam(group.sheets[0]), {drop.part for drop in overrides.drop}
    points = {name: part.points for name, part in exam.parts() if name not in dropped}
    submissions = _read(paths, store, out)
    audit.check_rulings(overrides, submissions)
    cases, strays = match(group, submissions, overrides)
    audit.check_students(overrides, (case.sheet.student.id for case in cases))
    strays += audit.absent_columns(submissions, list(points))

    if not before.rows:  # this claims the folder, so that an interrupted run can be repeated
        files.write(out / MARKS, stored.dumps(before))
    files.remove_drafts(out)
    earlier = by_person(before, group.variants)
    jobs = [(case, earlier.get(person(case.sheet.student, group.variants))) for case in cases]
    rows, prints = [], []
    for result, page, one in parallel.each(partial(settle, store, overrides), jobs, "Marking", 40):
        rows.append(result)
        prints.append(one)
        if page:
            files.write(_feedback(out, result.student.id), page)
    audit.check_effects(overrides, rows)

    noted = tuple(lookalikes.with_notes(rows, prints))
    results = Results(FORMAT, group.id, sum(points.values(), Fraction(0)), noted, tuple(strays))
    changed = changes(before, results, group.variants)
    statistics = analyse([row.marks for row in rows if row.marks])
    documents = (
        gradebooks.gradebook(results, len(exam.problems)),
        gradebooks.canvas(results, exam.title),
        gradebooks.moodle(results, exam.title),
        gradebooks.review(results),
        gradebooks.changed(changed),
        html.class_report_html(exam, results, statistics, changed),
    )
    folders.write_all(out, dict(zip(LISTS, documents, strict=True)))
    for gone in {r.student.id for r in before.rows} - {r.student.id for r in rows if r.marks}:
        _feedback(out, gone).unlink(missing_ok=True)
    # Last, so that the run after an interrupted one still compares with the last whole run.
    files.write(out / MARKS, stored.dumps(results))
    return GradedClass(results, changed, statistics, out)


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
        "review": [
            dict(zip(("id", "name", "status", "source", "reason"), row, strict=True))
            for row in gradebooks.review_rows(results)
        ],
        "changes": [
            {
                "id": change.student.id,
                "before": float(change.before.score) if change.before else None,
                "after": float(change.after.score) if change.after else None,
                "why": change.why,
            }
            for change in graded.changes
        ],
        "statistics": statistics
        and statistics._asdict()
        | {
            "parts": [part._asdict() for part in statistics.parts],
            "slips": [slip._asdict() for slip in statistics.slips],
        },
    }


def _read(paths: Sequence[Path], store: Store, out: Path) -> list[Submission]:
    handouts, results = store.handouts.resolve(), out.resolve()
    given = [path.resolve() for path in paths]
    # Model answers are kept in `private`, and count only when they are asked for by name.
    private = store.private.resolve()
    wants_private = any(path.is_relative_to(private) for path in given)

    def is_ours(file: Path) -> bool:
        file = file.resolve()
        is_sheet = file.match("exam.*") or file.match("all*.pdf")
        is_result = file.parent == results and file.name in (*LISTS, MARKS)
        return (
            (is_sheet and file.suffix in (".pdf", ".html") and file.is_relative_to(handouts))
            or (file.is_relative_to(private) and not wants_private)
            or (is_result or file.parent == results / "feedback")
        )

    uploads = parallel.track(find_uploads(paths, is_ours), None, "Reading")
    found = [submission for upload in uploads for submission in read_submissions(upload)]
    if not found:
        raise InputError(f"{', '.join(map(str, paths))}: there is nothing here to grade.")
    return found


def _last_run(out: Path, group: Class) -> Results:
    folders.refuse_file(out)
    if (out / MARKS).exists():
        last = stored.load(out / MARKS, Results, what="marks file", format=FORMAT, limit=MAX_BYTES)
        if last.class_id == group.id:
            return last
    elif not any((out / name).exists() for name in LISTS):
        return Results(FORMAT, group.id, Fraction(0))
    raise InputError(
        f"{out}: this folder holds other results, which were left as they are. "
        "Choose another folder with -o."
    )


def _feedback(out: Path, student_id: str) -> Path:
    return out / "feedback" / f"{file_name(student_id)}.html"
