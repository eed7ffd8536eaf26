"""The families and the blueprint that a scope stands for."""

from collections.abc import Sequence

from msgspec.structs import replace

from mlexam.errors import InputError
from mlexam.exam.blueprint import MAX_MINUTES, Blueprint, course_blueprint
from mlexam.exam.rules import faults
from mlexam.families import registry
from mlexam.families.listings import Listing
from mlexam.practice.records import Scope
from mlexam.records.topics import topic_title


def blueprint(scope: Scope, minutes: int | None = None) -> Blueprint:
    """Raises `InputError` for a name that is unknown, or is not in the course."""
    if minutes is not None and not 1 <= minutes <= MAX_MINUTES:
        raise InputError(f"Choose a time from 1 to {MAX_MINUTES} minutes.")
    base = Blueprint() if scope.course is None else course_blueprint(scope.course)
    wanted = replace(base, topics=scope.topics, families=scope.families, minutes=minutes)
    if fault := next(faults(wanted), None):
        raise InputError(fault[1])
    return wanted


def pool(scope: Scope) -> Sequence[Listing]:
    """Its families, less any that are no longer installed."""
    offered = registry.listed(scope.course)
    topics = [topic for topic in scope.topics if any(f.topic == topic for f in offered)]
    is_open = topics or not (scope.topics or scope.families)
    drawn = registry.pool(scope.course, topics) if is_open else []
    return [family for family in offered if family.id in scope.families or family in drawn]


def topics(scope: Scope) -> list[str]:
    """Those that have a family in it, in teaching order."""
    return sorted(dict.fromkeys(family.topic for family in pool(scope)), key=registry.topic_order)


def family_title(family: str) -> str:
    return registry.listing(family).title if registry.has(family) else family


def course_title(course: str | None) -> str:
    return f"The {course} course" if course else "The foundations and applied courses"


def describe(scope: Scope) -> str:
    """
    >>> describe(Scope("applied")), describe(Scope(topics=("knn", "bayes")))
    ('The applied course', 'Nearest neighbours, Naive Bayes')
    """
    names = [*map(topic_title, scope.topics), *map(family_title, scope.families)]
    if len(names) > 3:
        return f"{', '.join(names[:2])} and {len(names) - 2} more"
    return ", ".join(names) or scope.title or course_title(scope.course)
