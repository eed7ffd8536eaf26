"""No mark is lost to a reading that no person has seen.

A box is settled with no person only if it has no ink, if its bubbles are plain, or if its reading
earns full marks. Every other box waits.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.answers import KINDS, Unreadable
from mlexam.grader.answer_files import Answer
from mlexam.grader.follow_through import FollowThrough
from mlexam.grader.marking import mark_problem
from mlexam.paper.scripts import Entry, Script
from mlexam.paper.spelling import joined, spelt
from mlexam.records.exam import Credit, Exam, Part, part_id
from mlexam.records.marks import PartMark
from mlexam.records.scans import PartReading, Status
from mlexam.writers.bubbles import NO_MEMBERS

TWO_BUBBLES = "More than one bubble is filled."
NO_ANSWER = "What it holds could not be read as an answer."


class Cell(NamedTuple):
    """An entry with its text as `spelt`, and the reason to doubt it if there is one."""

    entry: Entry
    text: str
    doubt: str

    @property
    def must_earn(self) -> bool:
        """Whether it is handwriting that only the machine has read."""
        return self.entry.has_ink and not (self.entry.is_reviewed or self.entry.options)

    @property
    def is_unread(self) -> bool:
        """Whether it holds something that nobody has made out. The grader takes it for a blank."""
        return bool(self.doubt) and self.entry.has_ink and not self.text


class Sitting:
    """One problem of one script, which can be marked with any part changed."""

    def __init__(self, exam: Exam, number: int, script: Script) -> None:
        self.number, self.problem, self.credit = number, exam.problems[number - 1], exam.credit
        self.parts = {part_id(number, i): part for i, part in enumerate(self.problem.parts)}
        self.cells = {
            id: [cell(part, entry) for entry in script.entries.get(id, ())]
            for id, part in self.parts.items()
            if not part.is_written
        }
        self._follow_through = FollowThrough(self.problem)

    def text(self, id: str, changed: Mapping[int, str] = {}) -> str:
        texts = [changed.get(one.entry.place, one.text) for one in self.cells.get(id, ())]
        return joined(self.parts[id].form, texts)

    def marks(
        self, id: str = "", changed: Mapping[int, str] = {}, credit: Credit | None = None
    ) -> dict[str, PartMark]:
        """With some entries of one part changed."""
        typed = [Answer(self.text(one, changed if one == id else {}), "") for one in self.parts]
        found = mark_problem(
            self.number, self.problem, typed, credit or self.credit, self._follow_through
        )
        return {mark.id: mark for mark in found}

    def earning(self, id: str) -> set[int]:
        """The entries that earn their whole share, in a part that does not earn full marks.

        The grader says which: they are those without which the part would score less.
        """
        cells, carried = self.cells[id], Fraction(self.credit.carried == 1)
        doubtless = [one.entry.place for one in cells if one.must_earn and not one.doubt]
        if len(cells) == 1 or not doubtless:
            return set()
        credit = replace(self.credit, partial=True, method=False, carried=carried)
        whole, share = self.marks(credit=credit)[id], self.parts[id].points / len(cells)
        if whole.verdict != "partial":
            return set()
        without = {index: self.marks(id, {index: ""}, credit)[id] for index in doubtless}
        return {index for index, mark in without.items() if whole.score - mark.score == share}


def cell(part: Part, entry: Entry) -> Cell:
    takes_one = KINDS[part.form.kind].input in ("radio", "menus") or NO_MEMBERS in entry.chosen
    if len(entry.chosen) > 1 and takes_one:
        return Cell(entry, "", entry.doubt or TWO_BUBBLES)
    try:
        text = spelt(part.form, entry, entry.text)
    except Unreadable:
        return Cell(entry, "", entry.doubt or NO_ANSWER)
    is_lost = entry.has_ink and not (text or entry.is_reviewed)
    return Cell(entry, text, entry.doubt or NO_ANSWER * is_lost)


def readings(exam: Exam, script: Script) -> Iterator[PartReading]:
    """For each part but the written ones, which a person marks. They have no `sheet` yet."""
    for number in range(1, len(exam.problems) + 1):
        sitting = Sitting(exam, number, script)
        is_machine_read = any(one.must_earn for cells in sitting.cells.values() for one in cells)
        marks = sitting.marks() if is_machine_read else {}
        for id, cells in sitting.cells.items():
            unearned = {one.entry.place for one in cells if one.must_earn}
            if unearned:
                is_full = marks[id].verdict in ("correct", "carried")
                is_full &= marks[id].score == marks[id].max_score
                unearned = set() if is_full else unearned - sitting.earning(id)
            waiting = [c.entry.place for c in cells if c.doubt or c.entry.place in unearned]
            status = _status(cells, waiting)
            yield PartReading("", id, sitting.text(id), status, script.key, tuple(waiting))


def _status(cells: Sequence[Cell], waiting: Sequence[int]) -> Status:
    if waiting:
        return "waiting"
    if any(one.entry.is_reviewed for one in cells):
        return "reviewed"
    return "confirmed" if any(one.text for one in cells) else "blank"
