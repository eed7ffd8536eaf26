"""Grades a class's submissions, with what its results folder holds from earlier runs."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from mlexam.api import class_results, feedback
from mlexam.api.class_inputs import Readers, Request, Run, prepare, read_named, results_folder
from mlexam.api.class_marking import Outcome, mark_all, mark_one
from mlexam.api.class_results import MARKING, MARKS, GradedClass
from mlexam.api.feedback import Feedback
from mlexam.classroom import audit
from mlexam.classroom.changes import by_mends, changes
from mlexam.classroom.ledger import Ledger
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.settling import Job
from mlexam.classroom.store import Store
from mlexam.errors import InputError
from mlexam.paper.folder import is_in_scans
from mlexam.records import stored
from mlexam.records.exam import Exam
from mlexam.records.results import MendReport
from mlexam.system import files, parallel
from mlexam.writers import gradebooks, marking_sheet

FEWEST_TYPED, FEWEST_SCANNED = 40, 6  # students who repay starting worker processes
BATCH = 5  # scripts marked in a row, which keeps the marking in the processor's caches


@parallel.sharing_workers()
def grade_class(store: Store, request: Request) -> GradedClass:
    out = results_folder(store, request.out)
    if request.column:
        gradebooks.check_column(request.column)
    # The marking sheets are read in any case, and are nobody's submission.
    sheets = (out / MARKING).resolve()
    named = [path for path in request.paths if not path.resolve().is_relative_to(sheets)]
    # So are the scanned scripts, all together.
    paths = [path for path in named if not is_in_scans(store.root, path)]
    if request.fresh and not named:
        raise InputError("--fresh forgets every submission, so name those that are to be marked.")
    if len(store.load().sheets) >= FEWEST_TYPED:
        parallel.load_ahead(__name__, "mlexam.authoring")
    given = read_named(paths, store, out) if paths else []
    with files.locked(out):
        run = prepare(store, request, given, out, Readers())
        if not run.before.rows:  # this claims the folder, so an interrupted run can be repeated
            files.write(out / MARKS, stored.dumps(run.before))
        files.remove_drafts(out)
        on_paper: dict[str, Feedback] = {}
        outcomes = mark_all(run.jobs, partial(_with_pages, store, run, on_paper))
        graded = publish(run, outcomes, concluded(run, outcomes))
        if request.makes_pdfs:  # last, so that stopping this slow step loses no marks
            feedback.write_pdfs(out, on_paper.values())
        return graded


def concluded(run: Run, outcomes: Sequence[Outcome]) -> Ledger:
    rows = tuple(one.row for one in outcomes)
    audit.check_effects(run.overrides, rows)
    return replace(run.results, most=max(one.most for one in outcomes), rows=rows)


def publish(run: Run, outcomes: Sequence[Outcome], results: Ledger) -> GradedClass:
    """Write all but the feedback pages. The caller holds the folder's lock."""
    from mlexam.classroom.analysis import analyse, backlog  # the workers need not load NumPy

    before, rows = run.before, results.rows
    sheets = _new_sheets(outcomes, run.gathered.listed)
    names = class_results.sheet_names(run.out, before.sheets, len(sheets))
    results = replace(results, sheets=max(names, default=before.sheets))
    unmended = [next((e.before for e in one.effects.values()), None) for one in outcomes]
    graded = GradedClass(
        results,
        changes(before, results, results.variants) if before.rows else by_mends(rows, unmended),
        analyse([one.script for one in outcomes if one.script and one.row.has_script]),
        _mend_reports(run.overrides, outcomes),
        backlog([one.script for one in outcomes if one.script]),
        list(names.values()),
        run.out,
        kept=sum(job.is_kept and bool(row.marks) for job, row in zip(run.jobs, rows, strict=True)),
        column=gradebooks.column(results, run.exam.title),
        is_first=not before.rows,
    )
    on_paper = [one.row.student.id for one in outcomes if one.paper]
    class_results.write(graded, run.exam, before, sheets, on_paper)
    return graded


def _new_sheets(outcomes: Sequence[Outcome], listed: set[str]) -> list[bytes]:
    """For the answers that want a mark, and have no row in the sheets that there are."""
    tasks = [task for one in outcomes for task in one.tasks if task.ref not in listed]
    missing = {one.row.student for one in outcomes if one.row.status == "missing"}
    if any(one.row.seen for one in outcomes) and all(task.student in missing for task in tasks):
        return []  # the others handed theirs in, so nothing waits
    return list(marking_sheet.workbooks(sorted(tasks, key=lambda t: (len(t.part), t.part))))


def _mend_reports(overrides: Overrides, outcomes: Sequence[Outcome]) -> list[MendReport]:
    reports = []
    for index, mend in enumerate(overrides.mends):
        effects = [one.effects[index] for one in outcomes if index in one.effects]
        parts = (part for one in outcomes for part in one.script)
        asked = (part.question for part in parts if mend.names(part.mark.id, part.item))
        reports.append(MendReport(mend, effects, "" if mend.problem else next(asked, "")))
    audit.check_mends(reports)
    return reports


def _with_pages(
    store: Store, run: Run, on_paper: dict[str, Feedback], jobs: list[Job], doing: str
) -> Iterator[Outcome]:
    """Each scanned script's feedback is added to `on_paper`."""
    is_scanned = any(one.paper for job in jobs for one in job.case.own)
    least, size = (FEWEST_SCANNED, 1) if is_scanned else (FEWEST_TYPED, BATCH)
    batches = [jobs[start : start + size] for start in range(0, len(jobs), size)]
    marked = partial(_batch_with_pages, store, run.overrides, run.out)
    for outcomes, scanned in parallel.each(marked, batches, doing, least // size):
        on_paper |= {theirs.student: theirs for theirs in scanned}
        yield from outcomes


def _batch_with_pages(
    store: Store, overrides: Overrides, out: Path, jobs: list[Job]
) -> tuple[list[Outcome], list[Feedback]]:
    """Their outcomes, and the feedback of those whose scripts were scanned."""
    marked = [mark_one(store, overrides, job) for job in jobs]
    everyone = [theirs for one, exam in marked if (theirs := feedback_for(store, exam, one))]
    for theirs in everyone:
        feedback.write_page(out, theirs)
    return [one for one, _ in marked], [theirs for theirs in everyone if theirs.paper]


def feedback_for(store: Store, exam: Exam, one: Outcome) -> Feedback | None:
    marks = one.row.marks
    return Feedback(store.root, one.row.student.id, exam, marks, one.paper) if marks else None
