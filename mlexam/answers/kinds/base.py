"""What every kind provides, and what it is given and gives back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from mlexam.answers import limits
from mlexam.answers.quantities import Quantity
from mlexam.answers.subjects import Subject
from mlexam.answers.tree import Node
from mlexam.records.exam import Form

Token = TypeVar("Token")
Value = TypeVar("Value")
# Numbers, a formula, some members or prose are typed. The rest are picked.
Input = Literal["box", "cells", "grid", "formula", "members", "radio", "ticks", "menus", "prose"]

_MAX_LISTED = 6
_share = lru_cache(maxsize=256)(Fraction)


class Typed(NamedTuple):
    """An answer and what its sheet prints. `gaps` lets entries be empty.

    `prose` is all of the problem's words, and `question` is the prompt of the part alone.
    """

    text: str
    options: tuple[str, ...]
    entries: Sequence[str]
    gaps: bool = False
    choices: Sequence[str] = ()
    prose: str = ""
    shape: tuple[int, int] | None = None
    question: str = ""


class Reading(Struct, frozen=True):
    """How an answer was read.

    text        one unambiguous line, which reads back as the same answer
    latex       the same without dollars; empty for the worded kinds
    shape       rows and columns; a vector, a direction or a list of labels has one column
    exact       no decimal or percentage was typed
    quantities  the numeric kinds' entries, row by row
    names       the worded kinds' answers, spelled as in the options
    options     what the names were chosen from
    tree        an expression
    gaps        the places of the empty entries, row by row, which `quantities` and `names` skip
    """

    kind: str
    text: str
    latex: str = ""
    shape: tuple[int, int] = (1, 1)
    exact: bool = True
    quantities: tuple[Quantity, ...] = ()
    names: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    tree: Node | None = None
    gaps: tuple[int, ...] = ()

    @property
    def numbers(self) -> tuple[Fraction, ...]:
        """The entries' values, row by row. Irrational ones are good to 50 digits."""
        return tuple([quantity.value for quantity in self.quantities])

    def filled_from(self, key: "Reading") -> "Reading":
        """The same, with the entries of a key of its shape in the gaps."""
        if not self.gaps:
            return self
        quantities, names = list(self.quantities), list(self.names)
        for place in self.gaps:
            quantities[place:place] = key.quantities[place : place + 1]
            names[place:place] = key.names[place : place + 1]
        return replace(self, quantities=tuple(quantities), names=tuple(names), gaps=())


class Comparison(Struct, frozen=True):
    """`share` is how much of the answer is right. `message` is help, where there is any to give."""

    accepted: bool
    share: Fraction
    advise: Callable[[], str] = str

    @property
    def message(self) -> str:
        """Worked out only when asked for: most comparisons are with slips, and need none."""
        return self.advise()


class Kind(ABC, Generic[Token, Value]):
    """How one kind of answer is read, compared, given partial credit, described and asked for."""

    input: Input = "box"
    longest = limits.MAX_CHARACTERS
    is_value = True  # it is worked out, and not chosen
    is_whole = False  # only a whole number can be right
    is_verdict = False  # it says whether a statement is true
    any_scale = False  # every nonzero multiple is the same answer

    def __init__(self, name: str) -> None:
        self.name = name
        self.is_ticked = self.input in ("radio", "ticks")
        self.is_written = self.input == "prose"
        self.is_picked = self.is_ticked or self.input == "menus"
        self.has_entries = self.input in ("cells", "grid", "menus")
        self.is_list = self.has_entries or self.input in ("ticks", "members")

    def verbatim(self, typed: Typed) -> Value | None:
        """The value of a text that is written as keys are, and so needs no parsing."""
        return None

    @abstractmethod
    def tokenise(self, text: str) -> Sequence[Token]: ...

    @abstractmethod
    def parse(self, tokens: Sequence[Token], typed: Typed) -> Value: ...

    @abstractmethod
    def interpret(self, value: Value, typed: Typed) -> Reading: ...

    def rewordings(self, typed: Typed) -> Iterable[str]:
        """What an answer that cannot be read as it stands may mean on its sheet."""
        return ()

    def subject(self, answer: Reading, typed: Typed) -> Subject:
        """What a remark on this answer must leave standing."""
        return Subject(answer.text, is_value=True, is_list=self.is_list)

    def written(self, rows: Sequence[Sequence[str]]) -> str:
        """Entries as one answer."""
        return ", ".join([entry for row in rows for entry in row])

    @abstractmethod
    def right(self, answer: Reading, key: Reading, approximate: bool) -> list[bool]:
        """Whether each thing that earns a share is free of error. The shapes are the same."""

    def share(self, answer: Reading, key: Reading, right: list[bool]) -> Fraction:
        return _share(sum(right) - len(answer.gaps), len(right))

    def advice(self, answer: Reading, key: Reading, right: list[bool]) -> str:
        """Help with a wrong answer that has the key's shape and no gaps."""
        return self._entries_are("off", key, _off(right)) if self.has_entries else ""

    def message(self, answer: Reading, key: Reading, right: list[bool]) -> str:
        if answer.shape != key.shape:
            return f"This has {self._size(answer)}, and the answer has {self._size(key)}."
        if answer.gaps:
            empty = self._entries_are("empty", key, answer.gaps)
            return empty if all(right) else f"{empty} {self._entries_are('off', key, _off(right))}"
        return self.advice(answer, key, right)

    @abstractmethod
    def describe(self, form: Form) -> str:
        """The form of an answer in a few words."""

    def typing_advice(self, form: Form) -> str:
        """How to type an answer that is more than one word or number."""
        return ""

    def options(self, form: Form) -> tuple[str, ...]:
        return form.options

    def is_two_way(self, form: Form) -> bool:
        """Whether a coin could answer it."""
        return self.input == "radio" and len(form.options) <= 2

    def option_text(self, option: str) -> str:
        """An option as it is printed beside its tick box."""
        return re.sub(r"^-(?=\d|$)", "−", option)

    def _size(self, reading: Reading) -> str:
        rows, columns = reading.shape
        if columns == 1 and self.input != "grid":
            return f"{rows} {'entry' if rows == 1 else 'entries'}"
        return f"shape {rows}x{columns}"

    def _entries_are(self, state: str, key: Reading, places: Sequence[int]) -> str:
        (rows, columns), is_grid = key.shape, self.input == "grid"
        if len(places) > _MAX_LISTED:
            return f"{len(places)} of the {rows * columns} entries are {state}."
        names = [
            f"({i // columns + 1}, {i % columns + 1})" if is_grid else f"{i + 1}" for i in places
        ]
        if len(names) == 1:
            return f"Entry {names[0]} is {state}."
        return f"Entries {series(names, 'and')} are {state}."


def _off(right: list[bool]) -> list[int]:
    return [place for place, is_right in enumerate(right) if not is_right]


def series(words: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
