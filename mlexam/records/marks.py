"""The marks of one attempt at an exam."""

from fractions import Fraction
from typing import Literal

from mlexam.records.base import Record
from mlexam.records.exam import Code, KindName

Verdict = Literal["correct", "carried", "partial", "wrong", "unreadable", "blank"]


class PartMark(Record, frozen=True):
    """`read_latex` is LaTeX without dollars. `note` says how an override changed the mark."""

    id: str
    topic: str
    kind: KindName
    verdict: Verdict
    score: Fraction
    max_score: Fraction
    typed: str
    read_as: str
    read_latex: str
    expected: str
    slip: str | None
    message: str
    note: str = ""

    @property
    def problem(self) -> int:
        return int(self.id[:-1])


class Marks(Record, frozen=True):
    """`exam` is the exam's code, and `name` is whatever the student typed as their name."""

    exam: Code
    name: str
    parts: tuple[PartMark, ...]
    warnings: tuple[str, ...]

    @property
    def score(self) -> Fraction:
        return sum((part.score for part in self.parts), Fraction(0))

    @property
    def max_score(self) -> Fraction:
        return sum((part.max_score for part in self.parts), Fraction(0))

    def of_problem(self, number: int) -> Fraction:
        return sum((part.score for part in self.parts if part.problem == number), Fraction(0))

    def by_topic(self) -> dict[str, tuple[Fraction, Fraction]]:
        """The score and the maximum in each topic, in the exam's order."""
        totals: dict[str, tuple[Fraction, Fraction]] = {}
        for part in self.parts:
            score, most = totals.get(part.topic, (Fraction(0), Fraction(0)))
            totals[part.topic] = (score + part.score, most + part.max_score)
        return totals


def format_points(points: Fraction) -> str:
    """Points as every sheet and report prints them.

    >>> format_points(Fraction(3)), format_points(Fraction(5, 3))
    ('3', '1.67')
    """
    return f"{float(points):.2f}".rstrip("0").rstrip(".")
