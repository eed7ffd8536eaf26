"""What the history holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import structs

from mlexam.records.base import Record
from mlexam.records.blocks import Block, Image, Picture, Table
from mlexam.records.exam import Exam, Part, Problem
from mlexam.records.items import explained_by
from mlexam.records.marks import Verdict, format_points
from mlexam.writers import wording

Kind = Literal["practice", "mock", "exam"]
Reason = Literal[
    "diagnostic", "slip", "due", "weak", "new", "extra", "refresh", "another", "exam", "set", "plan"
]

REASONS: dict[Reason, str] = {
    "diagnostic": "A quick check of your level",
    "slip": "Tests a slip that you have repeated",
    "due": "This family is due",
    "weak": "One of your weaker topics",
    "new": "New to you",
    "extra": "Extra practice",
    "refresh": "A topic that you have not seen for a while",
    "another": "Another like the last",
    "exam": "From an exam",
    "set": "Set by the instructor",
    "plan": "In the plan for your exam",
}


class Scope(Record, frozen=True):
    """What to practise. With no topics and no families it is the course, or else everything.

    `once` marks a side trip, which the next round does not take for the usual choice.
    A round on an instructor's `blueprint` has that file's hash, and its `title`.
    """

    course: str | None = None
    topics: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    once: bool = False
    blueprint: str = ""
    title: str = ""

    @property
    def is_usual(self) -> bool:
        return not (self.once or self.families)


class Goal(Record, frozen=True):
    """An exam on a `day`, with the `minutes` a day for it from when it was `set_on`.

    It is on the student's topics, unless it has the `scope` of a blueprint, whose exam has this
    many drawn `problems`.
    """

    day: date
    minutes: int
    set_on: date
    scope: Scope | None = None
    problems: int = 0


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
    """A problem, how many of its parts to ask, and why it was chosen.

    `place` is its number on the sheet, in a round that goes through a blueprint.
    """

    problem: Problem
    asked: int
    reason: Reason
    place: int = 0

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
        return any(map(self.needed_pictures, groups)) or any(p.form.pictures for p in self.parts)

    def needed_pictures(self, blocks: Sequence[Block]) -> list[Picture]:
        """A family's figure that stands beside a table only plots what the table says."""
        is_told = self.problem.family and any(isinstance(block, Table) for block in blocks)
        pictures = [block for block in blocks if isinstance(block, Picture)]
        return [picture for picture in pictures if not is_told or isinstance(picture, Image)]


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

    @property
    def is_written(self) -> bool:
        """If so it has no score, and only the student's own mark."""
        return self.verdict == "written"


class SelfMark(NamedTuple):
    """The rubric lines that a student says they earned, and what those are worth."""

    lines: tuple[int, ...]
    score: Fraction


class Written(NamedTuple):
    """Written parts: the student's own marks, what those are out of, and the points left."""

    earned: Fraction
    most: Fraction
    unmarked: Fraction

    @property
    def words(self) -> str:
        """
        >>> Written(Fraction(1), Fraction(3), Fraction(2)).words
        '1/3 by your own marking, 2 points not marked'
        """
        own = f"{format_points(self.earned)}/{format_points(self.most)} by your own marking"
        left = f"{wording.points(self.unmarked)} not marked"
        return ", ".join([own] * bool(self.most) + [left] * bool(self.unmarked))


@dataclass(frozen=True)
class Attempt:
    """A task as it stands. Parts are numbered from 0.

    `answers` are the first tries, which alone count. `retrying` is the part that is open for a
    second, and `second_tries` are those that were made.
    """

    id: int
    round: int
    position: int
    task: Task
    started: float
    answers: Mapping[int, Answered]
    drafts: Mapping[int, Draft]
    hinted: frozenset[int]
    self_marks: Mapping[int, SelfMark]
    second_tries: Mapping[int, Answered]
    retrying: int | None

    @property
    def title(self) -> str:
        return self.task.problem.title or f"Question {self.task.place or self.position}"

    def as_sat(self, sheet: Exam | None) -> "Attempt":
        """As a mock shows it. A sheet that hides its titles hides its topics too."""
        if sheet is None or sheet.titles:
            return self
        problem = structs.replace(self.task.problem, title="", topic="")
        return replace(self, task=self.task._replace(problem=problem))

    @property
    def to_mark(self) -> list[int]:
        """The written parts that are answered, and have no self-mark."""
        return [i for i, a in self.answers.items() if a.is_written and i not in self.self_marks]

    @property
    def next_part(self) -> int | None:
        return next(filter(self.is_open, range(self.task.asked)), None)

    @property
    def unanswered(self) -> int:
        return self.task.asked - len(self.answers)

    def is_open(self, part: int) -> bool:
        """Whether it takes an answer, and so must not show its key."""
        return part not in self.answers or part == self.retrying

    def awaits_explanation(self, part: int) -> bool:
        """Whether an open part asks why, so that this one's working would answer it."""
        problem, parts = self.task.problem, self.task.parts
        still_open = (one for i, one in enumerate(parts) if i not in self.answers)
        return any(explained_by(problem, one) is parts[part] for one in still_open)

    def draft(self, part: int) -> str:
        return self.drafts[part].typed if part in self.drafts else ""


@dataclass(frozen=True)
class Outcome:
    """An attempt without its problem or its written parts: all that scheduling may go by.

    `indexes` are the parts that `answers` belong to. An exam's problem that was never touched
    has no answers, since it shows nothing of the student, and only its `forgone` points.
    """

    round: int
    family: str
    topic: str
    title: str
    reason: Reason
    at: float
    hinted: bool
    answers: Sequence[Answered]
    position: int = 0
    indexes: Sequence[int] = ()
    is_whole: bool = False
    forgone: Fraction = Fraction(0)

    def given(self, answers: Mapping[int, Answered], asked: int) -> "Outcome":
        """With an attempt's first tries, by part."""
        marked = {index: answer for index, answer in answers.items() if not answer.is_written}
        if self.reason == "exam" and all(
            a.verdict == "blank" and not a.typed for a in marked.values()
        ):
            return replace(self, forgone=score(marked.values()).most)
        return replace(
            self,
            at=max((answer.at for answer in marked.values()), default=self.at),
            answers=[*marked.values()],
            indexes=[*marked],
            is_whole=bool(marked) and len(answers) == asked and self.reason != "diagnostic",
        )


class Score(NamedTuple):
    earned: Fraction
    most: Fraction

    @property
    def share(self) -> float:
        return max(float(self.earned / self.most), 0.0) if self.most else 0.0


def score(answers: Iterable[Answered]) -> Score:
    """Of the parts that mlexam marked. A penalty can take it below zero."""
    marked = [answer for answer in answers if not answer.is_written]
    return Score(_sum(a.score for a in marked), _sum(a.max_score for a in marked))


def total(answers: Iterable[Answered]) -> Score:
    """The score of a whole round, which stops at zero."""
    earned, most = score(answers)
    return Score(max(earned, Fraction(0)), most)


def unpenalised(answers: Iterable[Answered]) -> Score:
    """What a student knows: a wrong choice shows no less of it than a blank does."""
    parts = [total([answer]) for answer in answers]
    return Score(_sum(part.earned for part in parts), _sum(part.most for part in parts))


def written(attempts: Iterable[Attempt]) -> Written:
    return tally(
        (answer.max_score, own.score if (own := attempt.self_marks.get(index)) else None)
        for attempt in attempts
        for index, answer in attempt.answers.items()
        if answer.is_written
    )


def tally(parts: Iterable[tuple[Fraction, Fraction | None]]) -> Written:
    """Given each written part's points, and its self-mark if it has one."""
    earned = most = unmarked = Fraction(0)
    for points, own in parts:
        if own is None:
            unmarked += points
        else:
            earned, most = earned + own, most + points
    return Written(earned, most, unmarked)


def _sum(points: Iterable[Fraction]) -> Fraction:
    return sum(points, Fraction(0))
