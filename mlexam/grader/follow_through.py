"""Error carried forward: poses a stored problem again, with the student's own values.

Right answers need no replay, so the families and SymPy, which is slow to load, are imported late.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

import msgspec

from mlexam import answers
from mlexam.answers import Reading
from mlexam.answers.tolerance import equal
from mlexam.errors import FamilyError
from mlexam.families import registry
from mlexam.records.exam import Part, Problem

if TYPE_CHECKING:
    from mlexam.authoring import Family, Givens, Slip
    from mlexam.authoring.question import Step


class Trust(Enum):
    """Which values a replay goes on from."""

    ROUNDING = auto()  # right answers as they were rounded, and no wrong ones
    SLIPS = auto()  # the exact values of right answers and of named slips
    TYPED = auto()  # everything as it was typed
    UNROUNDED = auto()  # the exact value wherever one is recognised, and the rest as typed


Slips = Mapping["Slip", tuple[Any, Reading]]


@dataclass(frozen=True)
class Followed:
    """A part as it stands after a replay. `approximate` says that decimals led to it."""

    step: Step[Any]
    approximate: bool
    slips: Callable[[], Slips]


class _FarEnough(Exception):
    """Ends a replay once the part that it is for is complete."""


Loader = Callable[[str], "Family[Any] | None"]


class FollowThrough:
    """The replays of one stored problem. Its family is loaded only if a replay is wanted."""

    def __init__(self, problem: Problem, load: Loader = registry.for_marking) -> None:
        self._problem = problem
        self._load = load

    def replay(self, typed: Mapping[str, Reading], trust: Trust) -> dict[str, Followed]:
        """Each step, by name, as it follows from the answers before it. Empty if unavailable.

        A step that has no answer, or is not on the sheet, passes on what those answers lead to.
        """
        from mlexam.authoring import Question
        from mlexam.families.faults import blamed_on
        from mlexam.solvers import Undefined

        if self._family is None or self._truth is None:
            return {}
        given, true_steps = self._truth
        followed: dict[str, Followed] = {}
        reset: set[str] = set()
        history: dict[str, Any] = {}
        approximate = False

        def respond(step: Step[Any]) -> Any:
            nonlocal approximate
            slips = cache(partial(self._slips, step.name, dict(history)))
            followed.setdefault(step.name, Followed(step, approximate, slips))
            value, true = step.key, true_steps[step.name]
            if step.name in typed and step.name not in reset and step.name != [*true_steps][-1]:
                value, as_typed = _go_on_from(typed[step.name], step, slips, true, trust)
                approximate |= as_typed and not typed[step.name].exact
            history[step.name] = value
            return value

        with blamed_on(self._family, "to follow these answers"):
            while True:
                try:
                    self._family.pose(Question(respond), given)
                    return followed
                except Undefined:
                    # Their values lead nowhere from here, so start again with the keys so far.
                    if reset == set(followed):
                        raise
                    reset, approximate = set(followed), False
                    history.clear()

    def _slips(self, name: str, history: Mapping[str, Any]) -> Slips:
        """A step's slips, given the values before it.

        They come after its `ask`, which must return the key for them, so they take a replay.
        """
        from mlexam.authoring import Question
        from mlexam.families.faults import blamed_on
        from mlexam.solvers import Undefined

        assert self._family is not None and self._truth is not None
        given, true_steps = self._truth
        if all(value == true_steps[earlier].key for earlier, value in history.items()):
            return true_steps[name].wrong

        def respond(step: Step[Any]) -> Any:
            if step.name not in (*history, name):
                raise _FarEnough
            return history.get(step.name, step.key)

        q = Question(respond)
        with blamed_on(self._family, "to follow these answers"):
            with suppress(_FarEnough, Undefined):
                self._family.pose(q, given)
            return q.steps[len(history)].wrong

    @property
    def is_available(self) -> bool:
        return self._family is not None and self._truth is not None

    @cached_property
    def _family(self) -> Family[Any] | None:
        return self._load(self._problem.family)

    @cached_property
    def _truth(self) -> tuple[Givens, dict[str, Step[Any]]] | None:
        """The givens and the true steps, provided that they still give the stored keys."""
        from mlexam.authoring import Question
        from mlexam.families.faults import blamed_on

        assert self._family is not None
        q = Question()
        try:
            given = self._family.restore(self._problem.given)
            with blamed_on(self._family, "to pose its stored givens"):
                self._family.pose(q, given)
        except (msgspec.ValidationError, FamilyError):
            return None
        steps, parts = {step.name: step for step in q.steps}, self._problem.parts
        if all(part.name in steps and _reproduces(steps[part.name], part) for part in parts):
            return given, steps
        return None


def same(a: Reading, b: Reading) -> bool:
    """Whether two readings are one value, with no allowance for rounding."""
    if a.gaps or not a.numbers:
        return answers.compare(a, b).accepted
    pairs = zip(a.numbers, b.numbers, strict=True)
    return a.shape == b.shape and all(equal(x, y, rational=False) for x, y in pairs)


def _reproduces(step: Step[Any], part: Part) -> bool:
    form = part.form
    if (step.form.kind, step.form.options) != (form.kind, form.options):
        return False
    return same(step.right[0][1], answers.read_key(form.kind, part.key, form.options))


def _go_on_from(
    typed: Reading, step: Step[Any], slips: Callable[[], Slips], true: Step[Any], trust: Trust
) -> tuple[Any, bool]:
    """The value that later parts build on, and whether it is the typed one."""
    if typed.gaps and answers.KINDS[typed.kind].any_scale:
        return step.key, False  # the key's entries are at another scale
    typed = typed.filled_from(step.right[0][1])  # as a blank part counts as its key
    known = [*step.right, *true.right]
    if trust is not Trust.ROUNDING and not any(exactly for _, exactly in _matches(typed, known)):
        known += [*slips().values(), *true.wrong.values()]
    matches = sorted(_matches(typed, known), key=lambda match: not match[1])
    if matches:
        value, exactly = matches[0]
        if not step.allows(value):
            return step.key, False
        if exactly or trust in (Trust.SLIPS, Trust.UNROUNDED):
            return value, False
    elif trust in (Trust.ROUNDING, Trust.SLIPS) or (typed.numbers and not any(typed.numbers)):
        return step.key, False  # an unexplained zero would make any later step trivial
    value = step.usable(typed)
    return (step.key, False) if value is None else (value, True)


def _matches(typed: Reading, known: list[tuple[Any, Reading]]) -> Iterator[tuple[Any, bool]]:
    """The known values that the typed answer passes for, and whether it does so exactly."""
    for value, reading in known:
        if answers.compare(typed, reading).accepted:
            yield value, same(typed, reading)
