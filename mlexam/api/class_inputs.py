"""Reads, checks and matches all that a run of `grade` for a class starts from."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.api import folders, staleness
from mlexam.api.class_results import LISTS, MARKING, MARKS, MENDS, WORKBOOK
from mlexam.classroom import audit, format_1, ledger, review_marks, written_marks
from mlexam.classroom.changes import by_person, person
from mlexam.classroom.ledger import Ledger
from mlexam.classroom.marking_sheets import SheetRow, read_sheets
from mlexam.classroom.matching import Case, match
from mlexam.classroom.mending import mended
from mlexam.classroom.overrides import Overrides, load_overrides
from mlexam.classroom.review_marks import ReviewMark
from mlexam.classroom.settling import Job
from mlexam.classroom.store import Class, Store
from mlexam.classroom.submissions import Submission, read_submissions
from mlexam.classroom.timing import timings
from mlexam.classroom.uploads import find_uploads
from mlexam.errors import InputError, warn
from mlexam.families import registry
from mlexam.paper.folder import is_in_scans
from mlexam.paper.submissions import scanned
from mlexam.records.decisions import fingerprint
from mlexam.records.exam import Exam, Rules
from mlexam.records.results import Result
from mlexam.system import parallel

_NAME = "Name the file to use with --overrides."


class Request(NamedTuple):
    """With no `paths`, the submissions of earlier runs are marked again."""

    paths: Sequence[Path]
    out: Path | None
    overrides: Path | None = None
    never_lower: bool = False
    fresh: bool = False
    column: str | None = None
    rules: Rules | None = None
    makes_pdfs: bool = True


def last_run(out: Path, group: Class) -> Ledger:
    if (out / MARKS).exists():
        last = ledger.load(out / MARKS, group)
        if last.class_id == group.id:
            return last
    elif not any((out / name).exists() for name in (*LISTS, WORKBOOK)):
        return Ledger(ledger.FORMAT, group.id, Fraction(0))
    raise InputError(
        f"{out}: this folder holds other results, which were left as they are. "
        "Choose another folder with -o."
    )


class Readers(NamedTuple):
    """How a run reads the class's files. A review remembers them, or tries another text."""

    ledger: Callable[[Path, Class], Ledger] = last_run
    overrides: Callable[[Store, Class, Path | None], Overrides] = load_overrides
    sheets: Callable[[Path], Sequence[SheetRow]] = read_sheets
    scanned: Callable[
        [Store, Overrides, Sequence[Submission]], tuple[list[Submission], list[Submission]]
    ] = scanned


class Run(NamedTuple):
    """All that is known before anyone is marked. `results` has no rows yet."""

    out: Path
    exam: Exam
    before: Ledger
    overrides: Overrides
    jobs: list[Job]
    reviewed: Sequence[ReviewMark]
    gathered: written_marks.Gathered
    results: Ledger


def results_folder(store: Store, named: Path | None) -> Path:
    out = named or store.root / "results"
    store.refuse_handouts(out)
    folders.refuse_file(out)
    return out


def prepare(
    store: Store, request: Request, given: list[Submission], out: Path, read: Readers
) -> Run:
    """Read, check and match everything. Nothing is written."""
    group = store.load()
    exam, before = store.exam(group.sheets[0]), read.ledger(out, group)
    overrides, named, kept, given = _inputs(read, store, group, request, before, given)
    if request.never_lower and not before.rows:
        warn(f"{out}: there are no earlier marks here to keep from being lowered.")

    written = {name: part for name, part in exam.parts() if part.is_written}
    if not (given or before.rows or written):
        raise InputError(f"{out}: nothing has been graded here yet, so name the submissions.")

    for_all = mended(exam, [m for m in overrides.mends if m.action == "dropped" and not m.item])
    typed = [name for name in for_all.without("dropped") if name not in written]
    submissions = [audit.with_absent_columns(one, typed) for one in (*kept, *given)]
    audit.check_rulings(overrides, submissions)
    overrides, ignored = ledger.standing_rulings(overrides, before, submissions)
    withdrawn = store.withdrawn(group, {one.answers.exam for one in submissions if one.answers})
    cases, strays = match(group, submissions, overrides, withdrawn)
    audit.check_students(overrides, (case.sheet.student.id for case in cases))
    jobs = list(_jobs(cases, before, group.variants, given))
    people = {job.who: job.before or Result(job.case.sheet.student, "missing") for job in jobs}
    times = timings(group, overrides, cases, exam.minutes)
    sheet_rows = read.sheets(out / MARKING) if written else []
    reviewed = review_marks.load(store.written)
    gathered = written_marks.gather(sheet_rows, before.written, reviewed, written, people)
    jobs = [
        job._replace(
            written=gathered.decisions.get(job.who, ()),
            faults=gathered.faults.get(job.who, ()),
            timing=timing,
        )
        for job, timing in zip(jobs, times, strict=True)
    ]
    is_unread = given and not any(one.answers for one in given)
    if is_unread and all(job.is_kept for job in jobs if job.case.seen):
        raise InputError(f"{given[0].source}: {given[0].fault} Nothing was graded.")
    held = [job.before for job in jobs if job.is_kept and job.before]
    _refuse_lost_follow_through(exam, held)
    if before.format == 1 and not named and format_1.are_undone(held, overrides, exam):
        raise InputError(f"{out}: these marks had overrides that {store.overrides} lacks. {_NAME}")

    results = Ledger(
        ledger.FORMAT,
        group.id,
        most=Fraction(0),
        strays=(*strays, *gathered.strays),
        column=before.column if request.column is None else request.column.strip(),
        variants=group.variants,
        submissions=(*kept, *given),
        ignored=ignored,
        rules=request.rules or before.rules,
        overrides=str(named.resolve()).encode(errors="replace").decode() if named else "",
        written=gathered.entries,
        sheets=before.sheets,
        mended=fingerprint(repr((overrides.mends, overrides.rules))),
        inputs=staleness.inputs(store, named, sheet_rows),
        private=staleness.way_to(store, out),
    )
    return Run(out, exam, before, overrides, jobs, reviewed, gathered, results)


def likely_overrides(store: Store, group: Class, out: Path, read: Readers) -> Overrides:
    """Those that a run would apply if it were given no submissions and no options."""
    before = read.ledger(out, group)
    last = Path(before.overrides) if before.overrides else None
    overrides = read.overrides(store, group, last if last and last.exists() else None)
    return replace(overrides, rules=overrides.rules or before.rules)


def read_named(paths: Sequence[Path], store: Store, out: Path) -> list[Submission]:
    handouts, results = store.handouts.resolve(), out.resolve()
    given = [path.resolve() for path in paths]
    # Model answers are kept in `private`, and count only when they are asked for by name.
    private = store.private.resolve()
    wants_private = any(path.is_relative_to(private) for path in given)

    def is_ours(file: Path) -> bool:
        file = file.resolve()
        is_sheet = file.match("exam.*") or file.match("all*.pdf")
        is_result = file.parent == results and file.name in (*LISTS, MARKS, MENDS, WORKBOOK)
        return (
            (is_sheet and file.suffix in (".pdf", ".html") and file.is_relative_to(handouts))
            or (file.is_relative_to(private) and not wants_private)
            or (is_result or file.parent == results / "feedback")
            or file.is_relative_to(results / MARKING)
            or is_in_scans(store.root, file)
        )

    uploads = parallel.track(find_uploads(paths, is_ours), None, "Reading")
    found = read_submissions(uploads, store.parts())
    if not found:
        raise InputError(f"{', '.join(map(str, paths))}: there is nothing here to grade.")
    return found


def _jobs(
    cases: Sequence[Case], before: Ledger, variants: bool, given: Sequence[Submission]
) -> Iterator[Job]:
    earlier, new = by_person(before, variants), {one.source for one in given}
    for case in cases:
        who = person(case.sheet.code, case.sheet.student, variants)
        is_kept = bool(case.seen) and new.isdisjoint(dict(case.seen))
        yield Job(case, earlier.get(who), is_kept, who=fingerprint(who))


def _inputs(
    read: Readers,
    store: Store,
    group: Class,
    request: Request,
    before: Ledger,
    given: list[Submission],
) -> tuple[Overrides, Path | None, list[Submission], list[Submission]]:
    """The overrides, their file if one was named, and the earlier and the new submissions."""
    load = partial(read.overrides, store, group)
    stored_work = () if request.fresh else before.submissions
    on_paper = [one for one in stored_work if one.is_scanned]
    last = Path(before.overrides) if before.overrides and (stored_work or not given) else None
    likely = request.overrides or (last if last and last.exists() else None)
    overrides = load(likely)
    typed = [one for one in stored_work if not one.is_scanned]
    kept, given = ledger.merged(group, overrides, typed, given)
    is_added_to = kept or on_paper or not given
    named = request.overrides or (_applied_again(last) if last and is_added_to else None)
    if named != likely:  # nothing was kept, so the last run's file no longer applies
        overrides = load(None)
    never_lower = overrides.never_lower or request.never_lower
    rules = request.rules or overrides.rules or before.rules
    overrides = replace(overrides, never_lower=never_lower, rules=rules)
    unchanged, changed = read.scanned(store, overrides, on_paper)
    return overrides, named, [*kept, *unchanged], [*given, *changed]


def _applied_again(overrides: Path) -> Path:
    """Without them, a run that only adds a submission would change everyone else's marks."""
    if not overrides.exists():
        raise InputError(f"{overrides}: the last run used this file, and it is gone. {_NAME}")
    warn(f"The decisions in {overrides} were applied, as in the last run.")
    return overrides


def _refuse_lost_follow_through(exam: Exam, rows: Sequence[Result]) -> None:
    """Families are never loaded on a stored file's word, so the user must name them again."""
    missing = registry.without_family(exam)
    for part in (part for row in rows for part in row.parts):
        if part.problem in missing and part.verdict == "carried":
            raise InputError(
                f"The marks so far carry errors through the family {missing[part.problem]!r}. "
                "Give the --blueprint that includes it, or they would fall."
            )
