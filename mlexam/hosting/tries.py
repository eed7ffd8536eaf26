"""What a student did to each part of a problem, and which of their tries count."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from msgspec.structs import replace

from mlexam.classroom.mending import mended
from mlexam.classroom.overrides import Overrides
from mlexam.grader.deciding import carry_in, decided
from mlexam.hosting.policy import Policy
from mlexam.hosting.tables import Response
from mlexam.practice import answering
from mlexam.practice.records import Answered
from mlexam.records.exam import Exam, Problem
from mlexam.records.marks import PartMark

Chosen = Mapping[int, str]  # an answer for some of a problem's parts, by their places


@dataclass
class Tries:
    """`told` has the mark of each try that was `checked`. `box` is what was last in its box.

    `decided` is what has been decided about the part, such as that its key is "corrected".
    """

    checked: list[Response] = field(default_factory=list)
    told: list[Answered] = field(default_factory=list)
    box: Response | None = None
    is_closed: bool = False
    is_given_up: bool = False
    counts: Answered | None = None
    decided: frozenset[str] = frozenset()

    @property
    def is_marked_again(self) -> bool:
        """Whether some try has another mark than the student was told."""
        pairs = zip((one.told for one in self.checked), self.told, strict=True)
        return any(then and then.answer.score != now.score for then, now in pairs)

    @property
    def best(self) -> Answered | None:
        """The one that `counts`, if that has been worked out. Of two as good, the later."""
        return self.counts or max(reversed(self.told), key=lambda one: one.score, default=None)


@dataclass(frozen=True)
class Draw:
    """One set of numbers for a problem, with what has been done to each of its parts.

    `problem` is as it was drawn, and `mended` has any corrected keys.
    """

    number: int
    draw: int
    problem: Problem
    parts: Sequence[Tries]
    mended: Problem

    @property
    def open_parts(self) -> list[int]:
        return [index for index, one in enumerate(self.parts) if not one.is_closed]

    @property
    def next_part(self) -> int | None:
        return next(iter(self.open_parts), None)

    @property
    def score(self) -> Fraction:
        return sum((one.best.score for one in self.parts if one.best), Fraction(0))

    @property
    def is_touched(self) -> bool:
        return any(one.checked or one.is_closed for one in self.parts)


def progress(drawn: Sequence[Sequence[Problem]], done: Iterable[Response]) -> list[list[Draw]]:
    """For each problem, each of its draws, with the marks that were given at the time."""
    found = [
        [
            Draw(number, draw, one, [Tries() for _ in one.parts], one)
            for draw, one in enumerate(each)
        ]
        for number, each in enumerate(drawn, 1)
    ]
    for one in done:
        draws = found[int(one.part[:-1]) - 1]
        if one.draw >= len(draws):  # it was drawn after the problems were read
            continue
        tries = draws[one.draw].parts[ord(one.part[-1]) - ord("a")]
        tries.is_given_up |= one.act == "give up"
        if one.act != "draft":  # a try after a close is at a part that was opened again
            tries.is_closed = one.act != "try"
        if one.act in ("draft", "try"):
            tries.box = one
        if one.told:
            tries.checked.append(one)
            tries.told.append(one.told.answer)
    return found


class Judge:
    """Marks one draw under the keys and the decisions that a student has now.

    A mark that a person set is left out, since it is not for any one try.
    """

    def __init__(self, sheet: Exam, draw: Draw, overrides: Overrides, student: str) -> None:
        problems = (
            draw.problem if n == draw.number else p for n, p in enumerate(sheet.problems, 1)
        )
        exam, of_mends = mended(replace(sheet, problems=tuple(problems)), overrides.mends)
        theirs = (*overrides.on(student, exam), *of_mends)
        self._decisions = [d for d in theirs if d.problem == draw.number and d.action != "set"]
        self._draw, self._credit = draw, sheet.credit
        self.problem = exam.problems[draw.number - 1]

    def marks(self, typed: Chosen) -> list[PartMark]:
        number = self._draw.number
        carry = carry_in(number, self._decisions)
        found = answering.mark(self.problem, typed, self._credit, carry, number)
        pairs = zip(found, self.problem.parts, strict=True)
        return [decided(mark, part, self._decisions) for mark, part in pairs]

    def score(self, typed: Chosen) -> Fraction:
        return sum((mark.score for mark in self.marks(typed)), Fraction(0))

    def told(self, earlier: Chosen, index: int, text: str, at: float) -> Answered:
        mark = self.marks({i: t for i, t in earlier.items() if i < index} | {index: text})[index]
        return answering.answered(self.problem.parts[index], mark, at)

    def chosen(self, unchecked: Collection[int] = ()) -> Chosen:
        """The answers that count. What is in an `unchecked` part's box is a last try, if it helps.

        A better answer to one part can spoil a later one that went on from the worse, so whatever
        counted before is kept if it scores more.
        """
        options = [self._part_by_part(unchecked)]
        for one in self._as_told():
            options += [one] * (one not in options)
        return max(options, key=self.score) if options[1:] else options[0]

    def as_now(self, policy: Policy, any_undone: bool = False) -> Draw:
        """With its tries marked again, if anything has been decided about it, or was undone.

        A part opens again if it now has both tries and marks left, unless its solution was shown.
        """
        draw = self._draw
        went_back = len([*self._as_told()]) > 1
        chosen = self.chosen() if self._decisions or went_back or any_undone else {}
        for index, (part, tries) in enumerate(zip(self.problem.parts, draw.parts, strict=True)):
            tries.decided = frozenset(d.action for d in self._decisions if d.part == part.name)
            if index in chosen:
                tries.told = [self.told(chosen, index, one.text, one.at) for one in tries.checked]
                tries.counts = tries.told[[one.text for one in tries.checked].index(chosen[index])]
            if best := tries.best:
                is_spent = len(tries.checked) >= answering.tries_at(part, policy.tries)
                stays = tries.is_given_up or (tries.is_closed and (is_spent or policy.shows_work))
                tries.is_closed = stays or best.score >= best.max_score
        return Draw(draw.number, draw.draw, draw.problem, draw.parts, self.problem)

    def _part_by_part(self, unchecked: Collection[int]) -> Chosen:
        chosen: dict[int, str] = {}
        for index, tries in enumerate(self._draw.parts):
            texts = [one.text for one in tries.checked]
            if index in unchecked and tries.box and tries.box.text not in ("", *texts):
                texts = [*(texts or [""]), tries.box.text]
            if texts[1:]:
                scores = {t: self.marks(chosen | {index: t})[index].score for t in reversed(texts)}
                texts = [max(scores, key=scores.__getitem__)]
            if texts:
                chosen[index] = texts[0]
        return chosen

    def _as_told(self) -> Iterator[Chosen]:
        """What counted by the marks given at the time: before each step back, and at the end."""
        tried = [(one, i) for i, tries in enumerate(self._draw.parts) for one in tries.checked]
        best: dict[int, Answered] = {}
        for one, index in sorted(tried, key=lambda pair: pair[0].id):
            assert one.told
            if index < max(best, default=0):
                yield {i: answer.typed for i, answer in best.items()}
            if index not in best or one.told.answer.score >= best[index].score:
                best[index] = one.told.answer
        yield {i: answer.typed for i, answer in best.items()}
