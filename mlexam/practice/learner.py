"""What the history says of a student: mastery by topic, a card for each family, and their slips.

Nothing here is stored. It is worked out from the answers, so the two can never disagree.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from fsrs import Card, Rating, Scheduler

from mlexam.practice.records import Outcome, unpenalised

FADING = 0.7  # what a problem's weight is multiplied by for each later one on its topic
PRIOR, PRIOR_POINTS = 0.5, 1.0  # so that one lucky answer is not mastery
RECURS = 2

DAY, SOON = 86400, 1200  # seconds; a failed family is due in the same evening

# FSRS's own steps are left out, since a card that is rated Hard never leaves one.
# No interval outlasts a term.
_FSRS = Scheduler(learning_steps=(), relearning_steps=(), maximum_interval=90, enable_fuzzing=False)


@dataclass
class Habit:
    """A slip of one family. It is open until a part that tests it is answered rightly."""

    family: str
    title: str
    slip: str
    advice: str = ""
    count: int = 0
    is_open: bool = True


class Learner:
    def __init__(self, outcomes: Sequence[Outcome], now: float) -> None:
        # A question with no family is the same every time, so it can be learnt by heart.
        # Nor has an exam's problem been met until it is answered.
        self.outcomes = [o for o in outcomes if o.family and (o.answers or o.reason != "exam")]
        self.marked = [outcome for outcome in self.outcomes if outcome.answers]
        self._now = now
        self._due: dict[str, float] = {}
        self._cards: dict[str, Card] = {}
        self._points: dict[str, tuple[float, float]] = {}
        self._habits: dict[str, dict[str, Habit]] = defaultdict(dict)
        for outcome in self.marked:
            self._review(outcome)
            self._points[outcome.topic] = _faded(self._points.get(outcome.topic, (0, 0)), outcome)
            self._note_slips(outcome)

    def mastery(self, topic: str) -> float:
        """The share of the marks earned in a topic, with recent problems counting most."""
        earned, most = self._points.get(topic, (0, 0))
        return (earned + PRIOR * PRIOR_POINTS) / (most + PRIOR_POINTS)

    def has_tried(self, family: str) -> bool:
        return family in self._cards

    def days_until_due(self, family: str) -> float:
        return (self._due[family] - self._now) / DAY

    def is_due(self, family: str) -> bool:
        return self.has_tried(family) and self.days_until_due(family) <= 0

    def stability(self, family: str) -> float:
        return self._cards[family].stability or 0.0

    def recurring(self) -> list[Habit]:
        """The slips made in more than one problem: the open ones first, then the commonest."""
        habits = [h for of in self._habits.values() for h in of.values() if h.count >= RECURS]
        return sorted(habits, key=lambda habit: (not habit.is_open, -habit.count))

    def _review(self, outcome: Outcome) -> None:
        # FSRS counts whole spans of 24 hours, in UTC. Given only local dates, it counts days.
        day, rated = datetime.combine(date.fromtimestamp(outcome.at), time(), UTC), rating(outcome)
        card = self._cards.get(outcome.family) or Card(card_id=0, due=day)
        self._cards[outcome.family] = card = _FSRS.review_card(card, rated, day)[0]
        midnight = card.due.replace(tzinfo=None).timestamp()
        self._due[outcome.family] = outcome.at + SOON if rated == Rating.Again else midnight

    def _note_slips(self, outcome: Outcome) -> None:
        habits = self._habits[outcome.family]
        right = [answer for answer in outcome.answers if answer.verdict in ("correct", "carried")]
        for slip in habits.keys() & {slip for answer in right for slip in answer.tests}:
            habits[slip].is_open = False
        for slip, advice in {a.slip: a.message for a in outcome.answers if a.slip}.items():
            habit = habits.setdefault(slip, Habit(outcome.family, outcome.title, slip))
            habit.advice, habit.count, habit.is_open = advice, habit.count + 1, True


def shares(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Each family's share of the marks, weighted as mastery is, towards its later problems."""
    points: dict[str, tuple[float, float]] = {}
    for outcome in outcomes:
        if outcome.family and outcome.answers:
            points[outcome.family] = _faded(points.get(outcome.family, (0, 0)), outcome)
    return {family: earned / most for family, (earned, most) in points.items()}


def _faded(points: tuple[float, float], outcome: Outcome) -> tuple[float, float]:
    # An exam may scale a problem's points, so the number of parts is its weight.
    parts, share = len(outcome.answers), unpenalised(outcome.answers).share
    return FADING * points[0] + share * parts, FADING * points[1] + parts


def rating(outcome: Outcome) -> Rating:
    share = unpenalised(outcome.answers).share
    if share < 0.6:
        return Rating.Again
    return Rating.Hard if share < 0.9 or outcome.hinted else Rating.Good
