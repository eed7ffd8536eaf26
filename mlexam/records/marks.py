"""The marks of one attempt at an exam."""

from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from typing import Literal

from msgspec.structs import replace

from mlexam.records.base import Record
from mlexam.records.exam import Code, KindName
from mlexam.records.points import total

Verdict = Literal["correct", "carried", "partial", "wrong", "unreadable", "blank", "written"]
State = Literal["pending", "provisional", "final"]
# What a person decided about a mark, and what keeps one from being final.
Decided = Literal["corrected", "credited", "accepted", "marked", "set", "full", "dropped", "kept"]
Doubt = Literal[
    "unreadable",
    "not-handed-in",
    "to-be-marked",
    "waiting",
    "no-right-option",
    "no-follow-through",
    "not-carried",
    "answer-changed",
    "submission",
]

STATES: dict[Decided | Doubt, State] = {
    "unreadable": "pending",
    "not-handed-in": "pending",
    "to-be-marked": "pending",
    "waiting": "pending",
    "no-right-option": "pending",
    "no-follow-through": "provisional",
    "not-carried": "provisional",
    "answer-changed": "provisional",
    "submission": "provisional",
}
_UNMARKED = frozenset({"to-be-marked", "waiting", "no-right-option"})


class PartMark(Record, frozen=True):
    """`id` is the label on the sheet, and `name` is the part's own, within its problem.

    `read_latex` is LaTeX without dollars. `note` tells the student of the decided `causes`.
    A pending mark has no score yet, and adds nothing to a provisional total.
    A written part has its marker's `comment`, and in `lines` what each line of its rubric earned.
    """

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
    name: str = ""
    causes: tuple[Decided | Doubt, ...] = ()
    lines: tuple[Fraction, ...] = ()
    comment: str = ""

    @property
    def is_unmarked(self) -> bool:
        """Whether it has no score until a person gives it one. A review does not settle that."""
        return not _UNMARKED.isdisjoint(self.causes)

    @property
    def state(self) -> State:
        found = [*map(STATES.get, self.causes)]
        if "pending" in found:
            return "pending"
        return "provisional" if "provisional" in found else "final"

    def with_cause(self, cause: Decided | Doubt) -> "PartMark":
        return replace(self, causes=(*self.causes, cause))

    def settled(self) -> "PartMark":
        """The same once a person has looked at it. An unmarked part still needs its mark."""
        left = (cause for cause in self.causes if cause not in STATES or cause in _UNMARKED)
        return replace(self, causes=tuple(left)) if self.causes else self

    @property
    def problem(self) -> int:
        return int(self.id[:-1])


class Late(Record, frozen=True):
    """How late a script was, and the `share` of the maximum that this costs."""

    minutes: int
    share: Fraction

    def __str__(self) -> str:
        """
        >>> print(Late(26 * 60, Fraction(1, 5)))
        Handed in 1 day 2 hours late, which costs 20% of the maximum.
        """
        counts = {"day": self.minutes // 1440, "hour": self.minutes // 60 % 24}
        counts["minute"] = self.minutes % 60
        time = " ".join(f"{n} {unit}{'s' * (n > 1)}" for unit, n in counts.items() if n)
        cost = f"{format_points(100 * self.share)}% of the maximum" if self.share else "nothing"
        return f"Handed in {time} late, which costs {cost}."


class Marks(Record, frozen=True):
    """`exam` is the exam's code, and `name` is whatever the student typed as their name."""

    exam: Code
    name: str
    parts: tuple[PartMark, ...]
    warnings: tuple[str, ...]
    late: Late | None = None

    @property
    def score(self) -> Fraction:
        """Neither negative marking nor lateness takes a total below zero."""
        earned = total(part.score for part in self.parts)
        if self.late:
            earned -= self.late.share * (self.max_score - self.unmarked)
        return max(earned, Fraction(0))

    @property
    def max_score(self) -> Fraction:
        return total(part.max_score for part in self.parts)

    @property
    def unmarked(self) -> Fraction:
        """The points that a person has still to mark."""
        return total(part.max_score for part in self.parts if part.is_unmarked)

    @property
    def waits(self) -> bool:
        """Whether a person has still to read some of it from paper."""
        return any("waiting" in part.causes for part in self.parts)

    @property
    def so_far(self) -> "Marks":
        """Without those parts, so that the score is out of the rest."""
        return replace(self, parts=tuple(part for part in self.parts if not part.is_unmarked))

    @property
    def is_final(self) -> bool:
        return all(part.state == "final" for part in self.parts)

    def out_of(self, most: Fraction) -> Fraction:
        """The same share of another maximum. A dropped item leaves some sheets a smaller one."""
        own = self.max_score
        return self.score * most / own if own else Fraction(0)

    def by_problem(self) -> dict[int, Fraction]:
        """The score in each problem, by its number."""
        problems = groupby(self.parts, key=lambda part: part.problem)
        return {number: total(part.score for part in parts) for number, parts in problems}

    def by_topic(self) -> dict[str, tuple[Fraction, Fraction]]:
        """The score and the maximum in each topic, in the exam's order."""
        topics: dict[str, list[PartMark]] = {}
        for part in self.parts:
            topics.setdefault(part.topic, []).append(part)
        return {
            topic: (total(p.score for p in parts), total(p.max_score for p in parts))
            for topic, parts in topics.items()
        }


def format_points(points: Fraction) -> str:
    """Points as every sheet and report prints them.

    >>> format_points(Fraction(3)), format_points(Fraction(5, 3))
    ('3', '1.67')
    """
    return _to_two_places(*points.as_integer_ratio())


@lru_cache(maxsize=1024)
def _to_two_places(top: int, bottom: int) -> str:
    return f"{top / bottom:.2f}".rstrip("0").rstrip(".")


def format_total(marks: Marks) -> str:
    """A score out of what has been marked, such as `7/10` or `4/6 so far`."""
    score = f"{format_points(marks.score)}/{format_points(marks.so_far.max_score)}"
    return f"{score} so far" if marks.unmarked else score
