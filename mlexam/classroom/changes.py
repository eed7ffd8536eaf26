"""Whose marks differ from the last run's, and why."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.records.marks import Marks, PartMark, format_points
from mlexam.records.results import Change, Result, Results
from mlexam.records.students import Student


class Shift(NamedTuple):
    """A student's row without a decision and with it. It may make a variant's row, or end one."""

    student: Student
    before: Result | None
    after: Result | None

    @property
    def gain(self) -> Fraction:
        """In their share of the maximum, over the parts that have been marked."""
        sides = (row and row.marks for row in (self.before, self.after))
        then, now = (m.so_far.out_of(Fraction(1)) if m else Fraction(0) for m in sides)
        return now - then

    @property
    def parts(self) -> list[tuple[str, str, str]]:
        """The id of each part whose mark differs, with both marks."""
        pairs = zip(*(r.parts if r else () for r in (self.before, self.after)), strict=False)
        return [(a.id, _out_of(a), _out_of(b)) for a, b in pairs if _standing(a) != _standing(b)]


def person(sheet: str, student: Student, variants: bool) -> str:
    """What stays the same between runs. A row's id changes if its variant comes to be shared."""
    who = student.canvas_id or student.participant or student.email or student.name
    return f"{sheet} {who}" if variants else sheet


def by_person(results: Results, variants: bool) -> dict[str, Result]:
    return {person(row.sheet, row.student, variants): row for row in results.rows}


def changes(before: Results, after: Results, variants: bool) -> list[Change]:
    earlier = by_person(before, variants)
    found = []
    for now in after.rows:
        then = earlier.pop(person(now.sheet, now.student, variants), Result(now.student, "missing"))
        if why := " ".join(_reasons(then, now)):
            found.append(Change(now.student, then.marks, now.marks, why))
    gone = (row for row in earlier.values() if row.marks)
    return found + [Change(row.student, row.marks, None, "This row is gone.") for row in gone]


def shifts(before: Results, after: Results) -> list[Shift]:
    """Those whose marks or status differ."""

    def seen(row: Result | None) -> object:
        return row and (row.status, row.marks and row.marks.score, [*map(_standing, row.parts)])

    then, now = ({row.student.id: row for row in side.rows} for side in (before, after))
    pairs = ((row.student, then.get(id), now.get(id)) for id, row in (then | now).items())
    return [Shift(who, a, b) for who, a, b in pairs if a is not b and seen(a) != seen(b)]


def by_mends(rows: Sequence[Result], unmended: Sequence[Marks | None]) -> list[Change]:
    """A first run has no earlier marks, so these are held against those without the mends."""
    return [
        Change(row.student, marks, row.marks, why)
        for row, marks in zip(rows, unmended, strict=True)
        if marks and (why := " ".join(_reasons(replace(row, marks=marks), row)))
    ]


def _reasons(then: Result, now: Result) -> Iterator[str]:
    if (then.status == "excused") != (now.status == "excused"):
        yield "They are excused." if now.status == "excused" else "They are no longer excused."
    if then.marks is None or now.marks is None:
        if now.marks:
            yield f"Newly marked, from {now.source}."
        elif then.marks and now.status == "to-be-marked":
            yield "Their work is not finished."
        elif then.marks:
            yield f"Nothing could be marked this time. Last time it was {then.source}."
        return
    if then.marks.late != now.marks.late:
        yield str(now.marks.late or "It no longer counts as late.")
    pairs = list(zip(then.marks.parts, now.marks.parts, strict=True))
    changed = [(a, b) for a, b in pairs if _standing(a) != _standing(b)]
    if changed and any(a.typed != b.typed for a, b in pairs):
        yield f"The answers differ: they are now from {now.source}."
        changed = [(a, b) for a, b in changed if a.note != b.note]
    for a, b in changed:
        yield f"{b.id}: {_out_of(a)} to {_out_of(b)}. {_cause(a, b)}".strip()


def _standing(part: PartMark) -> tuple[object, ...]:
    return part.score, part.max_score, part.is_unmarked


def _cause(then: PartMark, now: PartMark) -> str:
    if now.note:
        return now.note
    if then.note:
        return "The decision about it was undone."
    if now.verdict == "written":
        return "Its mark is in doubt, or was taken back." if now.is_unmarked else ""
    return "The key or the marking has changed."


def _out_of(part: PartMark) -> str:
    if part.is_unmarked:
        return "not marked"
    return f"{format_points(part.score)}/{format_points(part.max_score)}"
