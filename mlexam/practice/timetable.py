"""Lays out the days before an exam.

Rounds pick by `next_owed` too, and it takes no notice of marks. So a student who keeps to the
minutes meets just what the days say, and what they promise holds.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.families.listings import Listing
from mlexam.practice.records import Goal, Outcome

TWICE = 2
RECENT = timedelta(14)  # what was done this long before the date was set still counts
MOCK_MINUTES, SHORTEST_MOCK = 60, 10


class Day(NamedTuple):
    """`owed` are met for the first or second time. Minutes to spare go where they are needed."""

    date: date
    minutes: int
    owed: list[Listing]
    mock: list[Listing]

    @property
    def spare(self) -> int:
        return self.minutes - length(self.owed) - length(f for f in self.mock if f not in self.owed)


def length(families: Iterable[Listing]) -> int:
    return sum(family.minutes for family in families)


def recent(goal: Goal, outcomes: Iterable[Outcome]) -> list[Outcome]:
    """The problems that count towards a goal."""
    since = goal.set_on - RECENT
    return [o for o in outcomes if o.is_whole and date.fromtimestamp(o.at) >= since]


def meetings(goal: Goal, outcomes: Iterable[Outcome]) -> Counter[str]:
    return Counter(outcome.family for outcome in recent(goal, outcomes))


def in_turn(pool: Sequence[Listing]) -> list[Listing]:
    """Each topic's easiest family, then each one's next, so that a short plan misses no topic."""
    taken: Counter[str] = Counter()
    turns = {}
    for family in sorted(pool, key=lambda family: family.level):
        turns[family.id] = taken[family.topic]
        taken[family.topic] += 1
    return sorted(pool, key=lambda family: turns[family.id])


def next_owed(
    order: Sequence[Listing], met: Counter[str], left: float, minutes: int
) -> Listing | None:
    """The first of the least met that fits what is `left`. Any fits a whole day's `minutes`."""
    fitting = (f for f in order if met[f.id] < TWICE and (f.minutes <= left or left == minutes))
    return min(fitting, key=lambda family: met[family.id], default=None)


def lay_out(
    goal: Goal, pool: Sequence[Listing], outcomes: Sequence[Outcome], today: date
) -> list[Day]:
    """From today to the eve of the exam."""
    order, met = in_turn(pool), meetings(goal, outcomes)
    known = {family.id: family for family in pool}
    dated = [(date.fromtimestamp(o.at), o) for o in recent(goal, outcomes) if o.family in known]
    used = length(known[o.family] for day, o in dated if day == today)
    mock_days = _mock_days(goal)
    sat = {day for day, o in dated if o.reason == "exam" and day >= mock_days[0]}
    days = []
    for day in (today + timedelta(ahead) for ahead in range((goal.day - today).days)):
        minutes = left = max(goal.minutes - used * (day == today), 0)
        owed = []
        while family := next_owed(order, met, left, goal.minutes):
            owed.append(family)
            met[family.id] += 1
            left -= family.minutes
        # A mock that was missed moves to the next day with room for it.
        is_due = day not in sat and sum(one <= day for one in mock_days) > len(sat)
        mock = _mock(owed, order, met, left) if is_due and minutes >= SHORTEST_MOCK else []
        if mock:
            sat.add(day)
            met.update(family.id for family in mock if family not in owed)
        days.append(Day(day, minutes, owed, mock))
    return days


def times_met(goal: Goal, outcomes: Sequence[Outcome], days: Sequence[Day]) -> Counter[str]:
    """By the exam, counting only what the days owe."""
    return meetings(goal, outcomes) + Counter(family.id for day in days for family in day.owed)


def enough(goal: Goal, pool: Sequence[Listing], outcomes: Sequence[Outcome], today: date) -> int:
    """The fewest minutes a day, above the goal's, that cover it all. There must be a day left."""
    met = meetings(goal, outcomes)
    owed = sum(max(TWICE - met[family.id], 0) * family.minutes for family in pool)

    def covers(minutes: int) -> bool:
        days = lay_out(replace(goal, minutes=minutes), pool, outcomes, today)
        times = times_met(goal, outcomes, days)
        return all(times[family.id] >= TWICE for family in pool)

    return next(filter(covers, count(max(goal.minutes + 1, owed // (goal.day - today).days))))


def _mock_days(goal: Goal) -> list[date]:
    """Each leaves a day after it for what it showed, if there is one to leave."""
    span = (goal.day - goal.set_on).days
    return [goal.day - timedelta(n) for n in ((4, 2) if span >= 7 else (2,) if span >= 3 else (1,))]


def _mock(
    owed: Sequence[Listing], order: Sequence[Listing], met: Counter[str], spare: int
) -> list[Listing]:
    """The start of what the day owes, so a mock costs no coverage, and then the least met."""
    mock: list[Listing] = []
    for family in owed:
        if family in mock or (mock and length(mock) + family.minutes > MOCK_MINUTES):
            break
        mock.append(family)
    room = min(spare, MOCK_MINUTES - length(mock))
    for family in sorted(order, key=lambda family: met[family.id]):
        if family not in owed and family.minutes <= room:
            mock.append(family)
            room -= family.minutes
    return mock
