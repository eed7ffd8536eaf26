"""Makes an assignment, gives it its problems and its policy, and publishes it."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from pathlib import Path

from msgspec import ValidationError
from msgspec.structs import replace
from sqlalchemy import delete, exists, select
from sqlalchemy.orm import contains_eager

from mlexam.classroom import store
from mlexam.classroom.store import Class
from mlexam.errors import InputError, warn
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_sheet, lay_out
from mlexam.families import registry
from mlexam.hosting import accounts, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.policy import GRACE, Kind, Policy, Release, days_later, local
from mlexam.hosting.records import Beside
from mlexam.hosting.tables import Assignment, Course, Decided, Member, Response, Sitting
from mlexam.records import stored
from mlexam.records.decisions import fingerprint
from mlexam.records.exam import RULES
from mlexam.system import files, toml_files


def make(db: Db, course: Course, kind: Kind, title: str) -> Assignment:
    """It has no problems yet. It opens today, and is due in a week."""
    title = accounts.one_line(title, "A title")
    today = local(db.now(), course.zone).replace(second=0, microsecond=0)
    due = days_later(today.replace(hour=23, minute=59).timestamp(), 7, course.zone)
    policy = Policy(today.timestamp(), due, releases_itself=kind == "homework")
    secret, seed = secrets.token_hex(16), secrets.token_hex(8)
    group = Class(store.FORMAT, secret, seed, Blueprint(title=title), (), False, (), RULES)
    with db.writing():
        db.add(
            made := Assignment(course=course, kind=kind, title=title, policy=policy, group=group)
        )
    return made


def set_problems(
    db: Db, assignment: Assignment, blueprint: Blueprint, beside: Beside | None = None
) -> None:
    """The blueprint has been checked, and lists its problems. It keeps its files `beside` it."""
    beside, group, sample = beside or assignment.beside, assignment.group, None
    group = replace(group, blueprint=blueprint, layout=())
    if blueprint.problems:
        with using(beside):
            group = replace(group, layout=lay_out(blueprint, group.seed))
            sample = draw_sheet(blueprint, group.layout, group.secret, "sample", rules=group.rules)
    try:  # which checks the limits of its types, or it could be stored and never read again
        group = stored.as_reloaded(group)
    except ValidationError as error:
        raise InputError(toml_files.explained(str(error), Class)[1]) from None
    with db.writing(assignment):
        if assignment.is_published:
            raise InputError("Its problems cannot be changed while it is published.")
        _delete_sittings(db, assignment)
        assignment.group, assignment.sample = group, sample
        assignment.beside, assignment.has_banks = beside, bool(beside.banks)
        assignment.minutes = sample.minutes if sample else 0
        assignment.points = sample.points if sample else Fraction(0)


def set_policy(db: Db, assignment: Assignment, title: str, policy: Policy) -> None:
    title = accounts.one_line(title, "A title")
    if policy.due <= policy.opens:
        raise InputError("It must open before it is due.")
    with db.writing(assignment):
        is_cut_short = policy.due < db.now() and policy.due != assignment.policy.due
        if is_cut_short and policy.releases_itself and assignment.is_published:
            policy = replace(policy, releases_itself=False)  # a mistyped date must not do that
            warn("Its due time is now in the past, so it will not release itself.")
        before = _with_late_work(db, assignment)
        assignment.title, assignment.policy = title, policy
        changed(assignment)
        reopened = 0
        for sitting in _locked_sittings(db, assignment):
            has_seen = shown_to(sitting, db.now()) == "solutions" and not sitting.is_trial
            sittings.retime(db, sitting)
            reopened += has_seen and sitting.started is not None and not sitting.is_over
        if reopened:
            raise InputError(
                f"Nothing was saved. This would let {reopened} of the students go on with a sheet "
                "whose solutions they can see. If you mean that, take the release back first."
            )
        if count := len(_with_late_work(db, assignment) - before):
            whose = "1 student" if count == 1 else f"{count} students"
            warn(f"Some answers of {whose} came after the new times, so they no longer count.")


def publish(db: Db, assignment: Assignment) -> None:
    """Students see it from now on, and can start it once it opens."""
    with db.writing(assignment):
        if not assignment.points:
            raise InputError("Give it some problems first.")
        if assignment.policy.due < db.now() and not assignment.is_published:
            raise InputError("Its due time has passed. Change that in its policy first.")
        assignment.is_published = assignment.wants_sheets = True
        assignment.fault = ""


def withdraw(db: Db, assignment: Assignment) -> None:
    """Make it a draft again, if that loses nobody's work."""
    with db.writing(assignment):
        _refuse_lost_work(db, assignment)
        _delete_sittings(db, assignment)
        # A decision names a part by its place, which may come to hold another problem.
        db.execute(delete(Decided).where(Decided.assignment_id == assignment.id))
        assignment.trial = None
        assignment.is_published = assignment.wants_sheets = assignment.is_stale = False
        assignment.release, assignment.fault = "nothing", ""
        assignment.version += 1


def remove(db: Db, assignment: Assignment) -> None:
    with db.writing(assignment):
        _refuse_lost_work(db, assignment)
        db.delete(assignment)


def release(db: Db, assignment: Assignment, what: Release) -> None:
    """A student sees it once their own time is over. One that is taken back stays so."""
    with db.writing(assignment):
        if not assignment.is_published:
            raise InputError("Publish it first.")
        if what == "nothing" != assignment.release:
            assignment.policy = replace(assignment.policy, releases_itself=False)
        assignment.release = what


def shown_to(sitting: Sitting, now: float) -> Release:
    """What its student may see of their marks."""
    if not sittings.has_ended(sitting, now):
        return "nothing"
    return "solutions" if sitting.is_trial else sitting.assignment.release


def changed(assignment: Assignment) -> None:
    """Everyone's marks are to be checked. The caller holds its lock."""
    assignment.version += 1
    assignment.is_stale = assignment.is_published


def class_of(db: Db, assignment: Assignment) -> list[Sitting]:
    """The sittings of the students who are in the course, by name, as they are now."""
    query = (
        select(Sitting)
        .join(Sitting.member)
        .where(Sitting.assignment_id == assignment.id, ~Sitting.is_trial, Member.is_active)
        .options(contains_eager(Sitting.member))
        .execution_options(populate_existing=True)
    )
    return sorted(db.scalars(query), key=lambda one: (one.member.name.casefold(), one.member.key))


@contextmanager
def families_of(assignment: Assignment) -> Iterator[None]:
    """Within this, its concept banks can be loaded."""
    with using(assignment.beside if assignment.has_banks else Beside()):
        yield


@contextmanager
def using(beside: Beside) -> Iterator[None]:
    """These banks, and no other assignment's. Each is written as data, whatever it was called."""
    paths, folder = [], Path(_scratch().name)
    for text in beside.banks.values():
        paths.append(path := folder / f"{fingerprint(repr(text))}.toml")
        if not path.exists():
            files.write(path, text)
    with registry.leaving_out(folder), registry.using(paths):
        yield


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="mlexam-banks-")


def _locked_sittings(db: Db, assignment: Assignment) -> list[Sitting]:
    db.flush()
    query = select(Sitting).where(Sitting.assignment_id == assignment.id).order_by(Sitting.id)
    query = query.with_for_update(key_share=True).execution_options(populate_existing=True)
    return list(db.scalars(query))


def _with_late_work(db: Db, assignment: Assignment) -> set[int]:
    is_late = exists().where(Response.sitting_id == Sitting.id, Response.at > Sitting.ends + GRACE)
    return {*db.scalars(select(Sitting.id).where(Sitting.assignment_id == assignment.id, is_late))}


def _refuse_lost_work(db: Db, assignment: Assignment) -> None:
    found = _locked_sittings(db, assignment)
    if count := sum(one.started is not None and not one.is_trial for one in found):
        have = "1 student has" if count == 1 else f"{count} students have"
        raise InputError(f"{have} started it, and their work would be lost.")


def _delete_sittings(db: Db, assignment: Assignment) -> None:
    db.execute(delete(Sitting).where(Sitting.assignment_id == assignment.id))
