"""Where a student lost marks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mlexam.exam.blueprint import MAX_MINUTES
from mlexam.families import registry
from mlexam.practice import scopes, timetable
from mlexam.practice.history import History
from mlexam.practice.records import Answered, Attempt, Outcome, Scope, unpenalised
from mlexam.records.exam import MAX_PROBLEMS


class Miss(NamedTuple):
    outcome: Outcome
    part: int
    answer: Answered


class Group(NamedTuple):
    """A family's parts that show one slip, or that show none. The newest is first."""

    family: str
    slip: str | None
    misses: list[Miss]


def grouped(outcomes: Sequence[Outcome]) -> list[Group]:
    """Known slips come first, and then the commonest. A carried error is not a second mistake."""
    found = defaultdict(list)
    for outcome in reversed(outcomes):
        for part, answer in zip(outcome.indexes, outcome.answers, strict=True):
            if answer.verdict not in ("correct", "carried"):
                found[outcome.family, answer.slip].append(Miss(outcome, part, answer))
    groups = [Group(family, slip, misses) for (family, slip), misses in found.items()]
    return sorted(groups, key=lambda group: (not group.slip, -len(group.misses)))


def attempt_of(history: History, miss: Miss) -> Attempt:
    round = history.round(miss.outcome.round)
    attempt = history.attempt(round, miss.outcome.position) if round else None
    assert attempt is not None
    return attempt


class Repair(NamedTuple):
    """A round with the time for one problem of each of some families."""

    families: tuple[str, ...]
    minutes: int


def repair(history: History, outcomes: Iterable[Outcome]) -> Repair | None:
    """For the families in the student's topics that lost marks: the worst, then the untouched."""
    chosen = history.syllabus()
    taught = scopes.topics(chosen or Scope())
    lost = [
        outcome
        for outcome in outcomes
        if outcome.forgone or (outcome.answers and unpenalised(outcome.answers).share < 1)
        if registry.has(outcome.family) and (not chosen or outcome.topic in taught)
    ]
    lost.sort(key=lambda outcome: (not outcome.answers, unpenalised(outcome.answers).share))
    families = tuple(dict.fromkeys(outcome.family for outcome in lost))[:MAX_PROBLEMS]
    minutes = min(timetable.length(map(registry.listing, families)), MAX_MINUTES)
    return Repair(families, minutes) if families else None
