"""The exam that a student is preparing for: its date, what it is on, and the minutes a day."""

from datetime import date

from msgspec.structs import replace

from mlexam.errors import InputError
from mlexam.exam import planning
from mlexam.exam.blueprint import Blueprint
from mlexam.practice import blueprints, scopes, syllabus
from mlexam.practice.history import History
from mlexam.practice.records import Goal, Scope

MIN_MINUTES, USUAL_MINUTES, MAX_MINUTES = 10, 45, 600  # a day
MAX_DAYS = 366


def today(history: History) -> date:
    return date.fromtimestamp(history.now())


def current(history: History) -> Goal | None:
    """A goal lapses once its day has passed, or all of its families have gone."""
    goal = history.goal()
    return (
        goal if goal and goal.day >= today(history) and scopes.pool(scope(history, goal)) else None
    )


def scope(history: History, goal: Goal) -> Scope:
    return goal.scope or syllabus.usual(history)[0]


def set_goal(history: History, day: str, minutes: int, on: Scope | Blueprint | None) -> None:
    """What it is `on` becomes the student's topics. None keeps what it was on."""
    before, when = current(history), _day(day, today(history))
    if not MIN_MINUTES <= minutes <= MAX_MINUTES:
        raise InputError(f"Choose from {MIN_MINUTES} to {MAX_MINUTES} minutes a day.")
    goal = Goal(when, minutes, before.set_on if before else today(history))
    if isinstance(on, Blueprint):
        drawn = _scope_of(on)
        problems = sum(slot.family is not None for slot in planning.plan(on, ""))
        goal = replace(goal, scope=drawn, problems=problems)
        on = Scope(drawn.course, tuple(scopes.topics(drawn)))
    elif on is None and before:
        goal = replace(before, day=when, minutes=minutes)
    if on or not history.syllabus():
        on = on or syllabus.offered(history)
        syllabus.choose(history, on.course, on.topics)
    history.put_goal(goal)


def _day(text: str, today: date) -> date:
    try:
        day = date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"Give the exam's date as year-month-day, such as {today}.") from None
    if not 0 < (day - today).days <= MAX_DAYS:
        raise InputError(f"Choose a date after today, {today}, and within a year.")
    return day


def _scope_of(blueprint: Blueprint) -> Scope:
    families = planning.candidates(blueprint)
    if not families:
        raise InputError("This blueprint has only fixed questions, so choose topics for the plan.")
    is_taught = all(blueprint.course in family.courses for family in families)
    return replace(
        blueprints.scope_of(blueprint),
        course=blueprint.course if is_taught else None,
        families=tuple(family.id for family in families),
    )
