"""The overrides file: a TA's decisions, which every run of `grade` applies again."""

import os
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import asdict, replace

from mlexam import answers
from mlexam.classroom import deadlines
from mlexam.classroom.deadlines import LateRule, StudentRule
from mlexam.classroom.mending import mended
from mlexam.classroom.store import Class, Sheet, Store
from mlexam.errors import unknown
from mlexam.records.decisions import Correction, Decision, Mend, NewLine
from mlexam.records.exam import Exam, Rules
from mlexam.records.marks import format_points
from mlexam.system import toml_files
from mlexam.system.toml_files import Fault, Place, Section

FORMAT = 1

Comment = Annotated[str, Meta(max_length=2000)]
Number = Annotated[int, Meta(ge=1)]


class Target(Section, frozen=True):
    """One of a problem, a part or a concept item, on every sheet."""

    problem: Number = 0
    part: str = ""
    item: str = ""
    comment: Comment = ""


class NewKey(Section, frozen=True):
    part: str = ""
    item: str = ""
    answer: str | bool | int | float | tuple[str, ...] = ()
    right: str | tuple[str, ...] = ()
    wrong: str | tuple[str, ...] = ()
    pairs: dict[str, str] = field(default_factory=dict)
    solution: Annotated[str, Meta(max_length=5000)] = ""
    comment: Comment = ""

    @property
    def correction(self) -> Correction:
        texts = (_texts(self.answer), _texts(self.right), _texts(self.wrong))
        return Correction(*texts, tuple(self.pairs.items()), self.solution)


class ReMark(Section, frozen=True):
    problem: Number
    reworded: bool = False
    comment: Comment = ""


class RubricChange(Section, frozen=True):
    part: str
    line: Number
    points: Annotated[float, Meta(ge=0, le=1_000_000)] | None = None
    text: Annotated[str, Meta(max_length=2000)] = ""
    comment: Comment = ""

    @property
    def mend(self) -> Mend:
        points = None if self.points is None else _fraction(self.points)
        line = NewLine(self.line, points, self.text.strip())
        return Mend("rubric", part=self.part, reason=self.comment, line=line)


class SlipCredit(Section, frozen=True):
    part: str
    slip: str
    share: Annotated[float, Meta(ge=0, le=1)] = 1
    comment: Comment = ""


class Accept(Section, frozen=True):
    student: str
    part: str
    answer: str
    comment: Comment = ""


class SetMark(Section, frozen=True):
    student: str
    part: str
    score: Annotated[float, Meta(ge=0)]
    comment: Comment = ""


class Ruling(Section, frozen=True):
    """Says whose a submission is, or that it does not count."""

    source: str
    student: str = ""
    ignore: bool = False

    def names(self, source: str) -> bool:
        """It may give only the end of a source, so that it outlives a renamed download."""
        return f"/{source}".endswith(f"/{self.source}")


class OverridesFile(Section, frozen=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    never_lower: bool = False
    rules: Rules | None = None
    reviewed: tuple[str, ...] = ()
    carry: tuple[str, ...] = ()
    drop: tuple[Target, ...] = ()
    full_marks: tuple[Target, ...] = ()
    key: tuple[NewKey, ...] = ()
    re_mark: tuple[ReMark, ...] = ()
    rubric: tuple[RubricChange, ...] = ()
    credit: tuple[SlipCredit, ...] = ()
    accept: tuple[Accept, ...] = ()
    mark: tuple[SetMark, ...] = ()
    submission: tuple[Ruling, ...] = ()
    late: LateRule | None = None
    allowance: tuple[StudentRule, ...] = ()

    @property
    def mends(self) -> list[Mend]:
        return [mend for _, mend in self.placed_mends()]

    def placed_mends(self) -> Iterator[tuple[Place, Mend]]:
        """Each with its place in the file, in the order in which they apply."""
        for i, r in enumerate(self.re_mark):
            yield (
                ("re_mark", i),
                Mend("re-marked", r.problem, "", "", r.comment, reworded=r.reworded),
            )
        for i, key in enumerate(self.key):
            yield ("key", i), Mend("corrected", 0, key.part, key.item, key.comment, key.correction)
        for i, change in sorted(enumerate(self.rubric), key=lambda pair: pair[1].line):
            yield ("rubric", i), change.mend
        for i, one in enumerate(self.full_marks):
            yield ("full_marks", i), Mend("full", one.problem, one.part, one.item, one.comment)
        for i, one in enumerate(self.drop):
            yield ("drop", i), Mend("dropped", one.problem, one.part, one.item, one.comment)


class Overrides(OverridesFile, frozen=True):
    """`author` is the account that applies them, and `at` is when their file was saved."""

    author: str = ""
    at: str = ""

    def allowance_of(self, student: str) -> StudentRule:
        theirs = (one for one in self.allowance if one.student.casefold() == student.casefold())
        return next(theirs, StudentRule(student))

    def ruling_on(self, source: str) -> Ruling | None:
        return next((ruling for ruling in self.submission if ruling.names(source)), None)

    def about(self, student: str) -> "Overrides":
        """What bears on one student's marks, once their submissions and lateness are known."""
        key = student.casefold()
        return replace(
            self,
            reviewed=tuple(one for one in self.reviewed if one.casefold() == key),
            carry=tuple(one for one in self.carry if one.casefold() == key),
            accept=tuple(one for one in self.accept if one.student.casefold() == key),
            mark=tuple(one for one in self.mark if one.student.casefold() == key),
            allowance=(self.allowance_of(student),),
            submission=(),
            late=None,
            at="",
        )

    def on(self, student: str, exam: Exam) -> Iterator[Decision]:
        """The decisions that bear on one student's sheet, other than those of the mends."""
        parts, student = dict(exam.parts()), student.casefold()
        if student in map(str.casefold, self.carry):
            for number in range(1, len(exam.problems) + 1):
                yield Decision("carried", number, "", author=self.author, at=self.at)
        entries: list[SlipCredit | Accept | SetMark] = [*self.credit, *self.accept, *self.mark]
        for entry in entries:
            if isinstance(entry, Accept | SetMark) and entry.student.casefold() != student:
                continue
            part = parts[entry.part]
            base = Decision("set", int(entry.part[:-1]), part.name, entry.comment)
            base = replace(base, author=self.author, at=self.at)
            match entry:
                case SlipCredit(slip=slip, share=share):
                    yield replace(base, action="credited", value=slip, score=_fraction(share))
                case Accept(answer=answer):
                    yield replace(base, action="accepted", value=answer)
                case SetMark(score=score):
                    yield replace(base, score=as_meant(score, part.points))


def load_overrides(
    store: Store, group: Class, path: Path | None = None, text: str | None = None
) -> Overrides:
    """From the file named, or else from the class's own if it has one.

    With a `text`, they are what that file would give if it held that.
    """
    if path is None and text is None and not store.overrides.exists():
        return Overrides(author=account())
    path = path or store.overrides
    written = toml_files.load(
        path,
        OverridesFile,
        format=FORMAT,
        faults=partial(faults, store, group),
        names=("part", "slip"),
        verbatim=("pairs",),
        may_be_empty=True,
        text=text,
    )
    if written.late and written.late.times:  # it is named from this file's folder
        times = path.parent / written.late.times.replace("\\", "/")
        written = replace(written, late=replace(written.late, times=str(times)))
    at = saved_at(path) if text is None else ""
    return Overrides(**asdict(written), author=account(), at=at)


def account() -> str:
    return os.environ.get("USER") or os.environ.get("USERNAME", "")


def saved_at(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="seconds")


def as_meant(score: float, most: Fraction) -> Fraction:
    """A typed score. One that is the maximum as printed, which may be rounded, is all of it."""
    return most if score == float(format_points(most)) else _fraction(score)


def _texts(value: str | float | tuple[str, ...]) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (str(value),)


def _fraction(value: float) -> Fraction:
    return Fraction(value).limit_denominator(1000)


def faults(store: Store, group: Class, overrides: OverridesFile) -> Iterator[Fault]:
    """Only the first is asked for, so each check can rely on those before it."""
    sheets = {sheet.student.id.casefold(): sheet for sheet in group.sheets}
    parts = dict(store.exam(group.sheets[0]).parts())

    def sheet_of(student: str) -> Sheet | None:
        """A row of a shared variant is its number, a space and a name."""
        return sheets.get((student.split(" ")[0] if group.variants else student).casefold())

    for setting in ("reviewed", "carry"):
        for student in (name for name in getattr(overrides, setting) if not sheet_of(name)):
            yield (setting,), f"No student has the id {student!r}."
    for table in ("credit", "accept", "mark", "submission", "allowance"):
        for index, entry in enumerate(getattr(overrides, table)):
            if hasattr(entry, "part") and entry.part not in parts:
                yield (table, index, "part"), unknown("part", entry.part, parts)
            is_named = hasattr(entry, "student") and (table != "submission" or bool(entry.student))
            if is_named and not sheet_of(entry.student):
                yield (table, index, "student"), f"No student has the id {entry.student!r}."

    yield from deadlines.faults(overrides.late, overrides.allowance)
    if mends := dict(overrides.placed_mends()):
        from mlexam.classroom.mend_checks import mend_faults  # which loads SymPy

        yield from mend_faults(store, group, mends)
    for index, ruling in enumerate(overrides.submission):
        if bool(ruling.student) == ruling.ignore:
            yield ("submission", index), "Give either a student or ignore = true."
    marked: Counter[tuple[str, str]] = Counter()
    for index, mark in enumerate(overrides.mark):
        marked[mark.student.casefold(), mark.part] += 1
        if marked[mark.student.casefold(), mark.part] > 1:
            yield ("mark", index), f"{mark.student}'s mark for {mark.part} is set twice. Keep one."
        if mark.score > float(most := format_points(parts[mark.part].points)):
            yield ("mark", index, "score"), f"Part {mark.part} is marked out of {most}."
    for index, credit in enumerate(overrides.credit):
        known: set[str] = set()
        for sheet in group.every_sheet:
            exam = mended(store.exam(sheet), overrides.mends).exam
            known |= {slip.id for slip in dict(exam.parts())[credit.part].slips}
            if credit.slip in known:
                break
        else:
            yield ("credit", index, "slip"), unknown(f"slip of {credit.part}", credit.slip, known)
    for index, accept in enumerate(overrides.accept):
        theirs = sheet_of(accept.student)
        assert theirs is not None
        if parts[accept.part].is_written:
            yield ("accept", index, "part"), f"{accept.part} is a written part. Use [[mark]]."
        errors = []
        for sheet in (theirs, *group.unnamed):  # any of which they may have sat
            form = dict(store.exam(sheet).parts())[accept.part].form
            try:
                answers.read(form.kind, accept.answer, form.options, form.entries)
                break
            except answers.Unreadable as error:
                errors.append(error)
        else:
            yield ("accept", index, "answer"), f"This answer cannot be read. {errors[0]}"
