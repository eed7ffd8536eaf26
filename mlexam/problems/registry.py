"""Finds families by id: `knn-vote` is the `FAMILY` of `knn/knn_vote.py`.

Only the families that are asked for get imported. A file whose name starts with an underscore
holds what a topic's families share.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlexam.errors import InputError, unknown
from mlexam.problems.topics import COURSES, TOPICS
from mlexam.records.exam import Exam

if TYPE_CHECKING:
    from mlexam.problems.authoring import Family

FOLDER = Path(__file__).parent


@cache
def topics_by_id() -> dict[str, str]:
    """Every family's id and its topic, in the syllabus's order."""
    found = {}
    for topic in TOPICS:
        for path in sorted((FOLDER / topic).glob("[a-z]*.py")):
            found[path.stem.replace("_", "-")] = topic
        found[f"{topic}-concepts"] = topic
    return found


@cache
def load(family_id: str) -> "Family[Any]":
    topic = topics_by_id().get(family_id)
    if topic is None:
        raise InputError(unknown("family", family_id, topics_by_id()))
    if family_id == f"{topic}-concepts":
        from mlexam.problems.concepts.family import concept_family

        return concept_family(topic, FOLDER / topic / "concepts.toml")
    module = import_module(f"mlexam.problems.{topic}.{family_id.replace('-', '_')}")
    family: Family[Any] = module.FAMILY
    return family


def select(course: str | None = None, topics: tuple[str, ...] = ()) -> "list[Family[Any]]":
    """The families of a course and some topics. Leaving either out means all of them."""
    if course is not None and course not in COURSES:
        raise InputError(unknown("course", course, COURSES))
    for topic in topics:
        if topic not in TOPICS:
            raise InputError(unknown("topic", topic, TOPICS))
    ids = (name for name, topic in topics_by_id().items() if not topics or topic in topics)
    return [family for family in map(load, ids) if course is None or course in family.courses]


def missing_from(exam: Exam) -> list[str]:
    """A warning for each problem whose family this installation lacks."""
    return [
        f"Problem {number}: the family {problem.family!r} is not installed. "
        "Its stored keys still hold, but follow-through is unavailable."
        for number, problem in enumerate(exam.problems, 1)
        if problem.family not in topics_by_id()
    ]
