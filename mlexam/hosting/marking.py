"""Marks an assignment's class with the grader that `mlexam grade` uses, and stores the marks.

A student is marked again only when their basis changes: their work, their times, or a decision
that bears on them. So an upgrade changes no mark, and a before and after is worked out once.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import delete, select, update

from mlexam.api.class_marking import mark_one
from mlexam.classroom import lookalikes, term, written_marks
from mlexam.classroom.deadlines import StudentRule
from mlexam.classroom.matching import Case
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.review_marks import ReviewMark
from mlexam.classroom.settling import Copied, Job
from mlexam.classroom.store import Sheet, Store
from mlexam.classroom.submissions import Submission
from mlexam.classroom.timing import Timing
from mlexam.errors import MlexamError, caught
from mlexam.grader.answer_files import Answer, AnswerFile
from mlexam.hosting import assignments, counting, decisions, logs, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.records import Marked, Ruled
from mlexam.hosting.tables import Assignment, Mark, Sitting, Working, WrittenMark
from mlexam.records.decisions import Decision, fingerprint
from mlexam.records.exam import Exam
from mlexam.records.results import Flag, Result

SOURCE = "online"
KEPT_FOR = 3600  # seconds, for which marks that do not count may still be wanted by a preview
MAX_REMEMBERED = 5000

Name = tuple[str, float]  # a basis, and when it was marked

_remembered: dict[Name, Marked] = {}


class NotReady(MlexamError):
    """More is left to mark than there was time for."""

    def __init__(self, done: int, of: int) -> None:
        super().__init__(f"The marks are being worked out: {done} of {of} so far.")
        self.done, self.of = done, of


@dataclass(frozen=True)
class Sheets(Store):
    """A class's keys, where they are not files."""

    private: Path = Path()
    find_exam: Callable[[str], Exam] = field(kw_only=True)

    def exam_with(self, code: str) -> Exam:
        return self.find_exam(code)


class Found(NamedTuple):
    """A sitting's marks, as they were worked out on its `edits`. `name` is theirs alone."""

    sitting: Sitting
    edits: int
    name: Name
    marked: Marked


class _Wanted(NamedTuple):
    """A sitting to be marked, with the decisions that bear on it."""

    sitting: Sitting
    edits: int
    decided: list[Ruled]
    copied: Copied | None
    basis: str


def who(sitting: Sitting) -> str:
    """What written marks know a student as, here and in a class's folder."""
    return fingerprint(sitting.code)


def case_of(sitting: Sitting, submission: Submission | None) -> Case:
    case = Case(Sheet(sitting.member.details, sitting.code, sitting.digest))
    if submission:
        case.own, case.seen = [submission], [(submission.source, submission.fingerprint)]
    return case


def mark_sitting(
    db: Db,
    sitting: Sitting,
    overrides: Overrides,
    written: Sequence[Decision] = (),
    copied: Copied | None = None,
) -> Marked:
    """A failure is one student's alone, and leaves their marks pending."""
    student = sitting.member.details
    excusal = StudentRule(student.id, excused=sitting.is_excused)
    overrides = replace(overrides, allowance=(excusal,))
    before = db.scalar(select(Mark.record).where(Mark.sitting_id == sitting.id))
    work = sheet = submission = None
    try:
        with caught():
            work = counting.counted(db, sitting, overrides, written)
            sheet = counting.sheet_with(db, sitting, work.draws if work else ())
            written = counting.marks_for(work, sheet, written)
            if work:
                typed = {id: Answer(text, SOURCE) for id, text in work.answers.items()}
                submission = Submission(SOURCE, (), AnswerFile(SOURCE, sheet.code, "", typed, ()))
            job = Job(case_of(sitting, submission), before.row if before else None, copied=copied)
            timing = Timing({"": work.late} if work and work.late else {})
            job = job._replace(who=who(sitting), written=written, timing=timing)
            one, exam = mark_one(Sheets(find_exam=lambda _: sheet), overrides, job)
    except (MlexamError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        logs.failure(f"marking sitting {sitting.id}", error)
        cause = str(error) if isinstance(error, MlexamError) else "The server's log says where."
        flag = Flag(SOURCE, f"mlexam could not mark it. {cause}")
        row = Result(student, "needs-review", flags=(flag,), sheet=sitting.code)
        return Marked(row, sitting.sheet.points, submission)
    return Marked(
        one.row,
        one.most,
        submission,
        work.draws if work else (),
        work.at if work else None,
        None if exam == sitting.sheet else exam,
        tuple(t.part for t in one.tasks if work and (sitting.is_over or work.answers.get(t.part))),
        one.is_withheld,
        tuple(one.prints.keys.items()),
        one.prints.others,
        one.prints.unexplained,
    )


class Marking:
    """The class under the decisions that are in force, or under `others`."""

    def __init__(
        self, db: Db, assignment: Assignment, others: Sequence[Ruled] | None = None
    ) -> None:
        self._db, self._assignment = db, assignment
        db.refresh(assignment, ["version", "policy"])  # before anything that it vouches for
        self.version = assignment.version
        self.sittings = assignments.class_of(db, assignment)
        self.decided = decisions.in_force(db, assignment) if others is None else others
        self.reviewed = self._reviewed()
        self._decided_on: dict[int | None, list[Ruled]] = defaultdict(list)  # None is everyone
        for ruled in self.decided:
            self._decided_on[ruled.sitting].append(ruled)
        self._written_ids: dict[str, list[str]] = defaultdict(list)
        for ref, id in {mark.ref: mark.id for mark in self.reviewed}.items():
            self._written_ids[ref.who].append(id)
        exam = assignment.sample
        parts = {id: part for id, part in exam.parts() if part.is_written} if exam else {}
        people = {who(one): Result(one.member.details, "missing") for one in self.sittings}
        with caught():  # of the marks of someone who has left
            self.gathered = written_marks.gather([], (), self.reviewed, parts, people)
        query = select(Working.basis, Working.at).join(Sitting)
        self._stored = db.pairs(query.where(Sitting.assignment_id == assignment.id))
        self._used: set[str] = set()

    def run(self, seconds: float, most: float = inf) -> list[Found]:
        """Raises `NotReady` if it would take longer, and keeps what was marked by then.

        It does not begin if more than `most` students are left to mark.
        """
        stop = time.monotonic() + seconds
        with assignments.families_of(self._assignment):
            first = self._mark([*map(self._wanted, self.sittings)], stop, most)
            prints = [one.marked.prints for one in first]
            owners = [one.member.details for one in self.sittings]
            suspects = [
                self._wanted(one.sitting, Copied(owners[like.owner], like.parts))
                for one, like in zip(first, lookalikes.find(prints, prints), strict=True)
                if like
            ]
            again = {one.sitting: one for one in self._mark(suspects, stop, most)}
        return [again.get(one.sitting, one) for one in first]

    def adopt(self, found: Sequence[Found]) -> None:
        """Make them the marks that count, but for any that are out of date already."""
        db, assignment = self._db, self._assignment
        with db.writing(assignment):
            if assignment.version != self.version:
                return
            assignment.is_stale = False
            own = Sitting.assignment_id == assignment.id
            query = select(Mark.sitting_id, Mark.basis).join(Sitting).where(own)
            bases = db.pairs(query)
            new = {one.sitting.id: one for one in found if bases.get(one.sitting.id) != one.name[0]}
            settled = self._settle(o for o in found if o.sitting.is_stale or o.sitting.id in new)
            changed = sorted(settled & new.keys())
            # In a few statements, since on SQLite every student's answers wait for this.
            held = select(Mark).where(Mark.sitting_id.in_(changed))
            marks = {mark.sitting_id: mark for mark in db.scalars(held)}
            for id in changed:
                db.add(_filled(marks.get(id) or Mark(sitting_id=id), new[id], db.now()))
            old = db.now() - KEPT_FOR
            unused = [b for b, at in self._stored.items() if at < old and b not in self._used]
            db.execute(delete(Working).where(Working.basis.in_(unused[:1000])))

    def _settle(self, found: Iterable[Found]) -> set[int]:
        """The sittings that have not been edited since, which are then no longer stale."""
        by_edits, settled = defaultdict(list), set[int]()
        for one in found:
            by_edits[one.edits].append(one.sitting.id)
        for edits, ids in by_edits.items():
            same = update(Sitting).where(Sitting.id.in_(ids), Sitting.edits == edits)
            settled.update(self._db.scalars(same.values(is_stale=False).returning(Sitting.id)))
        return settled

    def _reviewed(self) -> list[ReviewMark]:
        own = Sitting.assignment_id == self._assignment.id
        query = select(WrittenMark.record).join(Sitting).where(own).order_by(WrittenMark.id)
        return list(self._db.scalars(query))

    def _wanted(self, sitting: Sitting, copied: Copied | None = None) -> _Wanted:
        decided = [*self._decided_on[None], *self._decided_on[sitting.id]]
        basis = _basis(sitting, decided, self._written_ids[who(sitting)], copied)
        return _Wanted(sitting, sitting.edits, decided, copied, basis)

    def _mark(self, wanted: Sequence[_Wanted], stop: float, most: float) -> list[Found]:
        left = [one for one in wanted if one.basis not in self._stored]
        new: list[Working] = []
        for one in left if len(left) <= most else ():
            if new and time.monotonic() >= stop:
                break
            given = self.gathered.decisions.get(who(one.sitting), ())
            overrides = decisions.overrides_of(one.decided)
            record = mark_sitting(self._db, one.sitting, overrides, given, one.copied)
            self._stored[one.basis] = at = self._db.now()
            new.append(Working(sitting_id=one.sitting.id, basis=one.basis, at=at, record=record))
            _remember((one.basis, at), record)
        self._store(new)
        if len(new) < len(left):
            raise NotReady(len(self.sittings) - len(left) + len(new), len(self.sittings))
        self._used.update(one.basis for one in wanted)
        names = {one.sitting.id: (one.basis, self._stored[one.basis]) for one in wanted}
        records = self._records(names)
        return [
            Found(one.sitting, one.edits, name, records[name])
            for one, name in zip(wanted, names.values(), strict=True)
        ]

    def _store(self, new: Sequence[Working]) -> None:
        """Another process may have marked the same, or a student may have been erased."""
        if new:
            db, ids = self._db, [row.sitting_id for row in new]
            with db.writing(self._assignment):
                present = set(db.scalars(select(Sitting.id).where(Sitting.id.in_(ids))))
                done = set(db.scalars(select(Working.basis).where(Working.sitting_id.in_(ids))))
                db.add_all(r for r in new if r.sitting_id in present and r.basis not in done)

    def _records(self, names: Mapping[int, Name]) -> dict[Name, Marked]:
        """`names` are by sitting."""
        found = {name: _remembered[name] for name in names.values() if name in _remembered}
        if absent := {id: name[0] for id, name in names.items() if name not in found}:
            wanted = Working.sitting_id.in_(absent), Working.basis.in_(absent.values())
            query = select(Working.sitting_id, Working.record).where(*wanted)
            for id, record in self._db.pairs(query).items():
                found[names[id]] = record
                _remember(names[id], record)
        if len(found) < len(names):
            raise NotReady(len(self.sittings) - len(names) + len(found), len(self.sittings))
        return found


def bring_up_to_date(db: Db, assignment: Assignment, seconds: float) -> None:
    marking = Marking(db, assignment)
    marking.adopt(marking.run(seconds))


def current(sitting: Sitting, marked: Marked) -> Result:
    """Their row, with their details as the roster now has them."""
    student, row = sitting.member.details, marked.row
    if row.student == student:
        return row
    return replace(row, student=student, marks=row.marks and replace(row.marks, name=str(student)))


def _basis(
    sitting: Sitting, decided: Sequence[Ruled], written: Sequence[str], copied: Copied | None
) -> str:
    """It must be the same in every release, so it is made of what is stored, as it is stored."""
    rule, due = sitting.assignment.policy, sittings.window(sitting).due
    work = f"{sitting.code} {sitting.edits} {due:.0f} {rule.late_days} {rule.per_day}"
    ruled = (f"{one.key} {one.value} {one.made_on}" for one in decided)
    like = f"{copied.owner.id} {' '.join(copied.parts)}" if copied else ""
    return fingerprint(work, like, " ".join(written), *ruled)


def _filled(mark: Mark, one: Found, now: float) -> Mark:
    marked, marks = one.marked, one.marked.row.marks
    mark.basis, mark.at, mark.record = one.name[0], now, marked
    mark.standing = term.outcome(marked.row).standing
    mark.score, mark.most = (marks.score, marks.max_score) if marks else (None, marked.most)
    return mark


def _remember(name: Name, record: Marked) -> None:
    _remembered[name] = record
    if len(_remembered) > MAX_REMEMBERED:
        del _remembered[next(iter(_remembered))]
