"""Finds the table in a spreadsheet of students, and what its headings mean."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mlexam.errors import InputError
from mlexam.system import files, spreadsheets
from mlexam.system.spreadsheets import Row

MAX_TITLE_ROWS = 20
DELIMITERS = ",;\t|"

_WHOSE = r"(?:(?:your|student|students|candidate|user|university|school|campus) ?)*"
_MEANINGS = {
    "number": r"sis user id|id ?number|sis id",
    "id": rf"{_WHOSE}id|[su]id|{_WHOSE}(?:number|no|nr|num|#)(?<=.{{7}})|student code"
    r"|(?:matric(?:ulation)?|roll|reg(?:istration)?) ?(?:number|no|id)?"
    r"|matrikel(?:nummer|nr)|numero (?:d )?etudiant|学号",
    "login": r"sis login id|login(?: id)?|user ?name|net ?id",
    "email": rf"{_WHOSE}e ?mail(?: ?address)?",
    "participant": r"identifier",
    "first": rf"{_WHOSE}(?:(?:first|given) ?names?|first|forenames?)|vorname|prenom",
    "last": rf"{_WHOSE}(?:(?:last|family) ?name|last|surname)|nachname|apellidos?",
    "name": rf"{_WHOSE}(?:full ?|display ?)?name|student|nom|nombre|姓名",
    "section": r"section|group",
}


class Table(NamedTuple):
    source: str
    header: Row
    rows: list[Row]


def plain(heading: str) -> str:
    """A heading without its case, accents and punctuation.

    >>> plain(" Student_No.: "), plain("Prénom")
    ('student no', 'prenom')
    """
    letters = (c for c in unicodedata.normalize("NFKD", heading) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+|#", "".join(letters).casefold()))


def meaning(heading: str) -> str:
    """What a column says of a student, or "" if nothing that mlexam uses.

    >>> [meaning(h) for h in ("Student No.", "No.", "E-mail address", "Surname")]
    ['id', '', 'email', 'last']
    """
    text = plain(heading[:60])
    return next((name for name, pattern in _MEANINGS.items() if re.fullmatch(pattern, text)), "")


def find_tables(
    data: bytes, source: str, merit: Callable[[list[str]], int], encoding: str | None = None
) -> list[Table]:
    """A table for each sheet that has a row of any merit as a header, the best first."""
    if data.startswith((spreadsheets.ZIP, spreadsheets.COMPOUND_FILE)):
        sheets = spreadsheets.read_workbook(data, source)
        readings = [(f"{source}, sheet {name}", rows) for name, rows in sheets.items()]
        most = len(sheets)
    else:
        text = files.decode(data, encoding) if data else ""
        readings, most = [(source, rows) for rows in _by_each_delimiter(text, source)], 1
    tables = []
    for name, rows in readings:
        merits = [merit(row.cells) for row in rows[: MAX_TITLE_ROWS + 1]]
        if best := max(merits, default=0):
            header, *body = rows[merits.index(best) :]
            body = [row for row in body if _is_data(row, header)]
            tables.append((best, Table(name if most > 1 else source, header, body)))
    return [table for _, table in sorted(tables, key=lambda found: -found[0])[:most]]


def _is_data(row: Row, header: Row) -> bool:
    """Not a rule of dashes, nor the header again where two exports were joined."""
    return row.cells != header.cells and any(map(str.isalnum, "".join(row.cells)))


def _by_each_delimiter(text: str, source: str) -> Iterator[list[Row]]:
    errors = []
    delimiters = [delimiter for delimiter in DELIMITERS if delimiter in text] or [","]
    for delimiter in delimiters:
        try:
            yield spreadsheets.read_delimited(text, delimiter, source)
        except InputError as error:  # the wrong delimiter breaks every quoted cell
            errors.append(error)
    if len(errors) == len(delimiters):
        raise errors[0]
