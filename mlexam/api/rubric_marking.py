"""Marks a class's written answers one at a time, in the review."""

from collections.abc import Mapping
from datetime import UTC, datetime
from fractions import Fraction
from typing import NamedTuple

from mlexam.api.reviewing import Review, Standing
from mlexam.classroom import written_marks
from mlexam.classroom.mark_cells import BadCell
from mlexam.classroom.marking_sheets import SheetRow
from mlexam.classroom.review_marks import Ref, ReviewMark
from mlexam.classroom.scripts import Script
from mlexam.classroom.written_marks import Claim
from mlexam.errors import InputError
from mlexam.grader.deciding import under_rubric
from mlexam.records.decisions import Decision, fingerprint
from mlexam.records.exam import Part
from mlexam.records.marks import PartMark, format_points
from mlexam.records.scans import WAITING


class Answer(NamedTuple):
    """One student's answer to a written part, with its `mark` unless they have none at all.

    `claims` are the marking sheets', and `given` is its latest mark in the review.
    """

    script: Script
    ref: Ref
    mark: PartMark | None
    claims: list[Claim]
    given: ReviewMark | None
    is_doubted: bool

    @property
    def part(self) -> Part:
        return self.script.asked(self.ref.part)[1]

    @property
    def waits(self) -> bool:
        return self.is_doubted or self.ref.part in self.script.to_mark

    @property
    def state(self) -> str:
        """Differs once anything that its marker was shown has changed."""
        shown = [str(self.ref), self.given.id if self.given else "", repr(self.part.rubric)]
        return fingerprint(*shown, *sorted({claim.id for claim in self.claims}))

    @property
    def decision(self) -> Decision | None:
        """The mark that counts, or else the review's own where that is disputed."""
        if self.given:
            return self.given.decision
        own = [c.decision for c in self.claims if c.ref == self.ref] if not self.waits else []
        return own[-1] if own else None


def queue(standing: Standing, id: str) -> list[Answer]:
    """Those who handed nothing in are left out, unless every script is on paper.

    So is an answer whose page is missing, which one press of a key would give nothing.
    """
    scripts = [one for one in standing.scripts.values() if one.row.status != "excused"]
    if any(one.row.seen for one in scripts):
        scripts = [one for one in scripts if one.row.marks]
    answers = [answer(standing, script, id) for script in scripts]
    answers = [one for one in answers if not (one.mark and one.mark.typed == WAITING)]
    return [
        one
        for one in answers
        if one.waits or (one.mark and {"dropped", "full"}.isdisjoint(one.mark.causes))
    ]


def answer(standing: Standing, script: Script, id: str) -> Answer:
    mark = script.mark(id)
    ref = Ref(script.who, id, fingerprint(mark.typed if mark else ""))
    gathered, key = standing.gathered, (script.who, id)
    claims = gathered.claims.get(key, [])
    return Answer(script, ref, mark, claims, standing.given.get(ref), key in gathered.doubted)


def cells(decision: Decision | None, part: Part) -> dict[str, str]:
    """A mark as a marker would type it, under the headings of a marking sheet."""
    if not decision:
        return {}
    score, lines = under_rubric(decision, part)
    typed = {"comment": decision.reason, "total": "" if lines else format_points(score)}
    for number, (share, points) in enumerate(zip(decision.shares, lines, strict=False), 1):
        typed[f"mark {number}"] = {Fraction(1): "x", Fraction(0): ""}.get(
            share, format_points(points)
        )
    return typed


def give(
    desk: Review, student: str, id: str, typed: Mapping[str, str], form: str, shown: str
) -> None:
    """`form` is the id of the form, and `shown` is the answer's state when that was made."""
    with desk.locked():
        standing = desk.graded()
        if any(mark.id == form for mark in standing.reviewed):
            return
        one = answer(standing, standing.scripts[student], id)
        if one.state != shown:
            raise InputError(
                "This answer, its mark or its rubric has changed since the page was shown, so "
                "nothing was saved. Look again, and save if your mark still stands."
            )
        new, old = _decision(one, typed, desk.marker), one.decision
        if one.waits or cells(new, one.part) != cells(old, one.part):
            seen = tuple(sorted({claim.id for claim in one.claims}))
            mark = ReviewMark(form, student, one.ref, new, seen)
            desk.save_written([*standing.reviewed, mark])


def undo(desk: Review, form: str) -> ReviewMark | None:
    """Take back the mark that a form gave, if it is still its answer's latest."""
    with desk.locked():
        standing = desk.graded()
        found = next((mark for mark in standing.given.values() if mark.id == form), None)
        if found:
            left = [mark for mark in standing.reviewed if mark is not found]
            desk.save_written(left)
        return found


def _decision(one: Answer, typed: Mapping[str, str], marker: str) -> Decision:
    """It is read as a row of a marking sheet is, except that nothing at all earns nothing."""
    part, now = one.part, datetime.now(UTC).isoformat(timespec="seconds")
    lines = {f"mark {n}": typed.get(f"mark {n}", "") for n in range(1, len(part.rubric) + 1)}
    total = "" if any(lines.values()) else typed.get("total", "")
    if not total:
        lines = {heading: text or "0" for heading, text in lines.items()}
    said = {"total": total, "comment": typed.get("comment", ""), "marker": marker}
    row, rubric = SheetRow("", "", now, lines | said), [line.points for line in part.rubric]
    try:
        decision = written_marks.as_decision(one.ref, row, part, rubric)
    except BadCell as error:
        raise InputError(f"Nothing was saved. {error}") from None
    if not decision:
        raise InputError("Nothing was saved. To take a mark back, use Undo.")
    return decision
