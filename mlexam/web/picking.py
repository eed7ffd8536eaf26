"""The form on which a course and its topics are chosen."""

from itertools import chain

from werkzeug.datastructures import MultiDict

from mlexam.practice import (
    scopes,
    syllabus,
)
from mlexam.practice.history import History
from mlexam.practice.records import Scope
from mlexam.records.topics import TOPICS


def choices() -> dict[str, object]:
    courses = _courses()
    return {"courses": courses, "topics": dict.fromkeys([*TOPICS, *chain(*courses.values())])}


def picker(history: History) -> dict[str, object]:
    return choices() | {"scope": syllabus.offered(history)}


def picked(form: MultiDict[str, str]) -> Scope:
    """The page hides another course's topics, but they may still be ticked."""
    course, courses = form.get("course", ""), _courses()
    hidden = {*chain(*courses.values())} - {*courses.get(course, ())}
    return Scope(course or None, tuple(t for t in form.getlist("topic") if t not in hidden))


def _courses() -> dict[str, list[str]]:
    """The topics of each course that can be chosen. The two older ones together have no name."""
    return {name or "": scopes.topics(Scope(name)) for name in syllabus.CHOICES}
