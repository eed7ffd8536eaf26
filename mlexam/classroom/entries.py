"""The entries of an overrides file, one for each decision, and changes to them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import fields, replace

from mlexam.classroom.deadlines import StudentRule
from mlexam.classroom.overrides import (
    Accept,
    NewKey,
    OverridesFile,
    ReMark,
    RubricChange,
    Ruling,
    SetMark,
    SlipCredit,
    Target,
)
from mlexam.records.decisions import fingerprint
from mlexam.records.marks import format_points
from mlexam.system import toml_edits
from mlexam.system.toml_files import Section
from mlexam.writers import wording

AGAIN = "again"  # the key of an entry that only a hosted class has, since it stores its marks


class Entry(NamedTuple):
    """One of the list with this `key` in the file: a table, or else a student's id."""

    key: str
    value: Section | str

    @property
    def id(self) -> str:
        return fingerprint(repr(self))

    @property
    def comment(self) -> str:
        return getattr(self.value, "comment", "")

    def with_comment(self, comment: str) -> "Entry":
        if isinstance(self.value, str) or not hasattr(self.value, "comment"):
            return self
        return Entry(self.key, replace(self.value, comment=comment))

    def is_about(self, student: str) -> bool:
        named = self.value if isinstance(self.value, str) else getattr(self.value, "student", "")
        return self.key != AGAIN and named.casefold() == student.casefold()

    @property
    def subject(self) -> tuple[object, ...]:
        """What it decides. A new entry replaces any with the same subject."""
        match self.value:
            case str(student):
                return self.key, student.casefold()
            case Target(problem, part, item):
                return "drop or full marks", problem, part, item.casefold()
            case NewKey(part, item):
                return self.key, part, item.casefold()
            case ReMark(problem):
                return self.key, problem
            case SetMark(student, part):
                return self.key, student.casefold(), part
            case Accept(student, part, answer):
                return self.key, student.casefold(), part, answer
            case SlipCredit(part, which) | RubricChange(part, which):
                return self.key, part, which
            case Ruling(source):
                return self.key, source
        return self.key, self.id

    def __str__(self) -> str:
        match self.value:
            case str() if self.key == AGAIN:
                return "Mark everyone again"
            case str(student) if self.key == "reviewed":
                return f"Count {student} as reviewed"
            case str(student):
                return f"Give {student} the follow-through that was withheld"
            case Target(problem, part, item):
                verb = "Drop" if self.key == "drop" else "Give full marks for"
                return f"{verb} {f'item {item}' if item else part or f'problem {problem}'}"
            case NewKey(part, item):
                return f"Correct the key of {part or f'item {item}'}"
            case ReMark(problem):
                return f"Work out the keys of problem {problem} again"
            case RubricChange(part, line, points, text):
                new = [] if points is None else [wording.points(Fraction(points))]
                new += [f"“{text}”"] * bool(text)
                return f"Set line {line} of the rubric of {part} to {' for '.join(new)}"
            case SlipCredit(part, slip, share):
                return f"Give {_number(100 * share)}% of {part} for the slip “{slip}”"
            case Accept(student, part, answer):
                return f"Accept “{answer}” for {part} from {student}"
            case SetMark(student, part, score):
                return f"Set the mark of {student} for {part} to {_number(score)}"
            case Ruling(source, student):
                return f"Give {source} to {student}" if student else f"Leave out {source}"
        assert isinstance(self.value, StudentRule)
        if self.value.pending and not self.value.excused:
            return f"Keep {self.value.student} pending, as their work is not finished"
        what = "Excuse" if self.value.excused else "Set the due time or hand-in time of"
        return f"{what} {self.value.student}"


class Edit(NamedTuple):
    added: Sequence[Entry] = ()
    removed: Sequence[Entry] = ()

    def with_comment(self, comment: str) -> "Edit":
        return Edit([entry.with_comment(comment) for entry in self.added], self.removed)

    def within(self, present: Sequence[Entry]) -> "Edit":
        """Without what is so already, and with the entries that it would replace."""
        subjects = {entry.subject for entry in self.added}
        gone = (one for one in present if one in self.removed or one.subject in subjects)
        added = [entry for entry in self.added if entry not in present]
        return Edit(added, [entry for entry in gone if entry not in self.added])


def entries(overrides: OverridesFile) -> list[Entry]:
    return [entry for _, entry in _numbered(overrides)]


def edited(text: str, overrides: OverridesFile, edit: Edit) -> str:
    """`text` is the file from which the `overrides` were read."""
    for index, entry in reversed([*_numbered(overrides)]):
        if entry in edit.removed:
            text = toml_edits.without_item(text, entry.key, index)
    for key, value in edit.added:
        text = toml_edits.with_item(text, key, value if isinstance(value, str) else table_of(value))
    return text


def _numbered(overrides: OverridesFile) -> Iterator[tuple[int, Entry]]:
    for field in fields(OverridesFile):
        if isinstance(values := getattr(overrides, field.name), tuple):
            yield from enumerate(Entry(field.name, value) for value in values)


def table_of(section: Section) -> dict[str, object]:
    """As a person would write it, with no defaults, and 3 for 3.0."""
    values = ((f, getattr(section, f.name)) for f in fields(section))
    given = {f.name: value for f, value in values if value not in (f.default, {})}
    return {k: int(v) if isinstance(v, float) and v.is_integer() else v for k, v in given.items()}


def _number(value: float) -> str:
    return format_points(Fraction(value))
