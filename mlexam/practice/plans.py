"""How a student stands for their exam, and what each day until then holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from mlexam.answers.kinds.base import series
from mlexam.exam.blueprint import Blueprint
from mlexam.families.listings import Listing
from mlexam.practice import blueprints, exams, forecast, goals, learner, scopes, timetable
from mlexam.practice.history import History
from mlexam.practice.records import Goal, Outcome, Round, Scope
from mlexam.practice.timetable import TWICE, Day

READY = 0.8  # of the marks

State = Literal["ready", "shaky", "unseen"]

MEANINGS: dict[State, str] = {
    "ready": f"You have at least {READY:.0%} of the marks, with recent problems counting most.",
    "shaky": f"You have under {READY:.0%} of the marks, or have finished no problem for this exam.",
    "unseen": "You have not answered any part yet.",
}


class Standing(NamedTuple):
    family: Listing
    met: int
    share: float | None

    @property
    def state(self) -> State:
        if self.share is None:
            return "unseen"
        return "ready" if self.met and self.share >= READY else "shaky"


@dataclass(frozen=True)
class Plan:
    goal: Goal
    scope: Scope
    pool: Sequence[Listing]
    outcomes: Sequence[Outcome]
    today: date
    days: Sequence[Day]

    @property
    def title(self) -> str:
        return self.scope.title or scopes.describe(self.scope)

    @property
    def countdown(self) -> str:
        when = {0: "today", 1: "tomorrow"}.get(len(self.days), f"in {len(self.days)} days")
        return f"Your exam is {when}"

    @property
    def minutes_today(self) -> int:
        """Those that are left, or none if no problem fits in them."""
        day = self.days[0] if self.days else None
        return day.minutes if day and (day.owed or day.minutes >= self.shortest) else 0

    @property
    def mock_today(self) -> list[Listing]:
        return self.days[0].mock if self.days else []

    @property
    def shortest(self) -> int:
        return min(family.minutes for family in self.pool)

    def standings(self) -> dict[State, list[Standing]]:
        met, shares = timetable.meetings(self.goal, self.outcomes), learner.shares(self.outcomes)
        found: dict[State, list[Standing]] = {"ready": [], "shaky": [], "unseen": []}
        for family in sorted(self.pool, key=lambda family: shares.get(family.id, 0)):
            standing = Standing(family, met[family.id], shares.get(family.id))
            found[standing.state].append(standing)
        return found

    def short(self) -> list[int]:
        """How often each family will have been met, of those that fall short of twice."""
        times = timetable.times_met(self.goal, self.outcomes, self.days)
        return [times[family.id] for family in self.pool if times[family.id] < TWICE]

    def enough(self) -> int | None:
        """The minutes a day that would cover it all, if the goal's do not and a day is left."""
        if self.days and self.short():
            return timetable.enough(self.goal, self.pool, self.outcomes, self.today)
        return None

    def coverage(self) -> str:
        short, minutes, total = self.short(), self.goal.minutes, len(self.pool)
        aim = "practise every family of problems"
        if not short and not self.days:
            return "You have practised every family of problems at least twice."
        if not short:
            return f"At {minutes} minutes a day, you will {aim} at least twice before the exam."
        times = {"twice": total - len(short), "once": short.count(1), "not at all": short.count(0)}
        counts = series(
            [f"{count} of them {often}" for often, count in times.items() if count], "and"
        )
        if total in (times["once"], times["not at all"]):
            counts = "each of them only once" if times["once"] else "none of them"
        covered = f"Your exam covers {total} {'family' if total == 1 else 'families'}"
        if not (enough := self.enough()):
            return f"{covered} of problems, and you have practised {counts}."
        advice = f"{enough} minutes a day would be enough, or you could choose fewer topics."
        if enough > goals.MAX_MINUTES:
            advice = (
                f"It would take {enough} minutes a day, and a plan can have at most "
                f"{goals.MAX_MINUTES}, so choose fewer topics."
            )
        return (
            f"{minutes} minutes a day is not enough to {aim} twice. "
            f"{covered}, and you would practise {counts}. {advice}"
        )

    def expected(self) -> forecast.Range | None:
        return forecast.expected(self.goal, self.pool, self.outcomes)

    def outlook(self) -> str:
        if expected := self.expected():
            marks = f"{expected.low}% to {expected.high}%"
            return f"If you sat the exam now, you could expect to score {marks}."
        more, new = forecast.lacking(self.goal, self.pool, self.outcomes)
        problems = f"{more} more problem{'s' * (more > 1)}"
        families = "a family" if new == 1 else f"{new} families"
        cover = f"{'They' if more > 1 else 'It'} must cover {families} that you have not yet"
        need = f"To get an expected score, answer every part of {problems}."
        return f"{need} {cover} practised for this exam." if new else need


def plan(history: History) -> Plan | None:
    if not (goal := goals.current(history)):
        return None
    scope, outcomes, today = (
        goals.scope(history, goal),
        exams.outcomes(history),
        goals.today(history),
    )
    pool = scopes.pool(scope)
    return Plan(goal, scope, pool, outcomes, today, timetable.lay_out(goal, pool, outcomes, today))


def start_mock(
    history: History, blueprint: Blueprint | None, seed: str, token: str | None = None
) -> Round | None:
    """Today's, if it has one. It is the instructor's exam, unless that would cost coverage."""
    found = plan(history)
    if not (found and found.mock_today):
        return None
    day = found.days[0]
    is_named = blueprint and blueprints.scope_of(blueprint).blueprint == found.scope.blueprint
    if blueprint and is_named and not day.owed:
        return blueprints.start(history, blueprint, "mock", seed, token)
    scope = Scope(found.scope.course, families=tuple(f.id for f in day.mock), once=True)
    return exams.start_mock(history, scope, timetable.length(day.mock), seed, token)
