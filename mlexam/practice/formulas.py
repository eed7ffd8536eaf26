"""Formula sheets for a student: of some topics, or of their weakest families."""

from collections.abc import Iterable
from typing import NamedTuple

from mlexam.errors import InputError
from mlexam.exam.cards import formulas_of
from mlexam.families.listings import Listing
from mlexam.practice import exams, learner, scopes
from mlexam.practice.history import History
from mlexam.practice.records import Scope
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
        raise InputError("Those families have no formulas on their method cards. Choose others.")
    return FormulaSheet(title, formulas)


def for_weakest(history: History, course: str | None = None) -> FormulaSheet:
    if families := weakest(history, course):
        return FormulaSheet("Your weakest families", formulas_of(families))
    raise InputError(
        "You have not recently lost marks in any family that has formulas. "
        "Practise first, or make a sheet for some topics."
    )


def weakest(history: History, course: str | None = None) -> list[str]:
    """Of a course, or else of the student's topics: those with formulas, the weakest first."""
    shares = learner.shares(exams.outcomes(history))
    chosen = Scope(course) if course else history.syllabus()
    allowed = {family.id for family in scopes.pool(chosen)} if chosen else shares.keys()
    weak = [name for name in shares if name in allowed and shares[name] < SECURE]
    weak.sort(key=shares.__getitem__)
    return [name for name in weak if formulas_of([name])][:MAX_WEAKEST]
