"""The range that a student's score is likely to fall in."""

from collections.abc import Sequence
from math import ceil, floor, sqrt
from statistics import fmean, variance
from typing import NamedTuple

from mlexam.exam.planning import DEFAULT_MINUTES
from mlexam.families.listings import Listing
from mlexam.practice import learner, timetable
from mlexam.practice.records import Goal, Outcome, unpenalised

MIN_PROBLEMS, ENOUGH_FAMILIES = 10, 20
Z = 1.645  # nine in ten of a normal distribution
DRIFT = 0.06  # the deviation allowed for what practice cannot show: forgetting, and the day itself
USUAL_VARIANCE, USUAL_WEIGHT = 0.09, 4  # so that a few like scores do not make the range narrow
STEP = 5  # per cent


class Range(NamedTuple):
    low: int
    high: int


def lacking(goal: Goal, pool: Sequence[Listing], outcomes: Sequence[Outcome]) -> tuple[int, int]:
    """How many more whole problems a range needs, and how many of them must be of new families."""
    return _lacking(pool, _seen(goal, pool, outcomes))


def expected(goal: Goal, pool: Sequence[Listing], outcomes: Sequence[Outcome]) -> Range | None:
    """In per cent, for an exam drawn from the pool and sat now. None if too little is known."""
    seen = _seen(goal, pool, outcomes)
    if any(_lacking(pool, seen)):
        return None
    shares = learner.shares(seen)
    scores = [unpenalised(outcome.answers).share for outcome in seen]
    # An unseen family is expected to go as the others did when they were new.
    firsts = {o.family: share for o, share in zip(seen[::-1], scores[::-1], strict=True)}
    unseen, minutes = fmean(firsts.values()), [family.minutes for family in pool]
    centre = fmean([shares.get(family.id, unseen) for family in pool], minutes)
    spread = fmean([variance(scores), USUAL_VARIANCE], [len(seen), USUAL_WEIGHT])
    problems = goal.problems or DEFAULT_MINUTES / fmean(minutes)
    # The luck of the exam's few problems, and that of the problems that were practised.
    half = Z * sqrt(spread / problems + spread / len(seen) + DRIFT**2)
    low, high = floor(100 * (centre - half) / STEP), ceil(100 * (centre + half) / STEP)
    return Range(max(STEP * low, 0), min(STEP * high, 100))


def _lacking(pool: Sequence[Listing], seen: Sequence[Outcome]) -> tuple[int, int]:
    families = min(ceil(len(pool) / 2), ENOUGH_FAMILIES)
    new = max(families - len({outcome.family for outcome in seen}), 0)
    return max(MIN_PROBLEMS - len(seen), new), new


def _seen(goal: Goal, pool: Sequence[Listing], outcomes: Sequence[Outcome]) -> list[Outcome]:
    names = {family.id for family in pool}
    return [outcome for outcome in timetable.recent(goal, outcomes) if outcome.family in names]
