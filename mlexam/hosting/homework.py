"""Homework is checked a part at a time, in order, with a set number of tries."""

from collections.abc import Sequence
from fractions import Fraction

from sqlalchemy import select

from mlexam.classroom.overrides import Overrides
from mlexam.errors import InputError, caught
from mlexam.exam.drawing import draw_sheet
from mlexam.hosting import decisions, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.policy import NEVER
from mlexam.hosting.records import Told
from mlexam.hosting.tables import Act, Decided, Redrawn, Response, Sitting
from mlexam.hosting.tries import Draw, Judge, progress
from mlexam.practice import answering
from mlexam.records.exam import Problem, part_id

ATTEMPTS = 20  # at drawing numbers that a student has not had


def problems(db: Db, sitting: Sitting) -> list[list[Problem]]:
    """Each problem's draws, the first of which is the sheet's own."""
    found = [[problem] for problem in sitting.sheet.problems]
    query = select(Redrawn).where(Redrawn.sitting_id == sitting.id).order_by(Redrawn.draw)
    for row in db.scalars(query):
        found[row.number - 1].append(row.problem)
    return found


def state(
    db: Db, sitting: Sitting, number: int | None = None, until: float = NEVER
) -> list[list[Draw]]:
    """Each problem's draws. Homework's are as they stand now: all, or the one with this number."""
    found = progress(problems(db, sitting), sittings.responses(db, sitting, until))
    if sitting.assignment.kind == "exam":
        return found
    made = _made(db, sitting)
    overrides, policy = _in_force(made), sitting.assignment.policy
    any_undone = any(row.undone_at for row in made)
    with caught():
        return [
            [_judge(sitting, one, overrides).as_now(policy, any_undone) for one in draws]
            if number in (None, draws[0].number)
            else draws
            for draws in found
        ]


def overrides_of(db: Db, sitting: Sitting) -> Overrides:
    return _in_force(_made(db, sitting))


def _made(db: Db, sitting: Sitting) -> list[Decided]:
    made = decisions.ever_made(db, sitting.assignment)
    return [row for row in made if row.sitting_id in (None, sitting.id)]


def _in_force(made: Sequence[Decided]) -> Overrides:
    return decisions.overrides_of(decisions.as_ruled(row) for row in made if not row.undone_at)


def check(db: Db, sitting: Sitting, draw: Draw, index: int, text: str, seen: int) -> bool:
    """Spend a try on an answer, and say whether one was. `seen` is how many its form had seen.

    An answer that cannot be read, or has been tried, costs none. It is kept as a draft.
    """
    tries, name = draw.parts[index], part_id(draw.number, index)
    reading = answering.preview(draw.problem, index, text)
    is_new = reading.read_as not in ("", *(one.read_as for one in tries.told))
    is_next = index == draw.next_part and seen == len(tries.checked)
    if is_next and is_new and not reading.fault and len(text) <= sittings.MAX_TEXT:
        earlier = {i: one.best.typed for i, one in enumerate(draw.parts) if one.best}
        with caught():
            judge = _judge(sitting, draw, overrides_of(db, sitting))
            told = judge.told(earlier, index, text, db.now())
        most = answering.tries_at(draw.problem.parts[index], sitting.assignment.policy.tries)
        with db.writing(sitting):
            if _is_as_seen(db, sitting, draw, name, seen):
                _add(db, sitting, draw, name, "try", text, Told(told))
                if told.score >= told.max_score or seen + 1 >= most:
                    _add(db, sitting, draw, name, "close")
                sittings.changed(sitting)
                return True
    if text:
        sittings.keep(db, sitting, name, text, draw=draw.draw)
    return False


def go_on(db: Db, sitting: Sitting, draw: Draw, index: int) -> None:
    """Give up a part's remaining tries."""
    name, seen = part_id(draw.number, index), len(draw.parts[index].checked)
    with db.writing(sitting):
        if index == draw.next_part and _is_as_seen(db, sitting, draw, name, seen):
            _add(db, sitting, draw, name, "give up")
            sittings.changed(sitting)


def draws_left(sitting: Sitting, draws: Sequence[Draw]) -> int:
    """A problem that a person marks is drawn once, and so is one whose numbers are fixed."""
    assignment, first = sitting.assignment, draws[0]
    left = assignment.policy.draws - len(draws)
    if left <= 0 or any(part.is_written for part in first.problem.parts):
        return 0
    return left if assignment.group.layout[first.number - 1].is_random else 0


def redraw(db: Db, sitting: Sitting, draws: Sequence[Draw]) -> None:
    """Fresh numbers, once the last have been worked through."""
    last, group = draws[-1], sitting.assignment.group
    if last.next_part is not None or not draws_left(sitting, draws):
        return
    place, stream = group.layout[last.number - 1], (group.secret, sitting.code, last.number)
    for attempt in range(ATTEMPTS):
        with caught():
            fresh = draw_sheet(
                group.blueprint, [place], *stream, len(draws), attempt, rules=group.rules
            ).problems[0]
        is_new = all(fresh.given != one.problem.given for one in draws)
        if is_new and _outline(fresh) == _outline(last.problem):
            break
    else:
        raise InputError("This problem has no other numbers that fit.")
    with db.writing(sitting):
        key = sitting.id, last.number, len(draws)
        if sittings.is_running(sitting, db.now()) and not db.get(Redrawn, key):
            db.add(Redrawn(sitting_id=key[0], number=key[1], draw=key[2], problem=fresh))


def _judge(sitting: Sitting, draw: Draw, overrides: Overrides) -> Judge:
    return Judge(sitting.sheet, draw, overrides, sitting.member.details.id)


def _outline(problem: Problem) -> list[tuple[str, Fraction]]:
    return [(part.name, part.points) for part in problem.parts]


def _is_as_seen(db: Db, sitting: Sitting, draw: Draw, part: str, tries: int) -> bool:
    """Whether time is left, and no other tab has acted on the part. The caller holds the lock."""
    here = Response.sitting_id == sitting.id, Response.part == part, Response.draw == draw.draw
    acts = db.scalars(select(Response.act).where(*here, Response.act != "draft")).all()
    is_same = acts.count("try") == tries and "give up" not in acts
    return is_same and sittings.is_running(sitting, db.now() - db.waited)


def _add(
    db: Db,
    sitting: Sitting,
    draw: Draw,
    part: str,
    act: Act,
    text: str = "",
    told: Told | None = None,
) -> None:
    place, now = {"sitting_id": sitting.id, "part": part, "draw": draw.draw}, db.now() - db.waited
    db.add(Response(**place, act=act, text=text, at=now, typed_at=now, told=told))
