"""Formula sheets for a student: of some topics, or of their weakest families."""

from collections.abc import Iterable
from typing import NamedTuple

from mlexam.errors import InputError
from mlexam.exam.cards import formulas_of
from mlexam.families.listings import Listing
from mlexam.practice import scopes
from mlexam.practice.history import History
from mlexam.practice.learner import FADING
from mlexam.practice.records import Scope, unpenalised
from mlexam.records.formulas import Formulas

MAX_WEAKEST = 10
SECURE = 0.9  # the share of the marks from which a family is not weak


class FormulaSheet(NamedTuple):
    title: str
    formulas: Formulas


def for_scope(scope: Scope) -> FormulaSheet:
    scopes.blueprint(scope)  # which refuses a name that is unknown, or is not in the course
    return for_families(scopes.describe(scope), scopes.pool(scope))


def for_families(title: str, families: Iterable[Listing]) -> FormulaSheet:
    formulas = formulas_of({family.id for family in families})
    if not formulas:
        raise InputError("No card of those families has a formula. Choose others.")
    return FormulaSheet(title, formulas)


def for_weakest(history: History, course: str | None = None) -> FormulaSheet:
    if families := weakest(history, course):
        return FormulaSheet("Your weakest methods", formulas_of(families))
    raise InputError(
        "You have not lost marks lately on any method that has a formula. "
        "Practise first, or make a sheet for some topics."
    )


def weakest(history: History, course: str | None = None) -> list[str]:
    """Of a course, or else of the student's topics: those with formulas, the weakest first.

    A family's share of the marks is weighted as a topic's mastery is, towards its later problems.
    """
    points: dict[str, tuple[float, float]] = {}
    for outcome in history.outcomes():
        if outcome.family and outcome.answers:
            earned, most = points.get(outcome.family, (0, 0))
            share, parts = unpenalised(outcome.answers).share, len(outcome.answers)
            points[outcome.family] = (FADING * earned + share * parts, FADING * most + parts)
    chosen = Scope(course) if course else history.syllabus()
    allowed = {family.id for family in scopes.pool(chosen)} if chosen else points.keys()
    shares = {name: earned / most for name, (earned, most) in points.items() if name in allowed}
    weak = sorted((name for name in shares if shares[name] < SECURE), key=shares.__getitem__)
    return [name for name in weak if formulas_of([name])][:MAX_WEAKEST]
