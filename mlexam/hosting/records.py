"""The records that only a hosted class stores. The database's migrations version them."""

from fractions import Fraction

from msgspec import field

from mlexam.classroom.lookalikes import Print, Prints
from mlexam.classroom.submissions import Submission
from mlexam.practice.records import Answered
from mlexam.records.base import Record
from mlexam.records.exam import Exam
from mlexam.records.results import Result


class Weights(Record, frozen=True):
    """How a term adds up. `grades` has the least percentage that earns each one."""

    homework: int = 40
    exams: int = 60
    drop_lowest: int = 0
    grades: dict[str, Fraction] = field(default_factory=dict)


class Beside(Record, frozen=True):
    """The text of the concept `banks` and the `earlier` exams' keys that a blueprint names."""

    banks: dict[str, str] = field(default_factory=dict)
    earlier: dict[str, str] = field(default_factory=dict)


class Told(Record, frozen=True):
    answer: Answered


class Ruled(Record, frozen=True):
    """A decision as its row has it."""

    key: str
    value: str
    sitting: int | None = None
    made_on: int = 0


class Trial(Record, frozen=True):
    decisions: tuple[Ruled, ...] = ()


class Marked(Record, frozen=True):
    """A student's row, and all that the review shows beside it.

    `draws` says which numbers count in each problem, and the last answer that counts came `at` a
    time. `exam` is the sheet that those draws make, as mended, unless it is the sheet as drawn.
    The last three are its `lookalikes.Prints`.
    """

    row: Result
    most: Fraction
    submission: Submission | None = None
    draws: tuple[int, ...] = ()
    at: float | None = None
    exam: Exam | None = None
    to_mark: tuple[str, ...] = ()
    is_withheld: bool = False
    keys: tuple[tuple[Print, float], ...] = ()
    others: frozenset[Print] = frozenset()
    unexplained: frozenset[Print] = frozenset()

    @property
    def prints(self) -> Prints:
        return Prints(dict(self.keys), self.others, self.unexplained)
