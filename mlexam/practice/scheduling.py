"""Chooses the family of a round's next problem."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

from mlexam.authoring.rng import Rng
from mlexam.families.listings import Listing
from mlexam.practice import timetable
from mlexam.practice.learner import Learner
from mlexam.practice.records import Goal, Outcome, Reason, Round

DIAGNOSTIC_MINUTES, TOPIC_MINUTES = 20, 3  # the most to share out, and the most for one topic
DIAGNOSTIC_RUN = 15  # topics that are met one after another; any more take every other turn
# Their first parts are short, and test the topic's idea. In other topics the first part is plain
# arithmetic or is long, so concept questions tell more.
TELLING = {
    *("model-selection", "learning-types", "matrix-product", "bayes-rule", "knn-cost"),
    *("confusion-matrix", "error-curves", "learning-rate", "naive-bayes-parameters"),
    *("logistic-step", "kmeans-step"),
}
WEAK = 0.6
FLOOR = 0.01  # the need of a topic that is mastered
DUE_FACTOR = 1.5
PATIENCE = 3  # a topic is overdue after this many problems for each topic


class Choice(NamedTuple):
    """Ask as many of a problem's parts as fit in `minutes`, in a draw that tests `slip`."""

    family: str
    reason: Reason
    minutes: float
    slip: str | None = None


def choose(
    pool: Sequence[Listing],
    learner: Learner,
    round: Round,
    left: float,
    rng: Rng,
    goal: Goal | None = None,
    skipped: Sequence[str] = (),
) -> Choice:
    """What an exam's plan or the round itself still has to cover, and then what is needed most.

    `skipped` has the family of each problem that was left unfinished in this round, in order.
    """
    whole, pool = pool, _unskipped(pool, skipped)
    if goal:
        met = timetable.meetings(goal, learner.outcomes)
        offered = {family.id for family in pool}
        order = [family for family in timetable.in_turn(whole) if family.id in offered]
        if family := timetable.next_owed(order, met, left, goal.minutes):
            return Choice(family.id, "plan", inf)
    done = {outcome.family for outcome in learner.outcomes if outcome.round == round.id}
    fitting = {f.id: f for f in pool if f.id not in done and f.minutes <= left}
    for name in round.scope.families:
        if name in fitting:
            return _within([fitting[name]], learner, round, left)
    return _neediest(rng.shuffled(pool), learner, round, left)  # shuffling settles every tie


def _unskipped(pool: Sequence[Listing], skipped: Sequence[str]) -> list[Listing]:
    """Once every family has been skipped, the one that was skipped longest ago."""
    last = {family: place for place, family in enumerate(skipped)}
    rest = [family for family in pool if family.id not in last]
    return rest or [min(pool, key=lambda family: last[family.id])]


def _neediest(pool: list[Listing], learner: Learner, round: Round, left: float) -> Choice:
    """In order: a topic not yet met, one long unseen, a recurring slip, the neediest topic."""
    topics = list(dict.fromkeys(family.topic for family in pool))
    waited = _problems_since(learner.outcomes)
    if (unmet := [topic for topic in topics if topic not in waited]) and len(topics) > 1:
        met = [topic for topic in topics if topic in waited]
        if len(met) < DIAGNOSTIC_RUN or learner.outcomes[-1].reason != "diagnostic":
            offers = [family for family in pool if family.topic == unmet[0]]
            family = min(offers, key=lambda f: (f.id not in TELLING, f.style != "concept"))
            share = min(round.minutes, DIAGNOSTIC_MINUTES) / len(topics)
            return Choice(family.id, "diagnostic", min(share, TOPIC_MINUTES))
        topics = met

    def within(topic: str) -> Choice:
        return _within([family for family in pool if family.topic == topic], learner, round, left)

    # The diagnostic makes many topics overdue at once, so they take only every other turn.
    oldest = max(topics, key=lambda topic: waited.get(topic, 0))
    is_overdue = len(topics) > 1 and waited[oldest] > PATIENCE * len(topics)
    if is_overdue and learner.outcomes[-1].reason != "refresh":
        return within(oldest)._replace(reason="refresh")

    topics = [topic for topic in topics if waited.get(topic) != 1] or topics  # interleaved
    pool = [family for family in pool if family.topic in topics]
    if choice := _for_a_slip(pool, learner, round, left):
        return choice

    def claim(topic: str) -> float:
        is_due = any(learner.is_due(family.id) for family in pool if family.topic == topic)
        need = FLOOR + (1 - learner.mastery(topic)) ** 2
        return need * (DUE_FACTOR if is_due else 1) * sqrt(waited.get(topic, 1))

    return within(max(topics, key=claim))


def _problems_since(outcomes: Sequence[Outcome]) -> dict[str, int]:
    """For each topic met, how many problems ago that was."""
    return {outcome.topic: len(outcomes) - index for index, outcome in enumerate(outcomes)}


def _for_a_slip(pool: list[Listing], learner: Learner, round: Round, left: float) -> Choice | None:
    """At most every third problem, or a student with many slips would meet nothing else."""
    if any(outcome.reason == "slip" for outcome in learner.outcomes[-2:]):
        return None
    done = {o.family for o in learner.outcomes if o.round == round.id and o.reason == "slip"}
    fitting = {family.id for family in pool if family.minutes <= left} - done
    habits = [habit for habit in learner.recurring() if habit.is_open and habit.family in fitting]
    last_met = {outcome.family: outcome.at for outcome in learner.outcomes}
    habit = min(habits, key=lambda habit: last_met[habit.family], default=None)
    return Choice(habit.family, "slip", left, habit.slip) if habit else None


def _within(offers: list[Listing], learner: Learner, round: Round, left: float) -> Choice:
    """What is due, then what is new, then what will be due soonest."""
    topic = offers[0].topic
    met = [outcome for outcome in learner.outcomes if outcome.topic == topic]
    in_this_round = [outcome.family for outcome in met if outcome.round == round.id]
    # Without this, a family that keeps being failed would hide the rest of its topic.
    wants_new = [outcome.reason in ("due", "slip") for outcome in met[-2:]] == [True, True]

    def urgency(family: Listing) -> tuple[int, float]:
        if learner.is_due(family.id):
            return 0, learner.stability(family.id)
        if not learner.has_tried(family.id):
            return -1 if wants_new else 1, family.level
        return 2, learner.days_until_due(family.id)

    def rank(family: Listing) -> tuple[object, ...]:
        return family.minutes > left, in_this_round.count(family.id), urgency(family)

    family = min(offers, key=rank)
    if learner.is_due(family.id):
        return Choice(family.id, "due", left)
    if any(outcome.answers for outcome in met) and learner.mastery(topic) < WEAK:
        return Choice(family.id, "weak", left)
    return Choice(family.id, "extra" if learner.has_tried(family.id) else "new", left)
