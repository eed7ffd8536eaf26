"""Homework is checked a part at a time, in order, with a set number of tries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from msgspec.structs import replace
from sqlalchemy import select

from mlexam.answers import KINDS
from mlexam.classroom.mending import mended
from mlexam.errors import InputError, caught
from mlexam.exam.drawing import draw_sheet
from mlexam.hosting import decisions, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.records import Told
from mlexam.hosting.tables import Act, Redrawn, Response, Sitting
from mlexam.practice import answering
from mlexam.practice.records import Answered
from mlexam.records.exam import Exam, Part, Problem, part_id

ATTEMPTS = 20  # at drawing numbers that a student has not had


@dataclass
class Tries:
    """What has been done to one part. `box` is what was last in its box."""

    checked: list[Response] = field(default_factory=list)
    box: Response | None = None
    is_closed: bool = False

    @property
    def told(self) -> list[Answered]:
        return [one.told.answer for one in self.checked if one.told]

    @property
    def best(self) -> Answered | None:
        """The later of two that are as good."""
        return max(reversed(self.told), key=lambda answer: answer.score, default=None)


@dataclass(frozen=True)
class Draw:
    """One set of numbers for a problem, with what has been done to each of its parts."""

    number: int
    draw: int
    problem: Problem
    parts: Sequence[Tries]

    @property
    def next_part(self) -> int | None:
        return next((index for index, one in enumerate(self.parts) if not one.is_closed), None)

    @property
    def score(self) -> Fraction:
        return sum((one.best.score for one in self.parts if one.best), Fraction(0))

    @property
    def is_touched(self) -> bool:
        return any(one.checked or one.is_closed for one in self.parts)


def allowed(part: Part, tries: int) -> int:
    """A single choice has fewer tries than options, or the last would be free."""
    kind = KINDS[part.form.kind]
    if part.is_written:
        return 1
    if kind.input not in ("radio", "menus"):
        return tries
    return max(1, min(tries, len({*kind.options(part.form)} - {part.form.dont_know}) - 1))


def problems(db: Db, sitting: Sitting) -> list[list[Problem]]:
    """Each problem's draws, the first of which is the sheet's own."""
    found = [[problem] for problem in sitting.sheet.problems]
    query = select(Redrawn).where(Redrawn.sitting_id == sitting.id).order_by(Redrawn.draw)
    for row in db.scalars(query):
        found[row.number - 1].append(row.problem)
    return found


def progress(drawn: Sequence[Sequence[Problem]], done: Iterable[Response]) -> list[list[Draw]]:
    """For each problem, each of its draws."""
    found = [
        [Draw(number, draw, one, [Tries() for _ in one.parts]) for draw, one in enumerate(each)]
        for number, each in enumerate(drawn, 1)
    ]
    for one in done:
        draws = found[int(one.part[:-1]) - 1]
        if one.draw >= len(draws):  # it was drawn after the problems were read
            continue
        tries = draws[one.draw].parts[ord(one.part[-1]) - ord("a")]
        if one.act == "close":
            tries.is_closed = True
        else:
            tries.box = one
            tries.checked += [one] * (one.act == "try")
    return found


def state(db: Db, sitting: Sitting) -> list[list[Draw]]:
    return progress(problems(db, sitting), sittings.responses(db, sitting))


def with_problems(sheet: Exam, others: Mapping[int, Problem]) -> Exam:
    """The sheet with other problems in some places, by their numbers."""
    chosen = (others.get(number, one) for number, one in enumerate(sheet.problems, 1))
    return replace(sheet, problems=tuple(chosen))


def as_mended(db: Db, sitting: Sitting, draw: Draw) -> Problem:
    """With any corrected keys."""
    mends = decisions.overrides_of(decisions.in_force(db, sitting.assignment)).mends
    sheet = with_problems(sitting.sheet, {draw.number: draw.problem})
    return mended(sheet, mends).exam.problems[draw.number - 1]


def check(db: Db, sitting: Sitting, draw: Draw, index: int, text: str, seen: int) -> bool:
    """Spend a try on an answer, and say whether one was. `seen` is how many its form had seen.

    An answer that cannot be read, or has been tried, costs none. It is kept as a draft.
    """
    tries, name = draw.parts[index], part_id(draw.number, index)
    reading = answering.preview(draw.problem, index, text)
    is_new = reading.read_as not in ("", *(one.read_as for one in tries.told))
    is_next = index == draw.next_part and seen == len(tries.checked)
    if is_next and is_new and not reading.fault and len(text) <= sittings.MAX_TEXT:
        problem = as_mended(db, sitting, draw)
        earlier = {i: one.best.typed for i, one in enumerate(draw.parts[:index]) if one.best}
        with caught():
            marks = answering.mark(problem, earlier | {index: text}, sitting.sheet.credit, "earned")
        told = answering.answered(problem.parts[index], marks[index], db.now())
        most = allowed(problem.parts[index], sitting.assignment.policy.tries)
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
            _add(db, sitting, draw, name, "close")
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


def _outline(problem: Problem) -> list[tuple[str, Fraction]]:
    return [(part.name, part.points) for part in problem.parts]


def _is_as_seen(db: Db, sitting: Sitting, draw: Draw, part: str, tries: int) -> bool:
    """Whether time is left, and no other tab has acted on the part. The caller holds the lock."""
    here = Response.sitting_id == sitting.id, Response.part == part, Response.draw == draw.draw
    acts = db.scalars(select(Response.act).where(*here, Response.act != "draft")).all()
    return sittings.is_running(sitting, db.now()) and list(acts) == ["try"] * tries


def _add(
    db: Db,
    sitting: Sitting,
    draw: Draw,
    part: str,
    act: Act,
    text: str = "",
    told: Told | None = None,
) -> None:
    place, now = {"sitting_id": sitting.id, "part": part, "draw": draw.draw}, db.now()
    db.add(Response(**place, act=act, text=text, at=now, typed_at=now, told=told))
