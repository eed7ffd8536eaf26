"""Error carried forward: poses a stored problem again, with the student's own values.

Right answers need no replay, so the families and SymPy, which is slow to load, are imported late.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property, partial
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
    from mlexam.authoring import Family, Slip
    from mlexam.authoring.question import Step
    from mlexam.grader.poses import Poses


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


Loader = Callable[[str], "Family[Any] | None"]


class FollowThrough:
    """The replays of one stored problem. Its family is loaded only if a replay is wanted."""

    def __init__(self, problem: Problem, load: Loader = registry.for_marking) -> None:
        self._problem = problem
        self._parts = {part.name: part for part in as_posed(problem).parts if not part.is_written}
        self._load = load
        self._later: dict[str, set[str]] = {}

    def replay(
        self, typed: Mapping[str, Reading], trust: Trust, wanted: set[str]
    ) -> dict[str, Followed]:
        """The steps as far as those `wanted`, each from the answers before. Empty if unavailable.

        A step that has no answer, or is not on the sheet, passes on what those answers lead to.
        """
        from mlexam.families.faults import blamed_on
        from mlexam.solvers import Undefined

        if self._poses is None:
            return {}
        true_steps = self._poses.true
        followed: dict[str, Followed] = {}
        reset: set[str] = set()
        history: dict[str, Any] = {}
        refused: dict[str, Refusal] = {}
        approximate = False

        def is_done() -> bool:
            return wanted <= followed.keys()

        def respond(step: Step[Any]) -> Any:
            nonlocal approximate
            before = dict(history)
            slips = partial(self._slips, step.name, before)
            followed.setdefault(step.name, Followed(step, approximate, slips, before, {**refused}))
            if is_done():
                return step.key  # so that its slips need no pose of their own
            value, true = step.key, true_steps[step.name]
            if step.name in typed and step.name not in reset and step.name != [*true_steps][-1]:
                all_slips = partial(self._known_slips, step, true, slips)
                value, how = _go_on_from(typed[step.name], step, true, all_slips, trust)
                approximate |= how == "typed" and not typed[step.name].exact
                if how not in ("typed", "known") and not step.standalone:
                    refused[step.name] = how
            history[step.name] = value
            return value

        with blamed_on(self._poses.family, "to follow these answers"):
            while True:
                try:
                    self._poses.follow(respond, is_done)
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

        assert self._poses is not None
        family = self._poses.family
        with suppress(FamilyError), blamed_on(family, "on other givens"):
            step = self._poses.on(family.restore(stored), followed.step.name, followed.history)
            return [reading for _, reading in step.right if step.form == followed.step.form]
        return []

    def _slips(self, name: str, history: Mapping[str, Any] | None) -> Slips:
        """A step's slips, given the values before it, or else the keys."""
        from mlexam.families.faults import blamed_on

        poses = self._poses
        assert poses is not None
        with blamed_on(poses.family, "to follow these answers"):
            step = poses.true[name] if history is None else poses.with_slips(name, history)
            if name not in self._later:
                self._later[name] = self._later_slips(poses.true[name])
            return {s: value for s, value in step.wrong.items() if s.id not in self._later[name]}

    def _known_slips(
        self, step: Step[Any], true: Step[Any], own: Callable[[], Slips]
    ) -> list[tuple[Any, Reading]]:
        from_keys = {} if step is true else self._slips(true.name, None)
        return [*own().values(), *from_keys.values()]

    def _later_slips(self, true: Step[Any]) -> set[str]:
        """Those that the family has learnt since this draw. They must not change its marks."""
        from mlexam.families.drawing import distinct_slips

        part = self._parts.get(true.name)
        absent = {slip.id for slip in true.slips} - {s.id for s in part.slips} if part else set()
        absent = absent and absent & {slip.id for slip in true.wrong}
        return absent and absent & {slip.id for slip in distinct_slips(true, redraw=False)}

    def posed_again(self) -> Problem | None:
        """The problem as its family would store it now, with the same keys."""
        from mlexam.families import drawing
        from mlexam.families.faults import blamed_on

        if self._poses is None:
            return None
        with blamed_on(self._poses.family, "to pose its stored givens"):
            return drawing.pin(self._poses.family, self._poses.given).problem

    @cached_property
    def is_of_use(self) -> bool:
        """No item of a concept bank builds on another."""
        return not registry.is_built_in_bank(self._problem.family)

    @property
    def is_available(self) -> bool:
        return self._poses is not None

    @cached_property
    def _poses(self) -> Poses | None:
        """None unless the family is there, and still gives the stored keys."""
        if (family := self._load(self._problem.family)) is None:
            return None
        from mlexam.families.faults import blamed_on
        from mlexam.grader.poses import Poses

        try:
            given = family.restore(self._problem.given)
            with blamed_on(family, "to pose its stored givens"):
                poses = Poses(family, given)
        except (msgspec.ValidationError, FamilyError):
            return None
        steps, parts = poses.true, self._parts.values()
        if all(part.name in steps and _reproduces(steps[part.name], part) for part in parts):
            return poses
        return None


def same(a: Reading, b: Reading) -> bool:
    """Whether two readings are one value, with no allowance for rounding."""
    if a.gaps or not a.quantities:
        return answers.compare(a, b).accepted
    pairs = zip(a.quantities, b.quantities, strict=True)
    return a.shape == b.shape and all(equal(x.value, y.value, rational=False) for x, y in pairs)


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
    matches = _matches(typed, step.right if step is true else [*step.right, *true.right])
    if trust is not Trust.ROUNDING and not any(exactly for _, exactly in matches):
        matches += _matches(typed, slips())
    if matches:
        value, exactly = max(matches, key=lambda match: match[1])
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


def _matches(typed: Reading, known: list[tuple[Any, Reading]]) -> list[tuple[Any, bool]]:
    """The known values that the typed answer passes for, and whether it does so exactly."""
    return [
        (value, same(typed, reading))
        for value, reading in known
        if answers.compare(typed, reading).accepted
    ]
