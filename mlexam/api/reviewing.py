"""What the review screens need of a class, whether it is kept in a folder or is hosted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mlexam.classroom.changes import Shift
from mlexam.classroom.entries import Edit, Entry
from mlexam.classroom.ledger import Ledger
from mlexam.classroom.matching import Case
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.review_marks import Ref, ReviewMark
from mlexam.classroom.scripts import Attempt, Script
from mlexam.classroom.store import Sheet
from mlexam.classroom.written_marks import Gathered
from mlexam.errors import InputError
from mlexam.records.decisions import fingerprint
from mlexam.records.exam import Exam
from mlexam.records.handwriting import Handwriting
from mlexam.records.results import Result


@dataclass(frozen=True)
class Standing:
    """A class's marks as they are now. `scripts` and `cases` are by the student's id.

    `reviewed` are the marks that written answers were given in the review, the latest last.
    """

    results: Ledger
    scripts: dict[str, Script]
    cases: dict[str, Case]
    overrides: Overrides
    reviewed: Sequence[ReviewMark]
    gathered: Gathered
    warnings: list[str]

    @cached_property
    def given(self) -> dict[Ref, ReviewMark]:
        """Each written answer's latest mark in the review."""
        return {mark.ref: mark for mark in self.reviewed}


class Preview(NamedTuple):
    """What an `edit` would do: whose rows change, new `warnings`, and a file's new `text`."""

    edit: Edit
    shifts: list[Shift]
    warnings: list[str]
    text: str = ""

    @property
    def is_empty(self) -> bool:
        return not (self.edit.added or self.edit.removed)

    @property
    def id(self) -> str:
        """The same for as long as it would do the same, whatever its comment."""
        rows = [
            row and (row.student.id, row.status, row.seen, [(p.score, p.typed) for p in row.parts])
            for shift in self.shifts
            for row in (shift.before, shift.after)
        ]
        return fingerprint(repr((self.edit.with_comment(""), rows)))


class Review(ABC):
    """A class that is open for review, by a `marker`."""

    marker: str

    @property
    @abstractmethod
    def exam(self) -> Exam:
        """Any one of its sheets, as drawn."""

    @abstractmethod
    def standing(self) -> Standing | None:
        """None until the class has been graded."""

    def graded(self) -> Standing:
        if not (standing := self.standing()):
            raise InputError("Nothing has been graded here yet. Start from the overview.")
        return standing

    @abstractmethod
    def sheets(self) -> Sequence[Sheet]: ...

    @abstractmethod
    def decisions(self) -> list[Entry]: ...

    @abstractmethod
    def where_decided(self) -> str:
        """The file that holds the decisions, if one does."""

    @abstractmethod
    def signature(self, entry: Entry) -> str:
        """Who made a decision and when, if that is known."""

    @abstractmethod
    def handwriting(self, standing: Standing, student: str, *parts: str) -> Handwriting | None:
        """None unless their marks are from scanned pages."""

    def status(self, row: Result) -> str:
        """What a screen calls it."""
        return row.status

    def other_tries(self) -> list[Attempt]:
        """Answers that students gave beside those that count, where a part has several tries."""
        return []

    @abstractmethod
    def preview(self, edit: Edit) -> Preview:
        """Nothing is decided."""

    @abstractmethod
    def decide(self, edit: Edit, shown: str) -> Preview:
        """Save it, unless it would no longer do what the preview with the id `shown` did."""

    @abstractmethod
    def publish(self) -> None:
        """Bring the results that others read up to date, if they are not."""

    @abstractmethod
    def locked(self) -> AbstractContextManager[None]:
        """Within this, nobody else decides anything."""

    @abstractmethod
    def save_written(self, marks: Sequence[ReviewMark]) -> None:
        """All that there are to be. The caller holds the lock."""
