"""The slow work. The database says what is left to do, so a job that is lost is only delayed."""

import time
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import select, update

from mlexam.hosting import assignments, dealing, mail, marking
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import keys, people, registering, scores, tickets
from mlexam.hosting.marking import Marking, NotReady
from mlexam.hosting.policy import GRACE
from mlexam.hosting.tables import Assignment, Sitting

TURN = 5  # seconds, after which a job stores what it has done and lets others run


class Job(NamedTuple):
    """`due` gives the ids that want it. `run` is safe to repeat, and need not finish."""

    due: Callable[[Db], Iterable[int]]
    run: Callable[[Host, Db, int], None]


def due(host: Host) -> list[tuple[str, int]]:
    with host.db() as db:
        _end_overdue(db)
        return [(name, id) for name, job in JOBS.items() for id in job.due(db)]


def run(host: Host, name: str, id: int) -> None:
    with host.db() as db, suppress(NotReady):
        JOBS[name].run(host, db, id)


def finish(host: Host, names: Container[str] | None = None) -> None:
    """Do all that is due, here and now: of every job, or of those with these `names`."""
    while left := [job for job in due(host) if names is None or job[0] in names]:
        for name, id in left:
            run(host, name, id)


def _end_overdue(db: Db) -> None:
    overdue = ~Sitting.is_over, Sitting.ends <= db.now() - GRACE
    if db.scalar(select(Sitting.id).where(*overdue).limit(1)):
        ended = {"is_over": True, "edits": Sitting.edits + 1, "is_stale": ~Sitting.is_trial}
        # To wait for one while holding others could be a deadlock. It is found next time.
        free = select(Sitting.id).where(*overdue).with_for_update(key_share=True, skip_locked=True)
        with db.writing():
            db.execute(update(Sitting).where(Sitting.id.in_(free)).values(ended))


def _to_draw(db: Db) -> Iterable[int]:
    return db.scalars(select(Assignment.id).where(Assignment.wants_sheets))


def _draw(host: Host, db: Db, id: int) -> None:
    assignment, stop = db.get(Assignment, id), time.monotonic() + TURN
    while assignment and assignment.wants_sheets and time.monotonic() < stop:
        dealing.draw_some(db, assignment)


def _to_mark(db: Db) -> Iterable[int]:
    whole = select(Assignment.id).where(Assignment.is_stale)
    some = select(Sitting.assignment_id).where(Sitting.is_stale, Sitting.member.has(is_active=True))
    return db.scalars(whole.union(some))


def _mark(host: Host, db: Db, id: int) -> None:
    if assignment := db.get(Assignment, id):
        marking.bring_up_to_date(db, assignment, TURN)


def _to_release(db: Db) -> Iterable[int]:
    """Nobody is left who could use a solution."""
    waiting = Assignment.is_published, Assignment.release == "nothing", ~Assignment.wants_sheets
    found = db.execute(select(Assignment.id, Assignment.policy).where(*waiting)).all()
    ripe = [id for id, policy in found if policy.releases_itself and policy.due < db.now()]
    going = ~Sitting.is_over, ~Sitting.is_trial, ~Sitting.is_excused
    query = select(Sitting.assignment_id).where(Sitting.assignment_id.in_(ripe), *going)
    return {*ripe} - {*db.scalars(query.where(Sitting.member.has(is_active=True)))} if ripe else ()


def _release(host: Host, db: Db, id: int) -> None:
    if assignment := db.get(Assignment, id):
        with db.writing(assignment):
            if id in _to_release(db):
                assignments.release(db, assignment, "solutions")


def _to_try(db: Db) -> Iterable[int]:
    return db.scalars(select(Assignment.id).where(Assignment.trial.is_not(None)))


def _try(host: Host, db: Db, id: int) -> None:
    if (assignment := db.get(Assignment, id)) and (trial := assignment.trial):
        Marking(db, assignment, trial.decisions).run(TURN)
        with db.writing(assignment):
            if assignment.trial == trial:
                assignment.trial = None


JOBS = {
    "draw": Job(_to_draw, _draw),
    "mark": Job(_to_mark, _mark),
    "release": Job(_to_release, _release),
    "preview": Job(_to_try, _try),
    "mail": Job(mail.due, mail.send),
    "lms-roster": Job(people.due, people.sync),
    "lms-marks": Job(scores.due, scores.send),
    "lms-keys": Job(keys.due, keys.refresh),
    "lms-register": Job(registering.due, registering.register),
    "lms-tickets": Job(tickets.due, tickets.sweep),
}
