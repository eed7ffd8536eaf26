"""Changes to an assignment's problems. Its blueprint lists each one, so each can be changed."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from mlexam.errors import InputError
from mlexam.exam import rules
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.entries import Entry, PartEntry
from mlexam.exam.planning import plan
from mlexam.families import drawing, pinning, registry
from mlexam.hosting import assignments
from mlexam.hosting.database import Db
from mlexam.hosting.tables import Assignment
from mlexam.records import stored
from mlexam.records.decisions import fingerprint
from mlexam.records.exam import Problem


def entries(assignment: Assignment) -> list[Entry]:
    return list(assignment.group.blueprint.problems)


def state(assignment: Assignment) -> str:
    """Differs once its problems have been changed."""
    return fingerprint(stored.as_json(assignment.group))


def as_listed(blueprint: Blueprint, seed: str) -> Blueprint:
    """With an entry for each problem, where it left some of them to be chosen."""
    problems = tuple(
        replace(entry, family=family.id, topic=None, count=1) if family else entry
        for family, entry in plan(blueprint, seed)
    )
    return replace(blueprint, problems=problems, topics=(), families=(), count=None, minutes=None)


def save(db: Db, assignment: Assignment, problems: Sequence[Entry], **settings: object) -> None:
    """They are checked as a blueprint's file is."""
    blueprint = replace(assignment.group.blueprint, problems=tuple(problems), **settings)
    for place, cause in rules.faults(blueprint):
        is_problem = place[0] == "problems" and len(place) > 1
        raise InputError(f"Problem {int(place[1]) + 1}: {cause}" if is_problem else cause)
    assignments.set_problems(db, assignment, blueprint)


def moved(problems: Sequence[Entry], index: int, by: int) -> list[Entry]:
    """A section's heading stays where it is."""
    found, other = list(problems), min(max(index + by, 0), len(problems) - 1)
    found[index] = _under(problems[index], problems[other])
    found[other] = _under(problems[other], problems[index])
    return found


def without(problems: Sequence[Entry], index: int) -> list[Entry]:
    rest = list(problems[index + 1 :])
    if rest and not rest[0].section:
        rest[0] = _under(problems[index], rest[0])
    return [*problems[:index], *rest]


def whole(assignment: Assignment, index: int) -> Problem:
    """A family's problem with every part, in the form that the assignment has it."""
    place = assignment.group.layout[index]
    family, given = registry.load(place.family), place.entry.given
    if given is not None:
        return pinning.pin(family, given).problem
    if not place.is_random:  # concept items that everyone shares
        return pinning.pin(family, place.given or {}).problem
    return drawing.sample(family, 0, **place.options).problem


def with_parts(assignment: Assignment, index: int, parts: Mapping[str, PartEntry]) -> Entry:
    """The options are fixed too, since they decide which parts there are."""
    place, usual = assignment.group.layout[index], whole(assignment, index).parts
    if not parts:
        raise InputError("Keep at least one part, or else remove the problem.")
    listed = tuple(
        replace(parts[one.name], points=None)
        if parts[one.name].points == one.points
        else parts[one.name]
        for one in usual
        if one.name in parts
    )
    is_whole = listed == tuple(PartEntry(name=one.name) for one in usual)
    options = place.options if place.is_random else place.entry.options
    return replace(place.entry, parts=() if is_whole else listed, points=None, options=options)


def _under(heading: Entry, entry: Entry) -> Entry:
    return replace(entry, section=heading.section, section_text=heading.section_text)
