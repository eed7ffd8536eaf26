"""Poses one problem with one set of answers after another, and keeps the steps that each gave.

Several replays of a script often go on from the same values, and then need no pose of their own.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from mlexam.authoring import Family, Givens, Question
from mlexam.authoring.conditions import Each
from mlexam.authoring.kinds import Words
from mlexam.authoring.question import Step
from mlexam.records.figures import Figure
from mlexam.solvers import Undefined


class _FarEnough(Exception):
    """Ends a pose once the part that it is for is complete."""


@dataclass
class _Fork:
    """The step that some values lead to, and where each value that it has passed on leads next.

    `keyed` is that step from a pose in which it passed on its key, which is what its slips need.
    """

    step: Step[Any] | None = None
    keyed: Step[Any] | None = None
    onward: list[tuple[Any, "_Fork"]] = field(default_factory=list)

    def after(self, value: Any) -> "_Fork":
        for known, fork in self.onward:
            if known is value or known == value:
                return fork
        self.onward.append((value, fork := _Fork()))
        return fork


class Poses:
    """`true` has the steps that the keys lead to, by name."""

    def __init__(self, family: Family[Any], given: Givens) -> None:
        self.family, self.given = family, given
        family.pose(q := Question(), given)
        self.true = {step.name: step for step in q.steps}
        self._first = fork = _Fork()
        for step in q.steps:
            fork.step = fork.keyed = step
            fork = fork.after(step.key)

    def follow(self, respond: Callable[[Step[Any]], Any], is_done: Callable[[], bool]) -> None:
        """Give `respond` each step in turn. It must pass on the key of the last that it wants."""
        fork, passed = self._first, []
        while fork.step and _outlasts_its_pose(fork.step) and not is_done():
            passed.append(respond(fork.step))
            fork = fork.after(passed[-1])

        def go_on(step: Step[Any]) -> Any:
            nonlocal fork
            if passed:
                return passed.pop(0)
            if is_done():
                raise _FarEnough
            fork.step, value = step, respond(step)
            if is_done():
                fork.keyed = fork.keyed or step
            fork = fork.after(value)
            return value

        if not is_done():
            with suppress(_FarEnough):
                self.family.pose(Question(go_on), self.given)

    def with_slips(self, name: str, history: Mapping[str, Any]) -> Step[Any]:
        """The step after these values. Its slips follow its `ask`, which must return the key."""
        fork = self._first
        for value in history.values():
            fork = fork.after(value)
        fork.keyed = fork.keyed or self.on(self.given, name, history)
        return fork.keyed

    def on(self, given: Givens, name: str, history: Mapping[str, Any]) -> Step[Any]:
        """The same step on any givens, posed afresh."""

        def respond(step: Step[Any]) -> Any:
            if step.name not in (*history, name):
                raise _FarEnough
            return history.get(step.name, step.key)

        q = Question(respond)
        with suppress(_FarEnough, Undefined):
            self.family.pose(q, given)
        return q.steps[len(history)]


def _outlasts_its_pose(step: Step[Any]) -> bool:
    """A family's own `possible` may read a variable that has changed since, and an option of
    its own type may equal none of another pose's.
    """
    options = step.kind.values if isinstance(step.kind, Words) else ()
    has_own_test = step.possible is not None and not isinstance(step.possible, Each)
    return not has_own_test and all(isinstance(one, str | int | Figure) for one in options)
