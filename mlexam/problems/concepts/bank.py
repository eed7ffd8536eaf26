"""A topic's bank of concept questions, read from its `concepts.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from mlexam.problems.authoring import Givens


class Claim(Givens, frozen=True):
    """Something that is true or false, and why."""

    text: str
    true: bool
    why: str


class Pair(Givens, frozen=True):
    text: str
    answer: str
    why: str


class Statement(Claim, frozen=True):
    """Items that share an `idea` are near-twins, and never share a sheet."""

    idea: str
    courses: tuple[str, ...]


class Poll(Givens, frozen=True):
    """A single-choice or select-all question."""

    idea: str
    courses: tuple[str, ...]
    prompt: str
    options: Annotated[tuple[Claim, ...], Meta(min_length=4)]


class Matching(Givens, frozen=True):
    idea: str
    courses: tuple[str, ...]
    prompt: str
    pairs: Annotated[tuple[Pair, ...], Meta(min_length=4)]


class Bank(Givens, frozen=True):
    format: Literal[1]
    statement: tuple[Statement, ...]
    choice: tuple[Poll, ...]
    select: tuple[Poll, ...]
    matching: tuple[Matching, ...]


@cache
def load_bank(path: Path) -> Bank:
    return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), Bank)
