"""The object that a family poses its problem to."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, TypeVar, cast, overload

from sympy import Expr

from mlexam import answers
from mlexam.answers import Reading
from mlexam.authoring import kinds
from mlexam.authoring.kinds import Kind
from mlexam.authoring.working import Terms, Worked, calc, calc_array
from mlexam.errors import FamilyError
from mlexam.records.blocks import Block, Text
from mlexam.records.exam import Form
from mlexam.solvers import linalg
from mlexam.solvers.exact import Scalar, Undefined

T = TypeVar("T")
Work = Iterable[str | Block]
# A function is called, and a generator is run, only for a draw that is kept.
Piece = str | Block | Work | Callable[[], str | Block | Work]


class Redraw(Exception):
    """These random givens make a poor problem."""


@dataclass(frozen=True)
class Slip:
    """A wrong method, and what to tell a student who used it.

    The id is permanent. Slips of one problem that share it are one mistake, which costs once.
    A slip of `execution` has the right idea, such as $n$ for $n - 1$, and earns method marks.
    """

    id: str
    advice: str
    execution: bool = False


def require(condition: object, what: str) -> None:
    """In `draw`: start again unless the condition holds. `what` names it in reports."""
    if not condition:
        raise Redraw(what)


def maybe(compute: Callable[[], T]) -> T | None:
    """The value of a slip, or None where that wrong method gives none."""
    try:
        return compute()
    except Undefined:
        return None


@dataclass
class Step(Generic[T]):
    """One call of `Question.ask`. In a replay, its key follows from the student's own values."""

    name: str
    prompt: str
    key: T
    kind: Kind[T]
    points: int
    also: Sequence[T]
    possible: Callable[[T], bool] | None
    standalone: bool
    lead: tuple[Block, ...]
    hint: str = ""
    lesson: str = ""
    slips: dict[Slip, T | Callable[[], T | None] | None] = field(default_factory=dict)
    work: list[Piece] = field(default_factory=list)
    last_line: Callable[[], str] | None = None
    form: Form = field(init=False)
    right: list[tuple[T, Reading]] = field(init=False)  # the key, and then the other right answers

    def __post_init__(self) -> None:
        """Raises `Undefined` within `ask`, so that a replay knows which step failed."""
        self.form = self.kind.form(self.key)
        self.right = [(value, self.reading(value)) for value in (self.key, *self.also)]

    @cached_property
    def wrong(self) -> dict[Slip, tuple[T, Reading]]:
        """The slips that have a value. They follow `ask`, so this is for after `pose`."""
        found = {}
        for slip, given in self.slips.items():
            with suppress(Undefined):
                value: T | None = given() if isinstance(given, FunctionType) else cast(T, given)
                if value is not None:
                    found[slip] = (value, self.reading(value))
        return found

    def working(self) -> tuple[Block, ...]:
        blocks: list[Block] = []
        for piece in filter(None, (*self.work, self.last_line)):
            made = piece() if callable(piece) else piece
            blocks += as_blocks([made] if isinstance(made, str | Block) else made)
        return tuple(blocks)

    def reading(self, value: T) -> Reading:
        try:
            return answers.read_key(self.form.kind, self.kind.text(value), self.form.options)
        except answers.Unreadable as error:
            raise Undefined(f"a value that cannot be stored ({error})") from None

    def usable(self, reading: Reading) -> T | None:
        """A student's answer as a value, if it is possible and later parts can use it."""
        value = self.kind.value(reading, self.key)
        return value if value is not None and self.allows(value) else None

    def allows(self, value: T) -> bool:
        return self.possible is None or bool(self.possible(value))

    def passed_on(self, value: T) -> Any:
        """A value in the one form that later parts see."""
        any_scale = answers.KINDS[self.form.kind].any_scale
        return linalg.unit(kinds.entries_of(value)) if any_scale else value


class Question:
    """Collects a problem's text and parts. `hint`, `slip`, `work` and `calc` add to the last part.

    `respond` decides what `ask` returns: the key when drawing, a student's value when marking.
    """

    def __init__(
        self,
        respond: Callable[[Step[Any]], Any] = lambda step: step.key,
        *,
        random: bool = False,
        pinned: bool = False,
    ) -> None:
        self.steps: list[Step[Any]] = []
        self.ideas: set[str] = set()
        self.pending: list[Block] = []
        self._respond = respond
        self._random, self._pinned = random, pinned

    def show(self, *blocks: str | Block) -> None:
        """Print paragraphs, tables and figures before the next part."""
        self.pending += as_blocks(blocks)

    @overload
    def ask(
        self,
        name: str,
        prompt: str,
        key: Worked,
        *,
        points: int = 1,
        also: Sequence[Expr] = (),
        possible: Callable[[Expr], bool] | None = None,
        standalone: bool = False,
    ) -> Expr: ...

    @overload
    def ask(
        self,
        name: str,
        prompt: str,
        key: T,
        *,
        kind: Kind[T] | None = None,
        points: int = 1,
        also: Sequence[T] = (),
        possible: Callable[[T], bool] | None = None,
        standalone: bool = False,
        hint: str = "",
        slips: Mapping[Slip, T | None] | None = None,
        work: Callable[[T], Work] | None = None,
    ) -> T: ...

    def ask(
        self,
        name: str,
        prompt: str,
        key: Any,
        *,
        kind: Kind[Any] | None = None,
        points: int = 1,
        also: Sequence[Any] = (),
        possible: Callable[[Any], bool] | None = None,
        standalone: bool = False,
        hint: str = "",
        slips: Mapping[Slip, Any] | None = None,
        work: Callable[[Any], Work] | None = None,
    ) -> Any:
        """Add a part, and return its answer for later parts to build on.

        kind        needed unless the key is a bool, an int, a number, a list or a matrix
        also        other right answers, or where another valid route leads
        possible    whether a value could be right at all; nothing is carried from one that cannot
        standalone  says that no later part builds on this one

        `hint`, `slips` and `work` are how a family for 0.2.0 gives what those methods do.
        """
        if any(step.name == name for step in self.steps):
            raise FamilyError(f"two parts are called {name!r}")
        if not all(isinstance(slip, Slip) for slip in slips or ()):
            raise FamilyError("slips maps each Slip(id, advice) to the value that it gives")
        key, line = (key.value, key.line) if isinstance(key, Worked) else (key, None)
        kind, lead = kind or kinds.infer(key), tuple(self.pending)
        step = Step(name, prompt, key, kind, points, also, possible, standalone, lead, hint)
        step.slips.update(slips or {})
        step.work += [lambda: work(key)] if work else []
        step.last_line = line
        self.steps.append(step)
        self.pending = []
        return step.passed_on(self._respond(step))

    def hint(self, text: str) -> None:
        """The method, without the answer."""
        self._last("hint").hint = text

    def lesson(self, reason: str) -> None:
        """Say why the answer is meant to be the same on many sheets, so that `check` allows it."""
        self._last("lesson").lesson = reason

    def slip(
        self, slip: str | Slip, value: Any, advice: str = "", *, execution: bool = False
    ) -> None:
        """What a wrong method gives, with its id and advice, or with a `Slip` that has both.

        The value is None where the slip does not apply, and a function where it may be undefined.
        """
        if not isinstance(slip, str if advice else Slip):
            raise FamilyError("write q.slip(id, value, advice), or q.slip(Slip(id, advice), value)")
        if isinstance(slip, str):
            slip = Slip(slip, advice, execution)
        elif execution:
            slip = replace(slip, execution=True)
        self._last("slip").slips[slip] = value

    def work(self, *pieces: Piece) -> None:
        """Add paragraphs, tables and figures to the solution, or generators of them."""
        self._last("work").work += pieces

    def calc(
        self,
        name: str,
        template: str | Terms | Sequence[Terms],
        *values: Scalar | Terms,
        equals: Any = None,
        decimals: bool = False,
    ) -> None:
        """Add the line `name = arithmetic = key`, which is checked. `equals` replaces the key.

        For a vector or a matrix, give the `Terms` of each entry, row by row.
        """
        result = self._last("calc").key if equals is None else equals
        caller = sys._getframe(1)
        file, number = caller.f_code.co_filename, caller.f_lineno

        def line() -> str:
            try:
                if isinstance(template, str):
                    return calc(name, result, template, *values, decimals=decimals)
                if isinstance(template, Terms):
                    return calc(name, result, "{}", template, decimals=decimals)
                return calc_array(name, result, template, decimals)
            except (Undefined, answers.OutOfRange):
                raise  # the givens are at fault, and not the line
            except Exception as error:  # this runs later, so its traceback has no line of theirs
                raise FamilyError(f"q.calc ({Path(file).name}, line {number}): {error}") from None

        self.work(line)

    def require(self, condition: object, what: str, *, pinned: bool = False) -> None:
        """A matter of taste: draw again unless it holds. `pinned` is 0.2.0's way to say `need`."""
        if self._random or pinned:
            self.need(condition, what)

    def need(self, condition: object, what: str) -> None:
        """The problem is wrong unless this holds: draw again, or refuse the pinned givens."""
        if self._random or self._pinned:
            require(condition, what)

    def _last(self, method: str) -> Step[Any]:
        if not self.steps:
            raise FamilyError(f"q.{method} comes after the q.ask of its part")
        return self.steps[-1]

    def covers(self, idea: str) -> None:
        """Keep other problems that cover this idea off the same sheet."""
        self.ideas.add(idea)


def as_blocks(items: Iterable[str | Block]) -> tuple[Block, ...]:
    if isinstance(items, str):
        return (Text(items),)
    return tuple(Text(item) if isinstance(item, str) else item for item in items)
