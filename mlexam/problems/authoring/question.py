"""The object that a family poses its problem to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from mlexam import answers
from mlexam.answers import Reading
from mlexam.errors import FamilyError
from mlexam.problems.authoring import kinds
from mlexam.problems.authoring.kinds import Kind
from mlexam.records.blocks import Block, Text
from mlexam.records.exam import Form
from mlexam.solvers import linalg
from mlexam.solvers.exact import Undefined

T = TypeVar("T")
Work = Sequence[str | Block]


class Redraw(Exception):
    """These random givens make a poor problem."""


@dataclass(frozen=True)
class Slip:
    """A wrong method, and what to tell a student who used it. The id is permanent."""

    id: str
    advice: str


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


@dataclass(frozen=True)
class Step(Generic[T]):
    """One call of `Question.ask`. In a replay, its key follows from the student's own values."""

    name: str
    prompt: str
    key: T
    kind: Kind[T]
    points: int
    hint: str
    work: Callable[[T], Work]
    slips: Mapping[Slip, T | None]
    also: Sequence[T]
    possible: Callable[[T], bool] | None
    standalone: bool
    lead: tuple[Block, ...]

    @cached_property
    def form(self) -> Form:
        return self.kind.form(self.key)

    @cached_property
    def right(self) -> list[tuple[T, Reading]]:
        """The key, and then the other right answers."""
        return [(value, self.reading(value)) for value in (self.key, *self.also)]

    @cached_property
    def wrong(self) -> dict[Slip, tuple[T, Reading]]:
        """The slips that have a value."""
        found = {}
        for slip, value in self.slips.items():
            if value is not None:
                with suppress(Undefined):
                    found[slip] = (value, self.reading(value))
        return found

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
        return linalg.unit(kinds.entries_of(value)) if self.form.kind == "direction" else value


class Question:
    """Collects a problem's text and parts.

    `respond` decides what `ask` returns: the key when drawing, a student's value when marking.
    """

    def __init__(
        self, respond: Callable[[Step[Any]], Any] = lambda step: step.key, *, random: bool = False
    ) -> None:
        self.steps: list[Step[Any]] = []
        self.ideas: set[str] = set()
        self.pending: list[Block] = []
        self._respond = respond
        self._random = random

    def show(self, *blocks: str | Block) -> None:
        """Print paragraphs, tables and figures before the next part."""
        self.pending += as_blocks(blocks)

    def ask(
        self,
        name: str,
        prompt: str,
        key: T,
        *,
        hint: str,
        work: Callable[[T], Work],
        kind: Kind[T] | None = None,
        points: int = 1,
        slips: Mapping[Slip, T | None] | None = None,
        also: Sequence[T] = (),
        possible: Callable[[T], bool] | None = None,
        standalone: bool = False,
    ) -> T:
        """Add a part, and return its answer for later parts to build on.

        hint        the method, without the answer
        work        the worked solution, from the key; it runs only for a draw that is kept
        kind        needed unless the key is a bool, an int, a number, a list or a matrix
        slips       what each wrong method gives, or None where it does not apply
        also        other right answers, or where another valid route leads
        possible    whether a value could be right at all; nothing is carried from one that cannot
        standalone  says that no later part builds on this one
        """
        if any(step.name == name for step in self.steps):
            raise FamilyError(f"two parts are called {name!r}")
        if not all(isinstance(slip, Slip) for slip in slips or ()):
            raise FamilyError("slips maps each Slip(id, advice) to the value that it gives")
        step = Step(
            name=name,
            prompt=prompt,
            key=key,
            kind=kind or kinds.infer(key),
            points=points,
            hint=hint,
            work=work,
            slips=slips or {},
            also=also,
            possible=possible,
            standalone=standalone,
            lead=tuple(self.pending),
        )
        _ = step.right  # raises Undefined here, so that a replay knows which step failed
        self.steps.append(step)
        self.pending = []
        answer: T = step.passed_on(self._respond(step))
        return answer

    def require(self, condition: object, what: str, *, pinned: bool = False) -> None:
        """Draw again unless the condition holds. Replays are not held to it.

        Nor are pinned givens, unless `pinned` says that the problem is wrong without it.
        """
        if self._random:
            require(condition, what)

    def covers(self, idea: str) -> None:
        """Keep other problems that cover this idea off the same sheet."""
        self.ideas.add(idea)


def as_blocks(items: Iterable[str | Block]) -> tuple[Block, ...]:
    if isinstance(items, str):
        return (Text(items),)
    return tuple(Text(item) if isinstance(item, str) else item for item in items)
