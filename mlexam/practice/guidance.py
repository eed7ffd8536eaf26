"""The one thing that a student had best do next."""

from typing import NamedTuple

from mlexam.practice import exams, mistakes, syllabus
from mlexam.practice.history import History
from mlexam.practice.plans import Plan
from mlexam.practice.records import Round


class Step(NamedTuple):
    """Go back to a `round`, sit the plan's mock, or practise: on `families`, or else as usual."""

    title: str
    why: str
    round: Round | None = None
    is_mock: bool = False
    minutes: int = 0
    families: tuple[str, ...] = ()


def next_step(history: History, plan: Plan | None) -> Step:
    """In order: what is unfinished, today's plan, the last exam's lost marks, and a usual round."""
    if step := _unfinished(history) or (plan and _planned(plan)) or _after_an_exam(history, plan):
        return step
    if plan and plan.minutes_today:
        why = f"{plan.countdown}. This round covers your weak topics and any families that are due."
        return Step("Do today's round", why, minutes=plan.minutes_today)
    minutes = syllabus.usual(history)[1]
    if plan and plan.days:
        return Step(
            "Today's plan is done", "You can do another round to get ahead.", minutes=minutes
        )
    why = "It covers your weak topics, and families of problems that are due or new to you."
    return Step("Practise a round", why, minutes=minutes)


def _unfinished(history: History) -> Step | None:
    for round in reversed(history.unfinished("mock")):
        if round.deadline < history.now():
            return Step("Time is up on your mock exam", "Hand it in to see the solutions.", round)
        return Step("Your mock exam is under way", "Its clock is running.", round)
    for round in reversed(history.unfinished("practice")):
        return Step("Your round is unfinished", "Go on from where you stopped.", round)
    return None


def _planned(plan: Plan) -> Step | None:
    if plan.mock_today:
        return Step("Sit today's mock exam", f"{plan.countdown}.", is_mock=True)
    if plan.days and plan.days[0].owed:
        return Step("Do today's round", f"{plan.countdown}.", minutes=plan.minutes_today)
    return None


def _after_an_exam(history: History, plan: Plan | None) -> Step | None:
    """For the families that lost marks in the last one, and have not been practised since."""
    outcomes = plan.outcomes if plan else exams.outcomes(history)
    tried = [outcome for outcome in outcomes if outcome.answers]
    if not (last := next((o for o in reversed(tried) if o.reason == "exam"), None)):
        return None
    # A round that was begun before the exam may have been taken up again after it.
    since = {o.family for o in tried if o.round > last.round or o.at > last.at}
    sat = (o for o in tried if o.round == last.round and o.family not in since)
    if not (repair := mistakes.repair(history, sat)):
        return None
    why = "You get a new problem from each family in which you lost marks in your last exam."
    return Step(
        "Practise where you lost marks", why, minutes=repair.minutes, families=repair.families
    )
