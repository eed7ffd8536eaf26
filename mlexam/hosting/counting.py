"""Chooses, from all that a student typed, the one sheet and the answers that are marked."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select

from mlexam.classroom.overrides import Overrides
from mlexam.grader.deciding import under_rubric
from mlexam.hosting import homework, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.tables import Response, Sitting
from mlexam.hosting.tries import Chosen, Draw, Judge, progress
from mlexam.records import key_file
from mlexam.records.decisions import Decision, fingerprint
from mlexam.records.exam import Exam, Part, part_id
from mlexam.records.marks import Late, PartMark


class Counted(NamedTuple):
    """`draws` says which numbers count in each problem, and `at` is the last answer's time."""

    answers: Mapping[str, str]
    draws: tuple[int, ...]
    at: float
    late: Late | None


def counted(
    db: Db, sitting: Sitting, overrides: Overrides, written: Sequence[Decision]
) -> Counted | None:
    """None if they have not started, or are in the midst of an exam."""
    is_exam = sitting.assignment.kind == "exam"
    if sitting.started is None or (is_exam and not sitting.is_over):
        return None
    if not is_exam:
        return _of_homework(db, sitting, overrides, written)
    done = sittings.responses(db, sitting, sittings.last_moment(sitting))
    window = sittings.window(sitting)
    # Time that was given after it closed is no later than the close.
    at = min(max((one.at for one in done), default=sitting.started), window.closes)
    return Counted({one.part: one.text for one in done}, (), at, window.late(at))


def sheet_with(db: Db, sitting: Sitting, draws: Sequence[int]) -> Exam:
    """It keeps its code, which names whose it is."""
    if not any(draws):
        return sitting.sheet
    drawn = zip(homework.problems(db, sitting), draws, strict=True)
    sheet = replace(sitting.sheet, problems=tuple(each[draw] for each, draw in drawn))
    return replace(sheet, digest=key_file.exam_code(sheet))


def _of_homework(
    db: Db, sitting: Sitting, overrides: Overrides, written: Sequence[Decision]
) -> Counted | None:
    """Late work counts only if it is worth its penalty, so that going on can never cost marks.

    Until the end, a draft does not count: its mark would be a try for nothing.
    """
    window, drawn, sheet = sittings.window(sitting), homework.problems(db, sitting), sitting.sheet
    own = Response.sitting_id == sitting.id, Response.at <= sittings.last_moment(sitting)
    acts = Response.act.in_(("try", "draft") if sitting.is_over else ("try",))
    times = db.scalars(select(Response.at).where(*own, acts).order_by(Response.at))
    lasts = {late.share if (late := window.late(at)) else 0: at for at in times}.values()

    def of_draw(draw: Draw, is_compared: bool) -> tuple[Fraction, Chosen]:
        judge = Judge(sheet, draw, overrides, sitting.member.details.id)
        # Not only the next: a part may have opened again behind the one that they had reached.
        unchecked = judge.as_now(window.policy).open_parts if sitting.is_over else ()
        chosen = judge.chosen(unchecked)
        marks = zip(judge.marks(chosen), judge.problem.parts, strict=True) if is_compared else ()
        return sum((_worth(*pair, written) for pair in marks), Fraction(0)), chosen

    def until(at: float) -> tuple[Fraction, Counted]:
        total, draws, late = Fraction(0), [], window.late(at)
        answers: dict[str, str] = {}
        for each in progress(drawn, sittings.responses(db, sitting, at)):
            found = [of_draw(one, len(lasts) > 1 or len(each) > 1) for one in each]
            draw = max(range(len(each)), key=lambda n: found[n][0])
            total += found[draw][0]
            answers |= {part_id(each[0].number, i): text for i, text in found[draw][1].items()}
            draws.append(draw)
        cost = late.share * sheet.points if late else 0
        return total - cost, Counted(answers, tuple(draws), at, late)

    return max(map(until, lasts), key=lambda pair: pair[0])[1] if lasts else None


def _worth(mark: PartMark, part: Part, written: Sequence[Decision]) -> Fraction:
    """A written answer may earn all its points until it is marked, so that a marker sees it."""
    if not (mark.is_unmarked and mark.typed):
        return mark.score
    here = mark.problem, mark.name, fingerprint(mark.typed)
    given = [one for one in written if (one.problem, one.part, one.made_on) == here]
    return under_rubric(given[-1], part)[0] if given else mark.max_score


def marks_for(work: Counted | None, sheet: Exam, written: Sequence[Decision]) -> list[Decision]:
    """The written marks that are for the answers that count. Any other answer is yet to mark."""
    answers = work.answers if work else {}
    here = {(int(id[:-1]), p.name, fingerprint(answers.get(id, ""))) for id, p in sheet.parts()}
    return [one for one in written if (one.problem, one.part, one.made_on) in here]
