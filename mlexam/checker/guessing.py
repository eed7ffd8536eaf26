"""Whether one answer, written in every box, does much better than guessing."""

import math
import statistics
from collections.abc import Iterator
from fractions import Fraction

from mlexam.answers import KINDS
from mlexam.checker.students import Sitting, constant
from mlexam.records.exam import Part

MARGIN = 0.15
FULL_RUN = 200  # draws; a shorter run is allowed its extra sampling noise

# A number for the numeric boxes, and a position among the options for the others.
CONSTANTS = (("0", 0), ("1", 1), ("2", -1), ("1/2", 2))


def advantages(sitting: Sitting) -> list[float]:
    """For each constant, the share of the points that it earns beyond what guessing would."""
    parts = sitting.problem.parts
    guessing = sum(part.points * _chance(part) for part in parts)
    scores = (
        sum(mark.score for mark in sitting.mark([constant(part.form, *pair) for part in parts]))
        for pair in CONSTANTS
    )
    return [float((score - guessing) / sitting.problem.points) for score in scores]


def faults(by_draw: list[list[float]]) -> Iterator[str]:
    for (number, position), gains in zip(CONSTANTS, zip(*by_draw, strict=True), strict=False):
        noise = 2 * statistics.pstdev(gains) * max(0, len(gains) ** -0.5 - FULL_RUN**-0.5)
        if (gain := statistics.fmean(gains)) > MARGIN + noise:
            option = "the last option" if position < 0 else f"option {position + 1}"
            yield f"{number} or {option} in every box earns {gain:.0%} more than guessing"


def _chance(part: Part) -> Fraction:
    """The share of a part that a blind guess earns on average."""
    n, kind = len(part.form.options), KINDS[part.form.kind]
    if kind.input not in ("members", "ticks"):
        return Fraction(1, n) if n else Fraction(0)
    right = len([name for name in part.key.strip("{}").split(",") if name])
    if kind.input == "members":
        return Fraction(1, math.comb(n, right))
    wrong = n - right
    total = sum(
        math.comb(right, hits)
        * math.comb(wrong, misses)
        * max(Fraction(0), Fraction(hits, right) - Fraction(misses, wrong or 1))
        for hits in range(right + 1)
        for misses in range(wrong + 1)
    )
    return Fraction(total, 1 << n)
