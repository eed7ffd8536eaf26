"""Reads a roster: a plain list, a Canvas gradebook, or a Moodle list or grading worksheet."""

import re
import unicodedata
import warnings
from collections import defaultdict
from pathlib import Path

from mlexam import files
from mlexam.classroom.headers import find_table, meaning, plain
from mlexam.errors import InputError, MlexamWarning
from mlexam.records.students import Student
from mlexam.spreadsheets import Row

MAX_BYTES = 20 * files.MEGABYTE
MAX_STUDENTS = 5000
MAX_TEXT = 200

IDENTIFIERS = ("id", "number", "login", "email", "participant")
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)""")  # how spreadsheets are made to keep zeros


def read_roster(path: Path) -> list[Student]:
    table = find_table(files.read_bytes(path, MAX_BYTES), str(path), _merit)
    if table is None:
        raise InputError(
            f"{path}: found no header row. A roster needs a column headed id, email or name."
        )
    header = table.header.cells
    columns = _columns(header)
    is_canvas = [plain(cell) for cell in header[:2]] == ["student", "id"] and "section" in columns
    students: dict[int, Student] = {}
    for row in table.rows:
        where = f"{path}, row {row.number}"
        if any(map(str.strip, row.cells[len(header) :])):
            raise InputError(f"{where}: it has more cells than the header. Put commas in quotes.")
        fields = {name: _text(row, column, where) for name, column in columns.items()}
        if is_canvas and fields["name"] == "Student, Test":
            warnings.warn(f"{where}: left out Canvas's test student.", MlexamWarning, stacklevel=2)
        elif not (is_canvas and _is_canvas_note(fields)):
            students[row.number] = _student(fields, is_canvas, where)
    if not 1 <= len(students) <= MAX_STUDENTS:
        raise InputError(f"{path}: it has {len(students)} students, not 1 to {MAX_STUDENTS:,}.")
    _refuse_repeats(students, path)
    number, last = max(students.items())
    if not last.name and any(student.name for student in students.values()):  # a total, perhaps
        message = f"{path}, row {number}: it has no name, and was taken as the student {last.id!r}."
        warnings.warn(message, MlexamWarning, stacklevel=2)
    return list(students.values())


def _merit(cells: list[str]) -> int:
    return len({meaning(cell) for cell in cells} - {"", "section"})


def _columns(header: list[str]) -> dict[str, int]:
    """A column for each meaning. "Student ID" is preferred to "ID", which may count rows."""
    ranked = sorted(enumerate(header), key=lambda column: plain(column[1]) == "id")
    return {meaning(cell): index for index, cell in reversed(ranked) if meaning(cell)}


def _text(row: Row, column: int, where: str) -> str:
    cell = row.cells[column] if column < len(row.cells) else ""
    text = " ".join(
        unicodedata.normalize("NFC", re.sub("[\0-\x1f\u200b\ufeff]", " ", cell)).split()
    )
    if len(text) > MAX_TEXT:
        raise InputError(f"{where}: a cell is longer than the limit of {MAX_TEXT} characters.")
    kept = _KEPT_AS_TEXT.fullmatch(text)
    return (kept[1] or kept[2] or "") if kept else text


def _is_canvas_note(fields: dict[str, str]) -> bool:
    """The rows under a gradebook's header that give each column's points and posting policy."""
    return not fields["id"] and plain(fields["name"]) in ("", "points possible")


def _student(fields: dict[str, str], is_canvas: bool, where: str) -> Student:
    first, last, whole = (fields.get(part, "") for part in ("first", "last", "name"))
    # Beside one of the two parts, a column headed "Name" holds the other.
    pieces = [first, last] if first and last else [first or whole, last or (first and whole)]
    name = " ".join(filter(None, pieces))
    identifiers = [fields[key] for key in IDENTIFIERS if key in fields] or [name]
    chosen = next(filter(None, identifiers), "")
    if not chosen:
        raise InputError(f"{where}: this row has no id. Give it one, or delete the row.")
    if _SCIENTIFIC.fullmatch(chosen):
        raise InputError(
            f"{where}: a spreadsheet has rounded this id to {chosen}. "
            "Format the column as text, and paste the ids in again."
        )
    return Student(
        id=chosen,
        name=name,
        canvas_id=chosen if is_canvas else "",
        participant=re.sub(r"\D", "", fields.get("participant", "")),
        **{key: fields.get(key, "") for key in ("email", "login", "section", "number")},
    )


def _refuse_repeats(students: dict[int, Student], path: Path) -> None:
    rows = defaultdict(list)
    for number, student in students.items():
        rows[student.id.casefold()].append(number)
    for numbers in (numbers for numbers in rows.values() if len(numbers) > 1):
        raise InputError(
            f"{path}, rows {' and '.join(map(str, numbers[:10]))}: the id "
            f"{students[numbers[0]].id!r} is repeated. Each student needs their own."
        )
