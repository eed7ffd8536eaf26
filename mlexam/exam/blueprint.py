"""A blueprint: what an exam is to contain, as a TOML file."""

import tomllib
from functools import cache
from importlib import resources
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from mlexam.errors import InputError, unknown
from mlexam.exam.entries import Count, Entry, Options, Title
from mlexam.records.base import Record
from mlexam.records.blocks import Image
from mlexam.records.exam import MAX_PROBLEMS, Paper
from mlexam.records.topics import COURSES
from mlexam.system.toml_files import Section

FORMAT = 1
MAX_MINUTES = 1000
MAX_INCLUDED = 500
# The keys whose values may be in any case.
NAMES = ("course", "paper", "topic", "topics", "family", "families", "kind", "formula_sheet")

Share = Annotated[float, Meta(ge=0, le=1)]


class CreditPolicy(Section, frozen=True):
    carried: Share = 1
    partial: bool = True
    method: bool | None = None  # as `partial`, unless it is set
    penalty: Share = 0


class Choices(Section, frozen=True):
    """How many options a computed part gets, and whether a single choice offers "Don't know"."""

    options: Annotated[int, Meta(ge=3, le=6)] = 4
    dont_know: bool = False


class Concepts(Section, frozen=True):
    """Whether everyone gets the `same` items, and the earlier exams whose items are left out."""

    same: bool = False
    not_in: Annotated[tuple[str, ...], Meta(max_length=100)] = ()


class Mix(Section, frozen=True):
    """The shares of the time that go to concept and to figure problems."""

    concept: Share = 0.2
    figure: Share = 0.2


class BlueprintFile(Section, frozen=True):
    """Either `problems` lists the exam, or it is filled from `course`, `topics` and `families`.

    `include` is acted on only by `blueprint_file`: a class's stored copy never loads code.
    """

    format: Annotated[int, Meta(ge=1)] = FORMAT
    title: Title = "Machine learning practice exam"
    instructions: Annotated[str, Meta(max_length=10_000)] = ""
    include: Annotated[tuple[str, ...], Meta(max_length=MAX_INCLUDED)] = ()
    course: str | None = None
    topics: tuple[str, ...] = ()
    families: Annotated[tuple[str, ...], Meta(max_length=MAX_PROBLEMS)] = ()
    count: Count | None = None
    minutes: Annotated[int, Meta(ge=1, le=MAX_MINUTES)] | None = None
    levels: tuple[Literal[1, 2, 3], ...] = (1, 2, 3)
    calculator: bool | None = None
    paper: Paper = "a4"
    credit: CreditPolicy = CreditPolicy()
    mix: Mix | None = None
    options: dict[str, Options] = field(default_factory=dict)
    problems: tuple[Entry, ...] = ()
    multiple_choice: bool = False
    choices: Choices = Choices()
    concepts: Concepts = Concepts()
    titles: bool = True
    formula_sheet: bool | tuple[str, ...] = False  # or the topics that it is to cover


class Blueprint(BlueprintFile, frozen=True):
    """With what it needs from other files: their questions, images by name, and used items."""

    images: dict[str, Image] = field(default_factory=dict)
    used_items: tuple[str, ...] = ()

    def options_of(self, family: str, entry: Entry) -> Options:
        """Those that the course, the blueprint and the entry settle."""
        course = course_blueprint(self.course) if self.course else Blueprint()
        return {
            **({"course": self.course} if self.course else {}),
            **course.options.get(family, {}),
            **self.options.get(family, {}),
            **entry.options,
        }


class Place(Record, frozen=True):
    """What every sheet of an exam has in one place. Only the numbers differ between sheets.

    An own question and chosen concept items have no `family`. `entry` shapes the problem.
    """

    family: str
    options: Options
    points: float | None
    given: dict[str, Any] | None = None
    entry: Entry = Entry()

    @property
    def is_random(self) -> bool:
        return bool(self.family) and self.given is None


@cache
def course_blueprint(course: str) -> Blueprint:
    if course not in COURSES:
        raise InputError(unknown("course", course, COURSES))
    text = (resources.files(__package__) / "courses" / f"{course}.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), Blueprint)
