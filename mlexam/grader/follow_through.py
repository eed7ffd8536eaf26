"""Error carried forward: poses a stored problem again, with the student's own values.

Right answers need no replay, so the families and SymPy, which is slow to load, are imported late.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cache, cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from mlexam import answers
from mlexam.answers import Reading
from mlexam.answers.tolerance import equal
from mlexam.errors import FamilyError
from mlexam.families import registry
from mlexam.grader.choosing import as_posed
from mlexam.grader.nudging import nudged
from mlexam.records.exam import Part, Problem

if TYPE_CHECKING:
    from mlexam.authoring import Family, Givens, Slip
    from mlexam.authoring.question import Step


MAX_NUDGES = 200  # givens to try, each of which takes a replay


class Trust(Enum):
    """Which values a replay goes on from."""

    ROUNDING = auto()  # right answers as they were rounded, and no wrong ones
    SLIPS = auto()  # the exact values of right answers and of named slips
    TYPED = auto()  # everything as it was typed
    UNROUNDED = auto()  # the exact value wherever one is recognised, and the rest as typed


Slips = Mapping["Slip", tuple[Any, Reading]]
Refusal = Literal["impossible", "zero", "unusable", "undefined"]


class Followed(msgspec.Struct, frozen=True):
    """A part as it stands after a replay.

    approximate  says that decimals led to it
    history      the values of the steps before it
    refused      the answers before it that were not followed, and why
    """

    step: Step[Any]
    approximate: bool
    slips: Callable[[], Slips]
    history: Mapping[str, Any]
    refused: Mapping[str, Refusal]


class _FarEnough(Exception):
    """Ends a replay once the part that it is for is complete."""


Loader = Callable[[str], "Family[Any] | None"]


class FollowThrough:
    """The replays of one stored problem. Its family is loaded only if a replay is wanted."""

    def __init__(self, problem: Problem, load: Loader = registry.for_marking) -> None:
        self._problem = problem
        self._parts = {part.name: part for part in as_posed(problem).parts if not part.is_written}
        self._load = load

    def replay(
        self, typed: Mapping[str, Reading], trust: Trust, wanted: set[str]
    ) -> dict[str, Followed]:
        """The steps as far as those `wanted`, each from the answers before. Empty if unavailable.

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
        refused: dict[str, Refusal] = {}
        approximate = False

        def respond(step: Step[Any]) -> Any:
            nonlocal approximate
            if wanted <= followed.keys():
                raise _FarEnough
            before, is_last = dict(history), wanted <= {*followed, step.name}
            slips = cache(partial(self._slips, step.name, before, step if is_last else None))
            followed.setdefault(step.name, Followed(step, approximate, slips, before, {**refused}))
            if is_last:
                return step.key  # so that its slips need no replay of their own
            value, true = step.key, true_steps[step.name]
            if step.name in typed and step.name not in reset and step.name != [*true_steps][-1]:
                all_slips = partial(self._known_slips, step.name, slips)
                value, how = _go_on_from(typed[step.name], step, true, all_slips, trust)
                approximate |= how == "typed" and not typed[step.name].exact
                if how not in ("typed", "known") and not step.standalone:
                    refused[step.name] = how
            history[step.name] = value
            return value

        with blamed_on(self._family, "to follow these answers"):
            while True:
                try:
                    with suppress(_FarEnough):
                        self._family.pose(Question(respond), given)
                    return followed
                except Undefined:
                    # Their values lead nowhere from here, so start again with the keys so far.
                    if reset == set(followed):
                        raise
                    own = [name for name in history if history[name] != true_steps[name].key]
                    own = [name for name in own if name in self._parts]
                    refused |= dict.fromkeys(own[-1:], "undefined")
                    reset, approximate = set(followed), False
                    history.clear()

    def on_other_givens(self, followed: Followed) -> Iterator[list[Reading]]:
        """The right answers from the same earlier values, with each given in turn changed."""
        for copies in islice(nudged(self._problem.given), MAX_NUDGES):
            keys = (self._key_on(copy, followed) for copy in copies)
            yield from islice(filter(None, keys), 1)

    def _key_on(self, stored: Mapping[str, Any], followed: Followed) -> list[Reading]:
        """Empty where these givens make no problem, which is no fault of the family's."""
        from mlexam.families.faults import blamed_on

        assert self._family is not None
        with suppress(FamilyError), blamed_on(self._family, "on other givens"):
            given = self._family.restore(stored)
            step = self._step_after(followed.history, followed.step.name, given)
            return [reading for _, reading in step.right if step.form == followed.step.form]
        return []

    def _slips(self, name: str, history: Mapping[str, Any], step: Step[Any] | None = None) -> Slips:
        """A step's slips, given the values before it.

        They come after its `ask`, which must return the key for them, so they take a replay,
        unless the `step` is from one in which it did.
        """
        from mlexam.families.faults import blamed_on

        assert self._family is not None and self._truth is not None
        given, true_steps = self._truth
        is_true = all(value == true_steps[earlier].key for earlier, value in history.items())
        with blamed_on(self._family, "to follow these answers"):
            step = true_steps[name] if is_true else step or self._step_after(history, name, given)
            later = self._later_slips(name)
            return {slip: value for slip, value in step.wrong.items() if slip.id not in later}

    def _known_slips(self, name: str, own: Callable[[], Slips]) -> list[tuple[Any, Reading]]:
        return [*own().values(), *self._slips(name, {}).values()]

    def _later_slips(self, name: str) -> set[str]:
        """Those that the family has learnt since this draw. They must not change its marks."""
        from mlexam.families.drawing import distinct_slips

        assert self._truth is not None
        step = self._truth[1][name]
        part = self._parts.get(name)
        absent = {slip.id for slip in step.wrong} - {s.id for s in part.slips} if part else set()
        return absent and absent & {slip.id for slip in distinct_slips(step, redraw=False)}

    def _step_after(self, history: Mapping[str, Any], name: str, given: Givens) -> Step[Any]:
        from mlexam.authoring import Question
        from mlexam.solvers import Undefined

        def respond(step: Step[Any]) -> Any:
            if step.name not in (*history, name):
                raise _FarEnough
            return history.get(step.name, step.key)

        assert self._family is not None
        q = Question(respond)
        with suppress(_FarEnough, Undefined):
            self._family.pose(q, given)
        return q.steps[len(history)]

    def posed_again(self) -> Problem | None:
        """The problem as its family would store it now, with the same keys."""
        from mlexam.families import drawing
        from mlexam.families.faults import blamed_on

        if self._family is None or self._truth is None:
            return None
        with blamed_on(self._family, "to pose its stored givens"):
            return drawing.pin(self._family, self._truth[0]).problem

    @cached_property
    def is_of_use(self) -> bool:
        """No item of a concept bank builds on another."""
        return not registry.is_built_in_bank(self._problem.family)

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
        steps = {step.name: step for step in q.steps}
        parts = self._parts.values()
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
    typed: Reading,
    step: Step[Any],
    true: Step[Any],
    slips: Callable[[], list[tuple[Any, Reading]]],
    trust: Trust,
) -> tuple[Any, Literal["typed", "known"] | Refusal]:
    """The value that later parts build on: the typed one, a known one, or the key and why."""
    if typed.gaps and answers.KINDS[typed.kind].any_scale:
        return step.key, "known"  # the key's entries are at another scale
    typed = typed.filled_from(step.right[0][1])  # as a blank part counts as its key
    known = [*step.right, *true.right]
    if trust is not Trust.ROUNDING and not any(exactly for _, exactly in _matches(typed, known)):
        known += slips()
    matches = sorted(_matches(typed, known), key=lambda match: not match[1])
    if matches:
        value, exactly = matches[0]
        if not step.allows(value):
            return step.key, "impossible"
        if exactly or trust in (Trust.SLIPS, Trust.UNROUNDED):
            return value, "known"
    elif trust in (Trust.ROUNDING, Trust.SLIPS):
        return step.key, "known"
    elif typed.numbers and not any(typed.numbers):
        return step.key, "zero"  # it would make any later step trivial
    value = step.kind.value(typed, step.key)
    if value is None:
        return step.key, "unusable"
    return (value, "typed") if step.allows(value) else (step.key, "impossible")


def _matches(typed: Reading, known: list[tuple[Any, Reading]]) -> Iterator[tuple[Any, bool]]:
    """The known values that the typed answer passes for, and whether it does so exactly."""
    for value, reading in known:
        if answers.compare(typed, reading).accepted:
            yield value, same(typed, reading)
