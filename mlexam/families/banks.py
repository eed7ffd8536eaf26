"""A bank of concept questions: a topic's `concepts.toml`, or a user's file."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from mlexam.authoring import Givens
from mlexam.errors import InputError
from mlexam.records.items import item_id
from mlexam.records.topics import FIRST_COURSES, STANDARD, Courses, Name, Title
from mlexam.system import toml_files
from mlexam.system.toml_files import Fault, Place, Section

FORMAT = 1
KINDS = ("statement", "choice", "select", "matching")
NAMES = ("id", "topic", "courses", "gives_away")

Words = Annotated[str, Meta(pattern=r"\S", max_length=5000)]
Idea = Annotated[str, Meta(max_length=100)]
# What is unset is not stored, so a bank that leaves these out keeps its exams' codes.
Hint = Words | UnsetType
ItemId = Name | UnsetType
FamilyIds = tuple[Name, ...] | UnsetType


class Claim(Givens, frozen=True):
    """Something that is true or false, and why."""

    text: Words
    true: bool
    why: Words


class Pair(Givens, frozen=True):
    text: Words
    answer: Words
    why: Words


class Statement(Claim, frozen=True):
    """Items that share an `idea` are near-twins, and never share a sheet."""

    idea: Idea = ""
    courses: Courses = FIRST_COURSES
    hint: Hint = UNSET
    gives_away: FamilyIds = UNSET
    id: ItemId = UNSET


class Poll(Givens, frozen=True, kw_only=True):
    """A single-choice or select-all question."""

    idea: Idea = ""
    courses: Courses = FIRST_COURSES
    hint: Hint = UNSET
    gives_away: FamilyIds = UNSET
    id: ItemId = UNSET
    prompt: Words
    options: Annotated[tuple[Claim, ...], Meta(min_length=2)]


class Matching(Givens, frozen=True, kw_only=True):
    idea: Idea = ""
    courses: Courses = FIRST_COURSES
    hint: Hint = UNSET
    gives_away: FamilyIds = UNSET
    id: ItemId = UNSET
    prompt: Words
    pairs: Annotated[tuple[Pair, ...], Meta(min_length=3)]


Item = Statement | Poll | Matching


def id_of(item: Item) -> str:
    return item_id(msgspec.to_builtins(item))


class Bank(Section, frozen=True):
    """The built-in banks take their id, title and topic from the syllabus."""

    format: Annotated[int, Meta(ge=1)] = FORMAT
    id: Name = ""
    title: Title = "Concepts"
    topic: Name = ""
    level: Literal[1, 2, 3] = 1
    specialist: tuple[Idea, ...] = ()
    statement: tuple[Statement, ...] = ()
    choice: tuple[Poll, ...] = ()
    select: tuple[Poll, ...] = ()
    matching: tuple[Matching, ...] = ()

    def has(self, item: Item, course: str) -> bool:
        """The standard course has the other courses' items too, but for `specialist` ideas."""
        return course in item.courses or (course == STANDARD and item.idea not in self.specialist)

    def items(self) -> Iterator[tuple[Place, Item]]:
        for kind in KINDS:
            for index, item in enumerate(getattr(self, kind)):
                yield (kind, index), item


@cache
def load_bank(path: Path) -> Bank:
    """A built-in bank, which the tests have checked."""
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), Bank)


def read_bank(path: Path) -> Bank:
    """A user's bank. By default its file's name is its id and topic, and no ideas are shared."""
    try:
        bank = toml_files.load(path, Bank, format=FORMAT, faults=faults, names=NAMES)
    except InputError as error:
        if re.search(
            "Unknown key '(include|problems|instructions|course|topics|families)'",
            str(error),
        ):
            raise InputError(f"{path}: this is a blueprint. Name a family or a bank.") from None
        if "Unknown key 'idea'" in str(error) and path.name.endswith(".card.toml"):
            raise InputError(f"{path}: this is a card. Name its family, beside it.") from None
        raise
    name = bank.id or "-".join(re.findall(r"[a-z0-9]+", path.stem.lower()))[:60] or "concepts"
    ideas: dict[str, Any] = {
        kind: tuple(
            replace(item, idea=item.idea or f"{name}-{kind}-{number}")
            for number, item in enumerate(getattr(bank, kind), 1)
        )
        for kind in KINDS
    }
    return replace(bank, id=name, topic=bank.topic or name, **ideas)


def faults(bank: Bank) -> Iterator[Fault]:
    if not any(bank.items()):
        yield (), f"This bank has no items. Add one of {', '.join(f'[[{k}]]' for k in KINDS)}."
    ids = set()
    for place, item in bank.items():
        if isinstance(item.id, str) and item.id in ids:
            yield (*place, "id"), f"Another item has the id {item.id}."
        ids.add(item.id)
        for key, cause in item_faults(item):
            yield (*place, key), cause


def item_faults(item: Item) -> Iterator[tuple[str, str]]:
    """Each key that makes an item unanswerable, and why."""
    if isinstance(item, Poll):
        if len({option.true for option in item.options}) < 2:
            yield "options", "The options need both a true one and a false one."
        if len({option.text for option in item.options}) < len(item.options):
            yield "options", "Two of the options have the same text."
    if isinstance(item, Matching):
        for key in ("text", "answer"):
            if len({getattr(pair, key) for pair in item.pairs}) < len(item.pairs):
                yield "pairs", f"Two of the pairs have the same {key}."
