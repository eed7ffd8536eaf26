"""An assignment as the review screens see it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from mlexam.api.reviewing import Preview, Review, Standing
from mlexam.classroom import audit, ledger, overrides
from mlexam.classroom.changes import shifts
from mlexam.classroom.entries import Edit, Entry
from mlexam.classroom.ledger import Ledger
from mlexam.classroom.questions import answered
from mlexam.classroom.review_marks import ReviewMark
from mlexam.classroom.scripts import Attempt, Script
from mlexam.classroom.store import Sheet
from mlexam.errors import InputError, caught
from mlexam.hosting import assignments, decisions, marking, progress, retries
from mlexam.hosting.database import Db
from mlexam.hosting.marking import Found, Marking, NotReady
from mlexam.hosting.policy import local
from mlexam.hosting.records import Ruled, Trial
from mlexam.hosting.tables import Assignment, Decided, Drawn, Response, Sitting, WrittenMark
from mlexam.records.exam import Exam
from mlexam.records.handwriting import Handwriting
from mlexam.records.results import Result

PATIENCE = 0.25  # seconds of marking in a request. The worker does the rest.
MAX_MARKED = 30  # students. With more than this to mark, a request leaves them all to the worker
MAX_SCRIPTS = 1500  # that are remembered, unless one class has more

_scripts: dict[object, Script] = {}


class _Now(NamedTuple):
    marking: Marking
    found: list[Found]
    standing: Standing


class HostedReview(Review):
    """It lasts for one request. Whatever needs marks raises `NotReady` until there are some."""

    def __init__(self, db: Db, assignment: Assignment, marker: str) -> None:
        self._db, self._assignment, self.marker = db, assignment, marker
        self._worked: _Now | NotReady | None = None
        self._rows = cache(lambda: {_entry(r).id: r for r in decisions.rows(db, assignment)})

    @property
    def exam(self) -> Exam:
        if not (sample := self._assignment.sample):
            raise InputError("This assignment has no problems yet.")
        return sample

    def standing(self) -> Standing | None:
        now = self._now().standing if self._assignment.is_published else None
        return now if now and now.scripts else None

    def sheets(self) -> Sequence[Sheet]:
        return [case.sheet for case in self.graded().cases.values()]

    def decisions(self) -> list[Entry]:
        return list(map(_entry, self._rows().values()))

    def where_decided(self) -> str:
        return ""

    def signature(self, entry: Entry) -> str:
        row = self._rows()[entry.id]
        return f"{row.author}, {local(row.at, self._assignment.course.zone):%d %b %Y, %H:%M}"

    def handwriting(self, standing: Standing, student: str, *parts: str) -> Handwriting | None:
        return None

    def status(self, row: Result) -> str:
        """Work is neither missing nor graded while there is time for it."""
        is_plain = row.status in ("missing", "graded")
        return self._stages.get(row.student.id, row.status) if is_plain else row.status

    @cached_property
    def _stages(self) -> dict[str, str]:
        going = [one for one in self._now().marking.sittings if not one.is_over]
        stages = progress.stages(self._db, self._assignment, going)
        return {one.member.details.id: stage for one, stage in zip(going, stages, strict=True)}

    def other_tries(self) -> list[Attempt]:
        own = Sitting.assignment_id == self._assignment.id, Response.act == "try"
        query = select(Response.sitting_id, Response.part, Response.draw, Response.told)
        found, tried = {one.sitting.id: one for one in self._now().found}, []
        for id, part, draw, told in self._db.execute(query.join(Sitting).where(*own)):
            draws = found[id].marked.draws if id in found else ()
            if told and draws and draws[int(part[:-1]) - 1] == draw:
                said = {
                    name: getattr(told.answer, name) for name in ("typed", "read_as", "verdict")
                }
                counting = (one for one in _script(found[id]).attempts() if one.mark.id == part)
                tried += [one._replace(mark=replace(one.mark, **said)) for one in counting]
        return tried

    def preview(self, edit: Edit) -> Preview:
        before, edit = self.graded(), edit.within(self.decisions())
        if not (edit.added or edit.removed):
            return Preview(edit, [], [])
        decided = self._after(edit)
        self._check(decided)
        try:
            after = self._work_out(decided).standing
        except NotReady:
            with self._db.writing(self._assignment):
                self._assignment.trial = Trial(tuple(decided))
            raise
        said = [message for message in after.warnings if message not in before.warnings]
        changed = shifts(before.results, after.results)
        said += retries.cautions(self._now().marking.sittings, changed, self._db.now())
        return Preview(edit, changed, said)

    def decide(self, edit: Edit, shown: str) -> Preview:
        """The preview is worked out with no lock, so the save checks that it still holds."""
        db, assignment = self._db, self._assignment
        preview, version = self.preview(edit), self._now().marking.version
        if preview.id != shown or preview.is_empty:
            return preview
        added = [decisions.ruled(one, self._now().marking.sittings) for one in preview.edit.added]
        with db.writing(assignment):
            if assignment.version != version:
                raise InputError("Something else was decided just now. Look again, and save.")
            for row in (self._rows()[entry.id] for entry in preview.edit.removed):
                row.undone_by, row.undone_at = self.marker, db.now()
            for one in added:
                row = Decided(assignment_id=assignment.id, author=self.marker, at=db.now())
                row.key, row.value = one.key, one.value
                row.sitting_id, row.made_on = one.sitting, one.made_on
                db.add(row)
            assignments.changed(assignment)
        self._forget()
        self.publish()
        return preview

    def publish(self) -> None:
        with suppress(NotReady):  # the worker will
            self._now().marking.adopt(self._now().found)

    @contextmanager
    def locked(self) -> Iterator[None]:
        version = self._now().marking.version
        with self._db.writing(self._assignment):
            if self._assignment.version != version:
                self._forget()
            yield

    def save_written(self, marks: Sequence[ReviewMark]) -> None:
        db, now = self._db, self._now().marking
        before, after = ({one.id for one in each} for each in (now.reviewed, marks))
        if before - after:
            own = Sitting.assignment_id == self._assignment.id
            for row in db.scalars(select(WrittenMark).join(Sitting).where(own)).all():
                if row.record.id not in after:
                    db.delete(row)
        ids = {marking.who(sitting): sitting.id for sitting in now.sittings}
        db.add_all(
            WrittenMark(sitting_id=ids[m.ref.who], record=m) for m in marks if m.id not in before
        )
        assignments.changed(self._assignment)
        self._forget()

    def _forget(self) -> None:
        self._worked = None
        self._rows.cache_clear()

    def _now(self) -> _Now:
        if self._worked is None:
            try:
                self._worked = self._work_out(None)
            except NotReady as error:
                self._worked = error
        if isinstance(self._worked, NotReady):
            raise self._worked
        return self._worked

    def _after(self, edit: Edit) -> list[Ruled]:
        gone = {entry.id for entry in edit.removed}
        kept = [decisions.as_ruled(row) for id, row in self._rows().items() if id not in gone]
        return kept + [decisions.ruled(one, self._now().marking.sittings) for one in edit.added]

    def _check(self, decided: Sequence[Ruled]) -> None:
        """As an overrides file is checked."""
        now = self._now()
        exams = {one.sitting.code: one.sitting for one in now.found}
        store = marking.Sheets(find_exam=lambda code: exams[code].sheet)
        group = replace(self._assignment.group, sheets=tuple(self.sheets()))
        wanted = decisions.overrides_of(decisions.of_class(decided, now.marking.sittings))
        if wanted.submission:
            raise InputError("Work that was done here is always its student's own.")
        for _, cause in overrides.faults(store, group, wanted):
            raise InputError(cause)

    def _work_out(self, decided: Sequence[Ruled] | None) -> _Now:
        marked = Marking(self._db, self._assignment, decided)
        found = marked.run(PATIENCE, MAX_MARKED)
        unseen = [one.sitting for one in found if _key(one) not in _scripts]
        sheets = select(Drawn).where(Drawn.sitting_id.in_([one.id for one in unseen]))
        drawn = {row.sitting_id: row.exam for row in self._db.scalars(sheets)} if unseen else {}
        for sitting in (one for one in unseen if one.id in drawn):
            sitting.sheet = drawn[sitting.id]
        scripts = {one.sitting.member.details.id: _script(one) for one in found}
        for old in list(_scripts)[: -max(MAX_SCRIPTS, len(found))]:
            del _scripts[old]
        cases = [marking.case_of(one.sitting, one.marked.submission) for one in found]
        most = max((one.marked.most for one in found), default=self._assignment.points)
        rows = tuple(script.row for script in scripts.values())
        applied = decisions.overrides_of(decisions.of_class(marked.decided, marked.sittings))
        with caught() as said:
            audit.check_effects(applied, rows)
        standing = Standing(
            Ledger(ledger.FORMAT, self._assignment.group.id, most, rows),
            scripts,
            dict(zip(scripts, cases, strict=True)),
            applied,
            marked.reviewed,
            marked.gathered,
            said,
        )
        return _Now(marked, found, standing)


def _entry(row: Decided) -> Entry:
    return decisions.entry_of(decisions.as_ruled(row))


def _key(one: Found) -> object:
    return one.name, one.sitting.member.details


def _script(one: Found) -> Script:
    sitting, marked = one.sitting, one.marked
    if (key := _key(one)) not in _scripts:
        row, exam = marking.current(sitting, marked), marked.exam or sitting.sheet
        parts = answered(exam, row.marks) if row.marks and row.status != "excused" else []
        _scripts[key] = Script(
            row, exam, marking.who(sitting), parts, {*marked.to_mark}, marked.is_withheld
        )
    _scripts[key] = _scripts.pop(key)  # so that it is the last to be dropped
    return _scripts[key]
