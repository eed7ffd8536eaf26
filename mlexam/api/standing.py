"""Works out a class's results as its files now stand, doing again only what has changed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from mlexam.api import class_grading
from mlexam.api.class_inputs import Readers, Request, Run, last_run, likely_overrides, prepare
from mlexam.api.class_marking import Outcome, mark_all, mark_one
from mlexam.api.class_results import MARKING, MARKS
from mlexam.api.reviewing import Standing
from mlexam.classroom.ledger import Ledger
from mlexam.classroom.marking_sheets import SheetRow, read_sheets
from mlexam.classroom.overrides import Overrides, load_overrides
from mlexam.classroom.scripts import Script
from mlexam.classroom.settling import Job
from mlexam.classroom.store import CLASS_FILE, Class, Store
from mlexam.classroom.submissions import Submission
from mlexam.errors import caught, warn
from mlexam.paper.submissions import scanned
from mlexam.records.exam import Exam
from mlexam.records.handwriting import Paper
from mlexam.records.results import Result
from mlexam.system import parallel

T = TypeVar("T")


@dataclass(frozen=True)
class FolderStanding(Standing):
    """What `grade` would give now."""

    run: Run
    outcomes: list[Outcome]

    @cached_property
    def is_published(self) -> bool:
        """Whether the files in the results folder say the same."""
        return self.results == self.run.before

    @cached_property
    def papers(self) -> dict[str, Paper]:
        """By the student's id, for those whose marks are from scanned pages."""
        return {one.row.student.id: one.paper for one in self.outcomes if one.paper}


@dataclass(frozen=True)
class _KeptStore(Store):
    """Reads each key once."""

    exams: dict[str, Exam] = field(default_factory=dict)

    def exam_with(self, code: str) -> Exam:
        if code not in self.exams:
            self.exams[code] = super().exam_with(code)
        return self.exams[code]


class _Marked(NamedTuple):
    job: Job
    overrides: Overrides
    outcome: Outcome
    exam: Exam
    warnings: list[str]

    def holds_for(self, job: Job, overrides: Overrides) -> bool:
        """Marking again on top of its own result gives that result."""
        if overrides != self.overrides:
            return False
        again = self.job._replace(before=self.outcome.row, is_kept=job.is_kept)
        return job in (self.job, again)


_Marks = dict[tuple[str, bool], _Marked]  # by student, and whether it is their second marking


class Bench:
    """Remembers what it has read and marked. It writes nothing."""

    def __init__(self, store: Store, out: Path) -> None:
        self._store, self._out = _KeptStore(store.private), out
        self._read: dict[str, tuple[object, Any, list[str]]] = {}
        self._marked: _Marks = {}
        self._tried: _Marks = {}
        self._readers = Readers(self._ledger, self._overrides, self._sheets, self._scanned)

    def now(self) -> FolderStanding | None:
        """None until the class has been graded."""
        store, out = self._store, self._out
        self._once("keys", stamp(store.private / "keys"), self._forget)
        with caught():  # they are given again with the results
            before = self._ledger(out, self._group())
            if not before.rows:
                return None
            late = self.applied().late
        times = [Path(late.times)] if late and late.times else []
        named = Path(before.overrides or store.overrides)
        own = (store.private / CLASS_FILE, store.written, named)
        files = stamp(out / MARKS, out / MARKING, *own, *times), self._scans()
        return self._once("standing", files, partial(self._work_out, self._readers, self._marked))

    def trying(self, overrides: Overrides, now: FolderStanding) -> FolderStanding:
        """With other overrides, once `now` is published. The marks are kept for when they count."""
        last = now.run.before if now.is_published else now.results
        read = self._readers._replace(ledger=lambda *_: last, overrides=lambda *_: overrides)
        standing = self._work_out(read, self._tried)
        # A decision about one student is signed with the time at which it was saved.
        unsigned = {row.student.id for row in standing.results.rows if _has_unsigned(row)}
        self._tried = {key: one for key, one in self._tried.items() if key[0] not in unsigned}
        return standing

    def applied(self) -> Overrides:
        return likely_overrides(self._store, self._group(), self._out, self._readers)

    def overrides(self, path: Path | None, text: str | None = None) -> Overrides:
        group = self._group()
        if text is None:
            return self._overrides(self._store, group, path)
        return load_overrides(self._store, group, path, text)

    def _group(self) -> Class:
        return self._once("class", stamp(self._store.private / CLASS_FILE), self._store.load)

    def _forget(self) -> None:
        for kept in (self._store.exams, self._read, self._marked, self._tried):
            kept.clear()

    def _work_out(self, read: Readers, into: _Marks) -> FolderStanding:
        scripts: dict[str, Script] = {}

        def mark(jobs: list[Job], doing: str) -> Iterator[Outcome]:
            for job in parallel.track(jobs, len(jobs), "" if self._marked else doing):
                student = job.case.sheet.student.id
                key = student, bool(job.copied)
                into[key] = one = self._mark(key, job, run.overrides)
                got = one.outcome
                unmarked = {task.part for task in got.tasks}
                scripts[student] = Script(
                    got.row, one.exam, job.who, got.script, unmarked, got.is_withheld
                )
                said.extend(one.warnings)
                yield got

        with caught() as said:
            run = prepare(self._store, Request((), self._out), [], self._out, read)
            outcomes = mark_all(run.jobs, mark)
            results = class_grading.concluded(run, outcomes)
        cases = {job.case.sheet.student.id: job.case for job in run.jobs}
        decided = run.overrides, run.reviewed, run.gathered
        return FolderStanding(
            results, scripts, cases, *decided, [*dict.fromkeys(said)], run, outcomes
        )

    def _mark(self, key: tuple[str, bool], job: Job, overrides: Overrides) -> _Marked:
        theirs = overrides.about(key[0])
        for known in (self._marked.get(key), self._tried.get(key)):
            if known and known.holds_for(job, theirs):
                return known._replace(job=job)
        with caught() as said:
            outcome, exam = mark_one(self._store, overrides, job)
        return _Marked(job, theirs, outcome, exam, said)

    def _ledger(self, out: Path, group: Class) -> Ledger:
        load = partial(last_run, out, group)
        return self._once("ledger", (stamp(out / MARKS), group), load)

    def _overrides(self, store: Store, group: Class, path: Path | None) -> Overrides:
        load = partial(load_overrides, store, group, path)
        return self._once("overrides", (stamp(path or store.overrides), group), load)

    def _sheets(self, folder: Path) -> Sequence[SheetRow]:
        return self._once("sheets", stamp(folder), partial(read_sheets, folder))

    def _scanned(
        self, store: Store, _: Overrides, earlier: Sequence[Submission]
    ) -> tuple[list[Submission], list[Submission]]:
        """By the saved overrides, since judging the scans by others would write their files."""
        saved = self.applied()
        keys = [mend for mend in saved.mends if mend.action in ("corrected", "re-marked")]
        basis = (self._scans(), saved.rules, keys, earlier)
        return self._once("scanned", basis, partial(scanned, store, saved, earlier))

    def _scans(self) -> object:
        """Pages are only ever added, which shows in their folder's own stamp."""
        scans = self._store.root / "scans"
        return stamp(scans / "answers"), _own_stamps(sorted(scans.glob("[!.]*")))

    def _once(self, name: str, stamped: object, read: Callable[[], T]) -> T:
        """The stamp is taken first, so that a file that changes as it is read is read again."""
        if name not in self._read or self._read[name][0] != stamped:
            with caught() as said:
                value = read()
            self._read[name] = stamped, value, said
        _, value, said = self._read[name]
        for message in said:
            warn(message)
        return cast(T, value)


def stamp(*paths: Path) -> object:
    """Differs once any of the files, or any file within the folders, has been written."""
    return _own_stamps(one for top in paths for one in (top, *sorted(top.rglob("*"))))


def _own_stamps(paths: Iterable[Path]) -> object:
    stamps = []
    for path in paths:
        with suppress(OSError):
            stat = path.stat()
            stamps.append((path, stat.st_ino, stat.st_mtime_ns, stat.st_size))
    return stamps


def _has_unsigned(row: Result) -> bool:
    return any(not decision.at for decision in row.decisions)
