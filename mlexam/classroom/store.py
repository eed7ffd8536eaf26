"""A class on disk: `private/class.json`, and where each student's files go."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from mlexam.classroom.roster import MAX_STUDENTS
from mlexam.errors import InputError
from mlexam.exam.blueprint import Blueprint, Place
from mlexam.grader.answer_files.entries import Parts, exam_code, parts_of
from mlexam.records import key_file, stored
from mlexam.records.base import Record
from mlexam.records.exam import Code, Exam, Rules
from mlexam.records.students import Student
from mlexam.system import files

FORMAT = 2  # as format 1, with the rules, and the keys that blueprints have gained
MAX_BYTES = 20 * files.MEGABYTE
CLASS_FILE = "class.json"
MAX_DIGITS = 20  # columns of bubbles that fit across a page

_SAFE = re.compile(r"[A-Za-z0-9](?:[\w@.+-]{0,78}[A-Za-z0-9])?", re.ASCII)
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|all(?:-\d+)?\.pdf", re.IGNORECASE)


class Sheet(Record, frozen=True):
    """Whose a sheet is. Its key is the file named by its code, and has this `digest`."""

    student: Student
    code: Code
    digest: str = ""


class Class(Record, frozen=True):
    """`seed` chose the layout and `secret` the numbers. `variants` have no roster behind them.

    A student who joins late gets a sheet under the `rules` that the others have.

    With a roster, `unnamed` are its spares or, if there are `copies`, the variants that are handed
    out in place of `sheets`. A sheet with no name on it has bubbles for an id of so many `digits`.
    """

    format: int
    secret: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    seed: str
    blueprint: Blueprint
    layout: tuple[Place, ...]
    variants: bool
    sheets: tuple[Sheet, ...]
    rules: Rules = 1
    unnamed: tuple[Sheet, ...] = ()
    copies: Annotated[int, Meta(ge=0, le=MAX_STUDENTS)] = 0
    digits: Annotated[int, Meta(ge=0, le=MAX_DIGITS)] = 0

    @property
    def id(self) -> str:
        """Names the class, and gives nothing away."""
        return hashlib.sha256(f"class {self.secret}".encode()).hexdigest()[:16]

    @property
    def every_sheet(self) -> tuple[Sheet, ...]:
        return self.sheets + self.unnamed

    def sheet_with(self, code: str) -> Sheet | None:
        return next((sheet for sheet in self.every_sheet if sheet.code == code), None)

    def is_unnamed(self, code: str) -> bool:
        """Whether it is the code of a sheet that anyone may have sat."""
        return any(sheet.code == code for sheet in (self.sheets if self.variants else self.unnamed))


@dataclass(frozen=True)
class Store:
    """The folder `private`, which can be copied elsewhere and graded with on its own."""

    private: Path

    @staticmethod
    def find(path: Path) -> "Store | None":
        """The class that a path names: its folder, its `private` folder or its class file."""
        places = (path.parent,) if path.name == CLASS_FILE else (path, path / "private")
        return next((Store(p) for p in places if (p / CLASS_FILE).is_file()), None)

    @property
    def root(self) -> Path:
        return self.private.parent if self.private.name == "private" else self.private / ".."

    @property
    def handouts(self) -> Path:
        return self.root / "handouts"

    @property
    def overrides(self) -> Path:
        return self.private / "overrides.toml"

    @property
    def written(self) -> Path:
        return self.private / "written.json"

    def handout(self, student: Student) -> Path:
        return self.handouts / file_name(student.id)

    def key(self, code: str) -> Path:
        return self.private / "keys" / f"{code}.json"

    def layout(self, code: str) -> Path:
        return self.private / "layouts" / f"{code}.json"

    def exam(self, sheet: Sheet) -> Exam:
        return self.exam_with(sheet.code)

    def exam_with(self, code: str) -> Exam:
        exam = key_file.load(self.key(code))
        if exam.code != code:
            raise InputError(f"{self.key(code)}: this is the key of {exam.code}. Restore it.")
        return exam

    def parts(self) -> Parts:
        """The parts that every sheet has."""
        return parts_of(self.exam(self.load().sheets[0]))

    def withdrawn(self, group: Class, codes: Iterable[str]) -> set[str]:
        """Those of the codes that are nobody's now, but have a key here with the class's parts."""
        typed = {code for code in codes if code and exam_code(code) == code}
        others = typed - {sheet.code for sheet in group.every_sheet}
        found = [self.exam_with(code) for code in others if self.key(code).exists()]
        usual = outline(self.exam(group.sheets[0])) if found else None
        return {exam.code for exam in found if outline(exam) == usual}

    def load(self) -> Class:
        path = self.private / CLASS_FILE
        group = stored.load(path, Class, what="class file", format=FORMAT, limit=MAX_BYTES)
        if not group.sheets:
            raise InputError(f"{path}: this class file has no sheets. Restore it from a copy.")
        return group

    def save(self, group: Class) -> None:
        files.write(
            self.private / CLASS_FILE,
            stored.dumps(stored.as_reloaded(replace(group, format=FORMAT))),
        )

    def refuse_handouts(self, out: Path) -> None:
        """Keys and marks must never land among what students are given."""
        if out.resolve().is_relative_to(self.handouts.resolve()):
            raise InputError(f"{out}: students get this folder, so choose another with -o.")


def outline(exam: Exam) -> list[tuple[str, list[tuple[str, Fraction]]]]:
    """Each problem's family, parts and points, which a gradebook needs to be the same for all."""
    return [(p.family, [(part.name, part.points) for part in p.parts]) for p in exam.problems]


def file_name(student_id: str) -> str:
    """The id itself where that is safe on every system, and otherwise a stand-in for it.

    >>> file_name("007"), file_name("../x"), file_name("CON")
    ('007', 'x~d6b96a97', 'CON~a3dbc4b6')
    """
    if _SAFE.fullmatch(student_id) and not _RESERVED.fullmatch(student_id):
        return student_id
    readable = "-".join(re.findall(r"[^\W_]+", student_id))[:40]
    return f"{readable or 'id'}~{hashlib.sha256(student_id.encode()).hexdigest()[:8]}"
