"""Comparing a reading with a key."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from mlexam.answers import advice
from mlexam.answers.reading import SCALAR_KINDS, WORD_KINDS, Reading
from mlexam.answers.sampling import agree, sample
from mlexam.answers.tolerance import parallel, passes, same
from mlexam.answers.tree import Node


@dataclass(frozen=True, slots=True)
class Comparison:
    """`share` is how much of the answer is right. `message` is help, where there is any to give."""

    accepted: bool
    share: Fraction
    advise: Callable[[], str] = field(default=str, compare=False, repr=False)

    @property
    def message(self) -> str:
        """Worked out only when asked for: most comparisons are with slips, and need none."""
        return self.advise()


_ACCEPTED = Comparison(True, Fraction(1))
_share = lru_cache(maxsize=256)(Fraction)


def compare(answer: Reading, key: Reading, *, approximate: bool = False) -> Comparison:
    """Apply the rule to two readings of one kind.

    `approximate` is for a key worked out from a student's rounded values: then any form passes
    within 1%, except in an `integer` part.
    """
    if answer.kind != key.kind:
        return _refused()
    if answer.shape != key.shape:
        return _refused(lambda: advice.on_shape(answer, key))
    if answer.gaps:
        return _compare_with_gaps(answer, key, approximate)
    if answer.tree is not None and key.tree is not None:
        return _compare_expression(answer.tree, key.tree, approximate)
    if key.kind in WORD_KINDS:
        return _compare_names(answer, key)
    if key.kind in SCALAR_KINDS:
        return _compare_number(answer, key, approximate)
    if key.kind == "direction":
        if parallel(answer.quantities, key.quantities, approximate=approximate):
            return _ACCEPTED
        return _refused(lambda: advice.on_direction(answer, key))
    return _compare_entries(answer, key, approximate)


def _refused(advise: Callable[[], str] = str, share: Fraction = Fraction(0)) -> Comparison:
    return Comparison(False, share, advise)


def _compare_number(answer: Reading, key: Reading, approximate: bool) -> Comparison:
    a, k, integer = answer.quantities[0], key.quantities[0], key.kind == "integer"
    if same(a, k) if integer else passes(a, k, approximate=approximate):
        return _ACCEPTED
    return _refused(lambda: advice.on_number(a, k, integer=integer))


def _compare_entries(answer: Reading, key: Reading, approximate: bool) -> Comparison:
    pairs = zip(answer.quantities, key.quantities, strict=True)
    right = [passes(a, k, approximate=approximate) for a, k in pairs]
    if all(right):
        return _ACCEPTED
    return _refused(lambda: advice.on_array(answer, key, right), _share(sum(right), len(right)))


def _compare_with_gaps(answer: Reading, key: Reading, approximate: bool) -> Comparison:
    size = key.shape[0] * key.shape[1]
    places = [place for place in range(size) if place not in answer.gaps]
    if key.kind == "direction":
        return _refused(lambda: advice.on_gaps(answer, []))
    if key.kind == "labels":
        off = [i for i, name in zip(places, answer.names, strict=True) if name != key.names[i]]
    else:
        pairs = zip(places, answer.quantities, strict=True)
        off = [i for i, a in pairs if not passes(a, key.quantities[i], approximate=approximate)]
    return _refused(lambda: advice.on_gaps(answer, off), _share(len(places) - len(off), size))


def _compare_expression(typed: Node, key: Node, approximate: bool) -> Comparison:
    pairs = sample(typed, key)
    if agree(pairs, approximate=approximate):
        return _ACCEPTED
    return _refused(lambda: advice.on_expression(typed, key, pairs))


def _compare_names(answer: Reading, key: Reading) -> Comparison:
    if answer.names == key.names:
        return _ACCEPTED
    match key.kind:
        case "labels":
            right = [a == k for a, k in zip(answer.names, key.names, strict=True)]
            return _refused(lambda: advice.on_entries(key, right), _share(sum(right), len(right)))
        case "multi":
            return _refused(lambda: advice.on_members(answer, key), _share_of_ticks(answer, key))
        case "set":
            return _refused(lambda: advice.on_members(answer, key))
    return _refused()


def _share_of_ticks(answer: Reading, key: Reading) -> Fraction:
    """The share of right options ticked, less the share of wrong ones: ticking all earns 0."""
    ticked, right = set(answer.names), set(key.names)
    wrong = {*key.options, *ticked} - right
    gained = Fraction(len(ticked & right), len(right) or 1)
    lost = Fraction(len(ticked & wrong), len(wrong) or 1)
    return max(gained - lost, Fraction(0))
