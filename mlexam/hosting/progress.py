"""How far a class has got with an assignment, and what it finds hard."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import aliased

from mlexam.classroom.scripts import Script
from mlexam.hosting import sittings
from mlexam.hosting.database import Db
from mlexam.hosting.tables import Assignment, Member, Response, Sitting
from mlexam.practice.records import Answered
from mlexam.records.marks import PartMark

Stage = Literal["not started", "under way", "finished", "missing", "excused"]
SHOWN = 5


class Hard(NamedTuple):
    """`share` is the mean of the points, over the `students` who answered the part."""

    part: str
    share: float
    students: int


class Slipped(NamedTuple):
    part: str
    advice: str
    students: int


def stage(sitting: Sitting, now: float, done: int = 0, parts: int | None = None) -> Stage:
    """Homework is finished once every one of its `parts` is `done`."""
    if sitting.is_excused:
        return "excused"
    has_ended = sittings.has_ended(sitting, now)
    if sitting.started is None:
        return "missing" if has_ended else "not started"
    is_homework = sitting.assignment.kind == "homework"
    may_be_empty = is_homework and has_ended and not done
    if may_be_empty and sitting.mark and sitting.mark.standing == "missing":
        return "missing"  # they opened it, and answered nothing
    return "finished" if has_ended or (is_homework and done == parts) else "under way"


def stages(db: Db, assignment: Assignment, some: Iterable[Sitting]) -> list[Stage]:
    done = parts_done(db, assignment) if assignment.kind == "homework" else Counter()
    parts = len(dict(assignment.sample.parts())) if assignment.sample else 0
    return [stage(one, db.now(), done[one.id], parts) for one in some]


def parts_done(db: Db, assignment: Assignment) -> Counter[int]:
    """By sitting, the parts of homework that are closed, or of an exam that have been typed in."""
    is_done = Response.act.in_(
        ("close", "give up") if assignment.kind == "homework" else ("draft",)
    )
    query = select(Response.sitting_id, func.count(Response.part.distinct())).join(Sitting)
    query = query.where(Sitting.assignment_id == assignment.id, is_done)
    return Counter(db.pairs(query.group_by(Response.sitting_id)))


def first_tries(db: Db, assignment: Assignment) -> Iterator[tuple[str, Answered]]:
    """Of homework. With several tries, the final marks hide what was hard."""
    own = Sitting.assignment_id == assignment.id, ~Sitting.is_trial, Member.is_active
    firsts = select(func.min(Response.id)).join(Sitting).join(Member)
    firsts = firsts.where(*own, Response.act == "try").group_by(Response.sitting_id, Response.part)
    tried = aliased(Response)
    for part, told in db.execute(select(tried.part, tried.told).where(tried.id.in_(firsts))):
        yield from [(part, told.answer)] if told else ()


def final_marks(scripts: Mapping[str, Script]) -> Iterator[tuple[str, PartMark]]:
    marks = (one.mark for script in scripts.values() for one in script.answered)
    return ((mark.id, mark) for mark in marks if not mark.is_unmarked)


def difficulties(
    answers: Iterator[tuple[str, Answered | PartMark]],
) -> tuple[list[Hard], list[Slipped]]:
    """The hardest parts and the commonest slips."""
    shares: dict[str, list[float]] = defaultdict(list)
    slips: dict[tuple[str, str], list[str]] = defaultdict(list)
    for part, answer in answers:
        is_waiting = isinstance(answer, Answered) and answer.is_written
        if answer.max_score and not is_waiting:
            shares[part].append(max(float(answer.score) / float(answer.max_score), 0))
        if answer.slip:
            slips[part, answer.slip].append(answer.message)
    hard = [Hard(part, sum(each) / len(each), len(each)) for part, each in shares.items()]
    # A choice has one id for all its wrong options, each of which has its own advice.
    common = [(part, *Counter(said).most_common(1)[0]) for (part, _), said in slips.items()]
    return (
        sorted((one for one in hard if one.share < 1), key=lambda one: one.share)[:SHOWN],
        sorted(map(Slipped._make, common), key=lambda one: -one.students)[:SHOWN],
    )
