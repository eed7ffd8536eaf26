"""An exam as drawn: everything that printing it and marking against its keys needs."""

from collections.abc import Iterator
from fractions import Fraction
from string import ascii_lowercase
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from mlexam.records.base import Record
from mlexam.records.blocks import Block, Picture
from mlexam.records.formulas import Formulas
from mlexam.records.points import total

MAX_PROBLEMS = 200
MAX_PARTS = len(ascii_lowercase)
MAX_LINES = 60
NO_OPTION = "None of the options"  # what is expected of a part whose corrected key is not offered

KindName = Literal[
    "number",
    "integer",
    "vector",
    "matrix",
    "direction",
    "set",
    "choice",
    "multi",
    "bool",
    "label",
    "labels",
    "expression",
    "written",
]
Rules = Literal[1, 2]
RULES: Rules = 2  # what a new exam is drawn under
Paper = Literal["a4", "letter"]
Code = Annotated[str, Meta(pattern=r"\A[0-9A-Z]{4}-[0-9A-Z]{4}\Z")]
Size = Annotated[int, Meta(ge=1, le=100)]


class Form(Record, frozen=True):
    """What an answer looks like. It is printed on the sheet, so it gives nothing away.

    shape      rows and columns; a vector, a direction or a list of labels has one column
    options    what may be typed: letters (choice, multi), labels, or a set's possible members
    choices    markup printed beside each option, where the options are letters
    entries    markup that names each entry of a vector or of a list of labels
    variables  what an expression is to be written in
    pictures   one for each option, which `choices` then describes; or the axes for a sketch
    lines      the room for a written answer
    dont_know  the option that says "I don't know", which counts as a blank
    asks_shape a slip gives this matrix another shape, so practice does not state it
    """

    kind: KindName
    shape: tuple[Size, Size] = (1, 1)
    options: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()
    lines: Annotated[int, Meta(ge=0, le=MAX_LINES)] = 0
    dont_know: str = ""
    asks_shape: bool = False

    def without_dont_know(self) -> "Form":
        options = tuple(option for option in self.options if option != self.dont_know)
        return replace(self, options=options, choices=self.choices[: len(options)], dont_know="")


class SlipValue(Record, frozen=True):
    """The answer that a known wrong method gives. `advice` and `shown` are markup."""

    id: str
    advice: str
    value: str
    shown: str
    execution: bool = False


class RubricLine(Record, frozen=True):
    """Something that a written answer earns points for. `text` is markup."""

    text: str
    points: Fraction


class Computed(Record, frozen=True):
    """The part behind a multiple-choice one, and the value of each option in its grammar."""

    form: Form
    key: str
    values: tuple[str, ...]


class Part(Record, frozen=True):
    """One thing to answer.

    `key`, `also` (other right answers) and slip values are text in the answer grammar. `expected`
    is the key as a person would type it, and `shown` is the key as markup. `lead` is printed
    before the prompt.

    A written part has no key. Its `work` is the model answer, `expected` is that as plain text, and
    its `rubric`, as drawn, adds up to its points. `item` is the id of a concept item chosen by id.
    An instructor's decimal key may be `rounded`, so an exact answer need only be near it.
    """

    name: str
    prompt: str
    form: Form
    points: Fraction
    key: str
    expected: str
    shown: str
    hint: str
    work: tuple[Block, ...]
    also: tuple[str, ...] = ()
    slips: tuple[SlipValue, ...] = ()
    lead: tuple[Block, ...] = ()
    rubric: tuple[RubricLine, ...] = ()
    computed: Computed | None = None
    item: str = ""
    rounded: bool = False

    @property
    def is_written(self) -> bool:
        """Whether a person marks it."""
        return bool(self.rubric)

    def as_asked(self) -> "Part":
        """The question alone, with nothing that could give its answer away."""
        return Part(
            self.name, self.prompt, self.form, self.points, "", "", "", "", (), lead=self.lead
        )


class Heading(Record, frozen=True):
    """Starts a section, which runs to the next. `title` is plain text."""

    title: str
    blocks: tuple[Block, ...] = ()


class Problem(Record, frozen=True):
    """One draw of a family. `given` is what the family needs to pose it again.

    An instructor's own question has no family, and is the same on every sheet.
    """

    family: str
    revision: int
    title: str
    topic: str
    minutes: int
    given: dict[str, Any]
    stem: tuple[Block, ...]
    parts: Annotated[tuple[Part, ...], Meta(min_length=1, max_length=MAX_PARTS)]
    heading: Heading | None = None

    @property
    def points(self) -> Fraction:
        return total(part.points for part in self.parts)


class Credit(Record, frozen=True):
    """How an exam is marked.

    carried  the share of a part's points that a carried answer earns
    partial  whether right entries earn their share
    method   whether a slip of execution earns method marks
    rules    the version of the marking rules
    penalty  the share of its points that a wrong answer to a single choice takes away
    """

    carried: Fraction
    partial: bool
    method: bool = False
    rules: Rules = 1
    penalty: Fraction = Fraction(0)


class Exam(Record, frozen=True):
    """`title` and `instructions` are a user's plain text, not markup.

    `code` names the sheet. `digest` is the hash of its content, unless the code is that hash.
    Without `titles`, students see the problems' titles only once they have sat it.
    `formulas` are printed after the problems.
    """

    format: int
    release: str
    code: Code
    title: str
    instructions: str
    minutes: int
    calculator: bool
    paper: Paper
    credit: Credit
    problems: Annotated[tuple[Problem, ...], Meta(min_length=1, max_length=MAX_PROBLEMS)]
    digest: str = ""
    titles: bool = True
    formulas: Formulas = ()

    @property
    def points(self) -> Fraction:
        return total(problem.points for problem in self.problems)

    def as_sat(self) -> "Exam":
        """What may be shown to a student who is sitting it."""
        if self.titles:
            return self
        return replace(self, problems=tuple(replace(one, title="") for one in self.problems))

    def parts(self) -> Iterator[tuple[str, Part]]:
        """Each part with its id, in the order printed."""
        for number, problem in enumerate(self.problems, 1):
            for index, part in enumerate(problem.parts):
                yield part_id(number, index), part


def part_id(number: int, index: int) -> str:
    """The id of a problem's part, as answer files and marks spell it.

    >>> part_id(3, 0)
    '3a'
    """
    return f"{number}{ascii_lowercase[index]}"
