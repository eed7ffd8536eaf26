"""Simulated students with an exam in ten days, who follow the real timetable and scheduler.

No problem is drawn or marked. The students' model shares nothing with the forecast's: a part is
right with a logistic chance, from ability, topic, family, level, learning, forgetting and the day.
"""

import random
from collections import Counter
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from math import exp
from typing import NamedTuple

from mlexam.authoring import Rng
from mlexam.exam import planning
from mlexam.practice import scopes, timetable
from mlexam.practice.forecast import Range
from mlexam.practice.learner import Learner
from mlexam.practice.plans import Plan
from mlexam.practice.records import Answered, Goal, Outcome, Round, Scope
from mlexam.practice.scheduling import choose

START, DAYS = date(2030, 3, 1), 10
COURSE = "standard"


class Candidate:
    def __init__(self, rng, pool):
        self.rng, ability = rng, rng.gauss(0.3, 1)
        topics = {family.topic: rng.gauss(0, 0.7) for family in pool}
        self.skill = {
            f.id: ability + topics[f.topic] + rng.gauss(0, 0.7) - 0.4 * (f.level - 2) for f in pool
        }
        self.gain, self.memory = rng.uniform(0.1, 0.9), rng.uniform(5, 30)
        self.lessons = {family.id: [] for family in pool}

    def sit(self, family, day, form):
        """Whether each part is right. The parts of one problem share its luck."""
        learnt = sum(exp((then - day) / self.memory) for then in self.lessons[family.id]) ** 0.7
        odds = self.skill[family.id] + self.gain * learnt + form + self.rng.gauss(0, 0.6)
        return [self.rng.random() < 1 / (1 + exp(-odds)) for _ in range(self.rng.randint(3, 5))]


class Result(NamedTuple):
    was_promised: bool
    enough: int | None
    fewest_meetings: int
    minutes_over: int
    mock_days: list[int]
    halfway: Range | None
    expected: Range | None
    score_halfway: float
    score: float


def outcome(number, family, reason, at, rights):
    def answer(is_right):
        verdict = "correct" if is_right else "wrong"
        return Answered("1", "1", "1", verdict, Fraction(is_right), Fraction(1), None, "", (), at)

    bare = Outcome(number, family.id, family.topic, family.title, reason, at, False, [])
    return bare.given(dict(enumerate(map(answer, rights))), len(rights))


def simulate(seed, minutes=None):
    """With no `minutes`, the student has from 20 to 90 a day."""
    rng = random.Random(seed)
    scope = Scope(COURSE, tuple(rng.sample(scopes.topics(Scope(COURSE)), rng.randint(2, 7))))
    drawn, pool = rng.choice([20, 30, 45, 60, 90]), scopes.pool(scope)
    goal = Goal(START + timedelta(DAYS), minutes or drawn, START)
    student, outcomes, by_id = Candidate(rng, pool), [], {family.id: family for family in pool}

    def plan(day):
        today = START + timedelta(day)
        days = timetable.lay_out(goal, pool, outcomes, today)
        return Plan(goal, scope, pool, [*outcomes], today, days)

    def exam(day):
        nerves, slots = rng.gauss(-0.1, 0.4), planning.plan(scopes.blueprint(scope, 50), str(seed))
        sat = [(slot.family.minutes, student.sit(slot.family, day, nerves)) for slot in slots]
        return 100 * sum(m * sum(r) / len(r) for m, r in sat) / sum(m for m, _ in sat)

    first, spent, mock_days = plan(0), Counter(), []
    for day in range(DAYS):
        now = datetime.combine(START + timedelta(day), time(18)).timestamp()
        form, today = rng.gauss(0, 0.3), plan(day)
        if day == DAYS // 2:
            halfway, score_halfway = today.expected(), exam(day)
        mock = [*today.mock_today]
        mock_days += [day] * bool(mock)
        round = Round(day, "", "practice", scope, goal.minutes, now, None, "")
        while True:
            left, at = goal.minutes - spent[day], now + 60 * spent[day]
            if mock:
                family, reason = mock.pop(0), "exam"
            else:
                turn = Rng(str(seed), day, spent[day])
                choice = choose(pool, Learner(outcomes, at), round, left, turn, goal)
                family, reason = by_id[choice.family], choice.reason
            if spent[day] and family.minutes > left:
                break
            outcomes.append(outcome(day, family, reason, at, student.sit(family, day, form)))
            student.lessons[family.id].append(day)
            spent[day] += family.minutes
    met = Counter(one.family for one in outcomes if one.is_whole)
    return Result(
        not first.short(),
        first.enough(),
        min(met[family.id] for family in pool),
        max(spent.values()) - goal.minutes,
        mock_days,
        halfway,
        plan(DAYS).expected(),
        score_halfway,
        exam(DAYS),
    )


def holds(expected, score):
    return expected.low <= score <= expected.high
