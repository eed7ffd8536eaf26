"""What a person decided: about one part of one student's work, or about the exam itself."""

import hashlib
from fractions import Fraction
from typing import Literal

from mlexam.records.base import Record

# In the order in which they apply, so that a later one outweighs an earlier.
OnPart = Literal[
    "corrected",
    "no-right-option",
    "rubric",
    "credited",
    "accepted",
    "marked",
    "set",
    "full",
    "dropped",
]


class Decision(Record, frozen=True):
    """`problem` and `part` are the part's identity: its problem's number, and its name.

    corrected        the part was marked against a corrected key
    no-right-option  the corrected key is none of its options, so a person must settle it
    rubric           a line of its rubric was changed
    credited         `score` is the share of the points for an answer that shows the slip `value`
    accepted         `value` is another right answer
    marked           `score` is a written part's mark, and `lines` what each rubric line earned
    set              `score` is the mark
    full             the part earns all its points
    dropped          the part counts for nothing
    carried          every error in the problem is carried, whatever its signs of work; no `part`
    barred           none is, unless they are also `carried`; no `part`

    `made_on` is the fingerprint of the answer that its author had seen, if it depends on one.
    `shares` are the `lines` as shares of their points, by which a changed rubric is applied.
    """

    action: OnPart | Literal["carried", "barred"]
    problem: int
    part: str
    reason: str = ""
    value: str = ""
    score: Fraction = Fraction(0)
    author: str = ""
    at: str = ""
    made_on: str = ""
    lines: tuple[Fraction, ...] = ()
    shares: tuple[Fraction, ...] = ()


class Correction(Record, frozen=True):
    """A new key. Options and entries are named by their text, as their order differs by sheet.

    answers   the right answers, as a student would type them
    right     options that are right, whatever the stored key says
    wrong     options that are not
    pairs     entries of a matching, each with its option
    solution  markup that replaces the stored working
    """

    answers: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    pairs: tuple[tuple[str, str], ...] = ()
    solution: str = ""


class NewLine(Record, frozen=True):
    """What changes in a rubric's line with this `number`. One past the last is added."""

    number: int = 0
    points: Fraction | None = None
    text: str = ""


class Mend(Record, frozen=True):
    """A change to every sheet, for one of a `problem`, a `part` such as "2b", or a concept `item`.

    `reworded` vouches that a family whose words have changed still asks the same thing.
    """

    action: Literal["re-marked", "corrected", "rubric", "full", "dropped"]
    problem: int = 0
    part: str = ""
    item: str = ""
    reason: str = ""
    correction: Correction = Correction()
    reworded: bool = False
    line: NewLine = NewLine()

    def names(self, part: str, item: str) -> bool:
        """Whether it is about the part with this id, which asks this item or none."""
        is_item = bool(item) and item.casefold() == self.item.casefold()
        return is_item or part == self.part or int(part[:-1]) == self.problem

    def __str__(self) -> str:
        what = f"item {self.item}" if self.item else self.part or f"problem {self.problem}"
        return {
            "re-marked": f"Re-marked {what}",
            "corrected": f"Corrected the key of {what}",
            "rubric": f"Changed line {self.line.number} of the rubric of {what}",
            "full": f"Gave full marks for {what}",
            "dropped": f"Dropped {what}",
        }[self.action]


def fingerprint(*texts: str) -> str:
    """A short hash of some typed text, in which spacing does not count."""
    return hashlib.sha256(repr([text.split() for text in texts]).encode()).hexdigest()[:16]
