"""Changes one student's marks as the overrides say. Each change leaves a note on its part."""

from fractions import Fraction

from msgspec.structs import replace

from mlexam import answers
from mlexam.classroom.overrides import Overrides
from mlexam.records.exam import Exam, Form
from mlexam.records.marks import Marks, PartMark, format_points

ACCEPTED = "This answer was accepted."
KEPT = "Kept from the earlier marking."


def adjusted(marks: Marks, exam: Exam, student_id: str, overrides: Overrides) -> Marks:
    forms = {name: part.form for name, part in exam.parts()}
    parts = (_adjusted(p, forms[p.id], student_id.casefold(), overrides) for p in marks.parts)
    return replace(marks, parts=tuple(parts))


def _adjusted(mark: PartMark, form: Form, student: str, overrides: Overrides) -> PartMark:
    """From the widest rule to the narrowest, except that a dropped part is gone for everyone."""
    for credit in overrides.credit:
        score = mark.max_score * _fraction(credit.share)
        if (credit.part, credit.slip) == (mark.id, mark.slip) and score > mark.score:
            mark = _scored(mark, score, "This slip was given credit.", credit.comment)
    for accept in overrides.accept:
        is_theirs = (accept.student.casefold(), accept.part) == (student, mark.id)
        if is_theirs and mark.read_as and _is_same(mark.read_as, accept.answer, form):
            mark = _scored(mark, mark.max_score, ACCEPTED, accept.comment)
            mark = replace(mark, verdict="correct", slip=None, message="")
    for given in overrides.mark:
        if (given.student.casefold(), given.part) == (student, mark.id):
            is_full = given.score == float(format_points(mark.max_score))
            score = mark.max_score if is_full else _fraction(given.score)
            mark = _scored(mark, score, "This mark was set by the marker.", given.comment)
    for drop in overrides.drop:
        if drop.part == mark.id:
            mark = _scored(mark, Fraction(0), "This part was dropped.", drop.comment)
            mark = replace(mark, max_score=Fraction(0))
    return mark


def not_lowered(marks: Marks, before: Marks) -> Marks:
    """Give back just enough, on the parts that fell, to keep the earlier share of the total."""
    short = before.score / before.max_score * marks.max_score - marks.score
    parts = []
    for now, then in zip(marks.parts, before.parts, strict=True):
        restored = max(
            now.max_score - then.max_score, Fraction(0)
        )  # a part that is no longer dropped
        back = min(short, then.score + restored - now.score)
        if back > 0:
            short -= back
            now = replace(now, score=now.score + back, note=f"{now.note} {KEPT}".strip())
        parts.append(now)
    return replace(marks, parts=tuple(parts))


def _is_same(typed: str, accepted: str, form: Form) -> bool:
    a, b = (
        answers.read(form.kind, text, form.options, form.entries, form.shape)
        for text in (typed, accepted)
    )
    return answers.compare(a, b).accepted


def _scored(mark: PartMark, score: Fraction, what: str, comment: str) -> PartMark:
    stop = "." if comment.strip()[-1:].isalnum() else ""
    return replace(mark, score=score, note=f"{what} {comment}".strip() + stop)


def _fraction(value: float) -> Fraction:
    return Fraction(value).limit_denominator(1000)
