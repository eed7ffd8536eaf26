"""Changes marks as people decided. Each change leaves its cause and a note on its part."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, repeat
from typing import get_args

from msgspec.structs import replace

from mlexam import answers
from mlexam.grader.carrying import Carry
from mlexam.records.decisions import Decision, OnPart, fingerprint
from mlexam.records.exam import Exam, Form, Part
from mlexam.records.marks import Marks, PartMark, format_points

NOTES = {
    "corrected": "The key of this part was corrected.",
    "no-right-option": "None of the options is right, so a marker will settle this part.",
    "rubric": "The rubric of this part was changed.",
    "credited": "This slip was given credit.",
    "accepted": "This answer was accepted.",
    "set": "This mark was set by the marker.",
    "full": "Everyone was given full marks for this part.",
    "dropped": "This part was dropped.",
    "kept": "Kept from the earlier marking.",
}


def carry_in(problem: int, decisions: Sequence[Decision]) -> Carry:
    actions = {decision.action for decision in decisions if decision.problem == problem}
    return "any" if "carried" in actions else "none" if "barred" in actions else "earned"


def decided(mark: PartMark, part: Part, decisions: Sequence[Decision]) -> PartMark:
    """From the widest decision to the narrowest, except that a dropped part is gone for all."""
    own = [d for d in decisions if (d.problem, d.part) == (mark.problem, mark.name)]
    if not own:
        return mark
    seen = fingerprint(mark.typed)
    # A mark for this very answer outweighs one for another that the student handed in.
    for decision in sorted(
        own, key=lambda d: (get_args(OnPart).index(d.action), d.made_on == seen)
    ):
        share = mark.max_score * decision.score
        match decision.action:
            case "corrected":
                mark = replace(mark, note=_note(decision)).with_cause("corrected")
            case "no-right-option":
                mark = replace(_scored(mark, Fraction(0), decision), slip=None, message="")
            case "rubric":
                mark = replace(mark, note=_note(decision) + _ceiling(part))
            case "credited" if decision.value == mark.slip and share > mark.score:
                mark = _scored(mark, share, decision)
            case "accepted" if mark.read_as and _is_same(mark.read_as, decision.value, part.form):
                mark = _scored(mark, mark.max_score, decision)
                mark = replace(mark, verdict="correct", slip=None, message="")
            case "marked":
                score, lines = under_rubric(decision, part)
                mark = replace(mark, score=score, causes=("marked",))
                mark = replace(mark, lines=lines, comment=decision.reason)
            case "set":
                mark = _scored(mark, decision.score, decision)
            case "full":
                mark = _scored(mark, mark.max_score, decision)
            case "dropped":
                mark = replace(_scored(mark, Fraction(0), decision), max_score=Fraction(0))
        if decision.action in ("marked", "set") and decision.made_on != seen:
            mark = mark.with_cause("answer-changed")
    return mark


def all_decided(marks: Marks, exam: Exam, decisions: Sequence[Decision]) -> Marks:
    pairs = zip(marks.parts, exam.parts(), strict=True)
    return replace(marks, parts=tuple(decided(mark, part, decisions) for mark, (_, part) in pairs))


def under_rubric(marked: Decision, part: Part) -> tuple[Fraction, tuple[Fraction, ...]]:
    """A written mark's score and lines, by the rubric as it now is. The part's points are the most.

    A line that was added since earns nothing. A bare total that names no lines stays as it is.
    """
    if not marked.shares:
        return marked.score, marked.lines
    shares = chain(marked.shares, repeat(Fraction(0)))
    lines = tuple(line.points * share for line, share in zip(part.rubric, shares, strict=False))
    return min(sum(lines, Fraction(0)), part.points), lines if marked.lines else ()


def not_lowered(marks: Marks, before: Marks) -> Marks:
    """Give back just enough, on the parts that fell, to keep the earlier share of the total.

    A part that is unmarked on either side has not fallen, so it counts on both as it stands now.
    Lateness is no part of the marking, so it is left out on both sides.
    """
    pairs = [
        (now, now if now.is_unmarked or then.is_unmarked else then)
        for now, then in zip(marks.parts, before.parts, strict=True)
    ]
    earlier = replace(before, parts=tuple(then for _, then in pairs), late=None)
    floor = earlier.out_of(marks.max_score)
    if floor <= replace(marks, late=None).score:
        return marks
    short = floor - sum(part.score for part in marks.parts)  # which penalties can make negative
    parts = []
    for now, then in pairs:
        no_longer_dropped = max(now.max_score - then.max_score, Fraction(0))
        back = min(short, then.score + no_longer_dropped - now.score)
        if back > 0:
            short -= back
            note = f"{now.note} {NOTES['kept']}".strip()
            now = replace(now, score=now.score + back, note=note).with_cause("kept")
        parts.append(now)
    return replace(marks, parts=tuple(parts))


def _ceiling(part: Part) -> str:
    is_over = sum(line.points for line in part.rubric) > part.points
    return f" Its lines together earn at most {format_points(part.points)}." * is_over


def _is_same(typed: str, accepted: str, form: Form) -> bool:
    a, b = (
        answers.read(form.kind, text, form.options, form.entries, form.shape)
        for text in (typed, accepted)
    )
    return answers.compare(a, b).accepted


def _scored(mark: PartMark, score: Fraction, decision: Decision) -> PartMark:
    assert decision.action not in ("carried", "barred")
    return replace(mark, score=score, note=_note(decision), causes=(decision.action,), lines=())


def _note(decision: Decision) -> str:
    stop = "." if decision.reason.strip()[-1:].isalnum() else ""
    return f"{NOTES[decision.action]} {decision.reason}".strip() + stop
