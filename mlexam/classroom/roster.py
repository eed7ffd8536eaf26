"""Reads a roster: a plain list, a Canvas gradebook, or a Moodle list or grading worksheet."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mlexam.classroom.headers import Table, find_tables, meaning, plain
from mlexam.errors import InputError, warn
from mlexam.records.students import Student
from mlexam.system import files
from mlexam.system.spreadsheets import COMPOUND_FILE, ZIP, Row

MAX_BYTES = 20 * files.MEGABYTE
MAX_STUDENTS = 5000
MAX_TEXT = 200

IDENTIFIERS = ("id", "number", "login", "email", "participant")
_CANVAS_HEADERS = (["student", "id"], ["lastname", "firstname", "id"])
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)""")  # how spreadsheets are made to keep zeros


class Listed(NamedTuple):
    source: str
    row: int
    student: Student


def read_roster(path: Path, encoding: str | None = None) -> list[Student]:
    data = files.read_bytes(path, MAX_BYTES)
    students = parse_roster(data, str(path), encoding)
    if not encoding and _is_guessed(data) and not all(one.name.isascii() for one in students):
        warn(
            f"{path}: it is not UTF-8, so its encoding was guessed. If the names are garbled, "
            "repeat this with --encoding."
        )
    return students


def _is_guessed(data: bytes) -> bool:
    """A workbook, and text with a byte order mark, say how they are encoded."""
    if data.startswith((ZIP, COMPOUND_FILE, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    return data.decode(errors="ignore").encode() != data


def parse_roster(data: bytes, path: str, encoding: str | None = None) -> list[Student]:
    """The students on every sheet that has the same columns as the fullest."""
    try:
        tables = find_tables(data, path, _merit, encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not {encoding} text.") from None
    if not tables:
        raise InputError(
            f"{path}: found no header row. A roster needs a column headed id, email or name."
        )
    found: list[Listed] = []
    for table in tables:
        if _columns(table.header.cells).keys() == _columns(tables[0].header.cells).keys():
            found += _listed(table)
        else:
            warn(f"{table.source}: it was left out, as its columns differ from the roster's.")
    if not 1 <= len(found) <= MAX_STUDENTS:
        raise InputError(f"{path}: it has {len(found)} students, not 1 to {MAX_STUDENTS:,}.")
    _refuse_repeats(found)
    source, row, last = found[-1]
    if not last.name and any(one.student.name for one in found):  # a total, perhaps
        warn(f"{source}, row {row}: it has no name, and was taken as the student {last.id!r}.")
    return [one.student for one in found]


def _listed(table: Table) -> Iterator[Listed]:
    header, columns = table.header.cells, _columns(table.header.cells)
    headings = [plain(cell) for cell in header]
    is_exported = "section" in columns and any(headings[: len(c)] == c for c in _CANVAS_HEADERS)
    is_edited = "sis login id" in headings and headings[columns.get("id", 0)] == "id"
    is_canvas = is_exported or is_edited
    if columns.keys().isdisjoint(IDENTIFIERS):
        warn(f"{table.source}: no column is headed id or email, so the names serve as ids.")
    for row in table.rows:
        where = f"{table.source}, row {row.number}"
        if any(map(str.strip, row.cells[len(header) :])):
            raise InputError(f"{where}: it has more cells than the header. Put commas in quotes.")
        fields = {name: _text(row, column, where) for name, column in columns.items()}
        name = ", ".join(filter(None, map(fields.get, ("name", "last", "first"))))
        if is_canvas and name == "Student, Test":
            warn(f"{where}: left out Canvas's test student.")
        elif not _is_canvas_note(name, fields, is_canvas):
            yield Listed(table.source, row.number, _student(fields, is_canvas, where))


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


def _is_canvas_note(name: str, fields: dict[str, str], is_canvas: bool) -> bool:
    """The rows under a gradebook's header that give each column's points and posting policy."""
    return not fields.get("id") and (plain(name) == "points possible" or (is_canvas and not name))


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


def _refuse_repeats(found: list[Listed]) -> None:
    by_id = defaultdict(list)
    for one in found:
        by_id[one.student.id.casefold()].append(one)
    for first, second, *_ in (same for same in by_id.values() if len(same) > 1):
        where = f"{first.source}, rows {first.row} and {second.row}"
        if first.source != second.source:
            where = f"{first.source}, row {first.row}, and {second.source}, row {second.row}"
        raise InputError(
            f"{where}: the id {first.student.id!r} is repeated. Each student needs their own."
        )
