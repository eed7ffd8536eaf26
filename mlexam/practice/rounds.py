"""Starts a round of practice, and takes it from one problem to the next.

Each step names the place that it starts from, so repeating one changes nothing.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from math import inf

from mlexam.answers import KINDS
from mlexam.authoring.rng import Rng
from mlexam.errors import InputError
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_exam
from mlexam.families import registry
from mlexam.practice import blueprints, exams, goals, scopes
from mlexam.practice.history import History
from mlexam.practice.learner import Learner
from mlexam.practice.records import Attempt, Round, Scope, Task
from mlexam.practice.scheduling import Choice, choose
from mlexam.records.exam import Problem

REMEMBERED = 30  # problems of a family whose numbers do not come again
MAX_DRAWS = 60
_NO_FIGURES = " without figures. Add --figures, or use `mlexam serve`."
SLOWEST = 2  # times a problem's minutes; any longer over one part is taken for a break


def start(
    history: History, scope: Scope, minutes: int, seed: str, token: str | None = None
) -> Round:
    scopes.blueprint(scope, minutes)
    return history.add_round(seed, "practice", scope, minutes, token)


def start_like(
    history: History, scope: Scope, slip: str | None, seed: str, token: str | None = None
) -> Round:
    """A round of one problem of a scope's family, in which a slip can be made again."""
    family = registry.listing(scope.families[0])
    round = start(history, scope, family.minutes, seed, token)
    history.add_attempt(round, 1, _draw(history, round, 1, Choice(family.id, "another", inf, slip)))
    return round


def minutes_used(attempts: Sequence[Attempt]) -> float:
    """What was answered counts for its stated time, or for longer if it took longer.

    A part with a break in it counts for its stated time alone.
    """

    def used(attempt: Attempt) -> float:
        task, times = attempt.task, [attempt.started, *(a.at for a in attempt.answers.values())]
        stated = [0, *(task._replace(asked=index + 1).minutes for index in attempt.answers)]
        spans = zip(pairwise(times), pairwise(stated), strict=True)
        parts = [((end - start) / 60, upto - before) for (start, end), (before, upto) in spans]
        taken = sum(usual if took > SLOWEST * task.minutes else took for took, usual in parts)
        return min(max(taken, stated[-1]), SLOWEST * stated[-1])

    return sum(used(attempt) for attempt in attempts if attempt.answers)


def advance(history: History, round: Round, after: int, figures: bool = True) -> Attempt | None:
    """The problem that follows position `after`, or None once the round is over."""
    attempts = history.attempts(round)
    if attempts[after:]:
        return attempts[after]
    if round.finished is not None:
        return None
    if sheet := history.sheet(round):  # every problem is asked, however long that takes
        with history.transaction():
            if following := blueprints.next_task(sheet, attempts):
                return history.add_attempt(round, len(attempts) + 1, following)
            history.finish(round)
        return None
    goal = goals.current(history) if round.scope.is_usual else None
    pool = scopes.pool(goals.scope(history, goal) if goal else round.scope)
    position, used = len(attempts) + 1, minutes_used(attempts)
    left, learner = round.minutes - used, Learner(exams.outcomes(history), history.now())
    skipped = [attempt.task.problem.family for attempt in attempts if attempt.unanswered]
    while pool:
        rng = Rng(round.seed, "choose", position)
        choice = choose(pool, learner, round, left, rng, goal, skipped)
        task = _draw(history, round, position, choice)
        if figures or not task.needs_figure:
            break
        pool = [family for family in pool if family.id != choice.family]
    else:
        history.finish(round)
        raise InputError("Nothing here can be practised" + ("." if figures else _NO_FIGURES))
    is_cut = task.reason != "diagnostic" and task.asked < len(task.problem.parts)
    if used and (task.minutes > left or is_cut):
        history.finish(round)
        return None
    return history.add_attempt(round, position, task)


def has_another(round: Round, like: Task, blueprint: Blueprint | None = None) -> bool:
    if round.scope.blueprint:
        return blueprint is not None and blueprints.can_redraw(blueprint, round, like)
    return registry.has(like.problem.family)


def another(
    history: History, round: Round, like: Attempt, blueprint: Blueprint | None = None
) -> Attempt:
    """The same family with new numbers, even if the round's time is up."""
    if not has_another(round, like.task, blueprint):
        raise InputError("This question is fixed, or needs the --blueprint that it came from.")
    problem, last = like.task.problem, history.attempts(round)[-1]
    is_fresh = last.position > like.position and last.task.reason == "another" and not last.answers
    is_like = (last.task.problem.family, last.task.place) == (problem.family, like.task.place)
    if is_fresh and is_like:  # the request is a repeat
        history.reopen(round)
        return last
    position = last.position + 1
    if blueprint and round.scope.blueprint:
        task = _redraw(
            history, blueprints.redrawn(blueprint, round, like.task, position), like.task
        )
    else:
        task = _draw(history, round, position, Choice(problem.family, "another", problem.minutes))
    with history.transaction():
        history.reopen(round)
        return history.add_attempt(round, position, task)


def _redraw(history: History, draws: Iterator[Problem], like: Task) -> Task:
    seen = _seen(history, like.problem.family)
    problem = next((p for p in islice(draws, MAX_DRAWS) if p.given not in seen), None) or next(
        draws
    )
    return Task(problem, len(problem.parts), "another", like.place)


def _seen(history: History, family: str) -> list[object]:
    return [problem.given for problem in history.recent_problems(family, REMEMBERED)]


def _draw(history: History, round: Round, position: int, choice: Choice) -> Task:
    # The student may have chosen another course since the round began.
    is_taught = round.scope.course in registry.listing(choice.family).courses
    course = round.scope.course if is_taught else None
    blueprint = scopes.blueprint(Scope(course, families=(choice.family,)))
    seen, fresh = _seen(history, choice.family), None
    for number in range(MAX_DRAWS):
        (problem,) = draw_exam(blueprint, f"{round.seed} {position} {number}").problems
        if problem.given not in seen:
            fresh = problem
            if choice.slip in {None, *(slip.id for part in problem.parts for slip in part.slips)}:
                return _fitted(problem, choice)
    reason = "weak" if choice.slip else choice.reason
    return _fitted(fresh or problem, choice._replace(reason=reason))


def _fitted(problem: Problem, choice: Choice) -> Task:
    """As many parts as fit in the time: at least one, or two if a coin could answer the first."""
    form = problem.parts[0].form
    least = 1 + KINDS[form.kind].is_two_way(form)
    tasks = [Task(problem, asked, choice.reason) for asked in range(1, len(problem.parts) + 1)]
    fitting = sum(task.minutes <= choice.minutes for task in tasks)
    return tasks[: max(fitting, least)][-1]
