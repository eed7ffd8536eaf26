"""Chooses, from all that a student typed, the one sheet and the answers that are marked."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.classroom.mending import mended
from mlexam.hosting import homework, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.homework import Draw
from mlexam.hosting.tables import Response, Sitting
from mlexam.practice import answering
from mlexam.records import key_file
from mlexam.records.decisions import Mend
from mlexam.records.exam import Credit, Exam, Problem, part_id
from mlexam.records.marks import Late


class Counted(NamedTuple):
    """`draws` says which numbers count in each problem, and `at` is the last answer's time."""

    answers: Mapping[str, str]
    draws: tuple[int, ...]
    at: float
    late: Late | None


def counted(db: Db, sitting: Sitting, mends: Sequence[Mend]) -> Counted | None:
    """None if they have not started, or are in the midst of an exam."""
    is_exam = sitting.assignment.kind == "exam"
    if sitting.started is None or (is_exam and not sitting.is_over):
        return None
    done = sittings.responses(db, sitting, sittings.last_moment(sitting))
    if not is_exam:
        return _of_homework(db, sitting, done, mends)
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
    db: Db, sitting: Sitting, done: Sequence[Response], mends: Sequence[Mend]
) -> Counted | None:
    """Late work counts only if it is worth its penalty, so that going on can never cost marks.

    Until the end, a draft does not count: its mark would be a try for nothing.
    """
    done = [one for one in done if sitting.is_over or one.act != "draft"]
    if not done:
        return None
    window, drawn, sheet = sittings.window(sitting), homework.problems(db, sitting), sitting.sheet

    @cache
    def problem(number: int, draw: int) -> Problem:
        own = homework.with_problems(sheet, {number: drawn[number - 1][draw]})
        return mended(own, mends).exam.problems[number - 1]

    def until(at: float, is_compared: bool) -> tuple[Fraction, Counted]:
        total, draws, late = Fraction(0), [], window.late(at)
        answers: dict[str, str] = {}
        for each in homework.progress(drawn, (one for one in done if one.at <= at)):
            wants_score = is_compared or len(each) > 1
            found = [_best(problem(d.number, d.draw), d, sheet.credit, wants_score) for d in each]
            draw = max(range(len(each)), key=lambda n: found[n][0])
            total += found[draw][0]
            answers |= {part_id(each[0].number, i): text for i, text in found[draw][1].items()}
            draws.append(draw)
        cost = late.share * sheet.points if late else 0
        return total - cost, Counted(answers, tuple(draws), at, late)

    def share(at: float) -> Fraction:
        return late.share if (late := window.late(at)) else Fraction(0)

    times = sorted(one.at for one in done if one.act != "close") or [done[0].at]
    lasts = {share(at): at for at in times}.values()
    return max((until(at, len(lasts) > 1) for at in lasts), key=lambda pair: pair[0])[1]


def _best(
    problem: Problem, draw: Draw, credit: Credit, wants_score: bool
) -> tuple[Fraction, dict[int, str]]:
    """Each part's best try in turn, under the keys as they are now, and what those score.

    An answer that was typed and never checked is one more try, unless it would cost marks.
    """
    chosen: dict[int, str] = {}

    def scores(typed: Mapping[int, str]) -> list[Fraction]:
        return [mark.score for mark in answering.mark(problem, typed, credit, "earned")]

    for index, tries in enumerate(draw.parts):
        texts = [one.text for one in tries.checked]
        if index == draw.next_part and tries.box and tries.box.text not in ("", *texts):
            texts = [*(texts or [""]), tries.box.text]
        if texts[1:]:
            texts = [max(reversed(texts), key=lambda text: scores(chosen | {index: text})[index])]
        if texts:
            chosen[index] = texts[0]
    return sum(scores(chosen) if wants_score and chosen else (), Fraction(0)), chosen
