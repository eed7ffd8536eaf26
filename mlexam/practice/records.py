"""What the history holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from mlexam.records.base import Record
from mlexam.records.blocks import Block, Table
from mlexam.records.exam import Part, Problem
from mlexam.records.figures import Figure
from mlexam.records.marks import Verdict

Kind = Literal["practice", "mock", "exam"]
Reason = Literal["diagnostic", "slip", "due", "weak", "new", "extra", "refresh", "another", "exam"]

REASONS: dict[Reason, str] = {
    "diagnostic": "A quick check of your level",
    "slip": "Tests a slip that you have repeated",
    "due": "Due for review",
    "weak": "One of your weaker topics",
    "new": "New to you",
    "extra": "Extra practice",
    "refresh": "Not seen for a while",
    "another": "Another like the last",
    "exam": "From an exam",
}


class Scope(Record, frozen=True):
    """What to practise. With no topics and no families it is the course, or else everything.

    `once` marks a side trip, which the next round does not take for the usual choice.
    """

    course: str | None = None
    topics: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    once: bool = False


@dataclass(frozen=True)
class Round:
    id: int
    token: str
    kind: Kind
    scope: Scope
    minutes: int
    started: float
    finished: float | None
    seed: str

    @property
    def deadline(self) -> float:
        return self.started + 60 * self.minutes


class Task(NamedTuple):
    """A problem, how many of its parts to ask, and why it was chosen."""

    problem: Problem
    asked: int
    reason: Reason

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.problem.parts[: self.asked]

    @property
    def minutes(self) -> float:
        points = sum(part.points for part in self.parts)
        return float(self.problem.minutes * points / self.problem.points)

    @property
    def needs_figure(self) -> bool:
        groups = (self.problem.stem, *(part.lead for part in self.parts))
        return any(needed_figures(blocks) for blocks in groups)


def needed_figures(blocks: Sequence[Block]) -> list[Figure]:
    """A figure that stands beside a table only plots what the table says."""
    has_table = any(isinstance(block, Table) for block in blocks)
    return [block for block in blocks if isinstance(block, Figure) and not has_table]


class Draft(NamedTuple):
    typed: str
    at: float


@dataclass(frozen=True)
class Answered:
    """A marked part. `tests` are the slips that it can show."""

    typed: str
    read_as: str
    read_latex: str
    verdict: Verdict
    score: Fraction
    max_score: Fraction
    slip: str | None
    message: str
    tests: tuple[str, ...]
    at: float


@dataclass(frozen=True)
class Attempt:
    """A task as it stands. Parts are numbered from 0."""

    id: int
    round: int
    position: int
    task: Task
    started: float
    answers: Mapping[int, Answered]
    drafts: Mapping[int, Draft]
    hinted: frozenset[int]

    @property
    def next_part(self) -> int | None:
        return next((i for i in range(self.task.asked) if i not in self.answers), None)

    def draft(self, part: int) -> str:
        return self.drafts[part].typed if part in self.drafts else ""


@dataclass(frozen=True)
class Outcome:
    """An attempt without its problem, which is all that scheduling and progress need."""

    round: int
    family: str
    topic: str
    title: str
    reason: Reason
    at: float
    hinted: bool
    answers: Sequence[Answered]


class Score(NamedTuple):
    earned: Fraction
    most: Fraction

    @property
    def share(self) -> float:
        return float(self.earned / self.most) if self.most else 0.0


def score(answers: Iterable[Answered]) -> Score:
    earned = most = Fraction(0)
    for answer in answers:
        earned, most = earned + answer.score, most + answer.max_score
    return Score(earned, most)
