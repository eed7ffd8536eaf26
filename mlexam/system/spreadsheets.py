"""Delimited text and workbooks as numbered rows of text cells.

Workbooks are opened in a child process, which runs this module. Calamine lays a sheet out as a
full grid, so a 5 kB file with one far cell asks for gigabytes, and a failed allocation there
aborts the interpreter.
"""

import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from mlexam.errors import InputError
from mlexam.system.files import MEGABYTE

MAX_ROWS = 10_000
MAX_CELLS = 100_000
MAX_BROKEN_ROWS = 20
MAX_UNPACKED = 5 * MEGABYTE
MAX_MEMORY = 150 * MEGABYTE
MAX_SECONDS = 30

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
TOO_LARGE = (
    f"larger than the limit of {MAX_ROWS:,} rows, {MAX_CELLS:,} cells "
    f"or {MAX_UNPACKED // MEGABYTE} MB unpacked"
)
DAMAGED = (
    "cannot be read as a workbook: it is damaged, has a password, or has cells far from the rest"
)

# Calamine reads errors and formulas that were never calculated as blanks. These make them text.
HIDDEN_CELLS = (
    (rb'(<(?:\w+:)?c [^<>]*\bt=)"e"', rb'\1"str"'),
    (rb'(<c r="\w+")[^<>]*><f>([^<]+)</f>(?:<v ?/>|<v></v>)?</c>', rb'\1 t="str"><v>=\2</v></c>'),
    (rb' office:string-value="" calcext:value-type="error"', rb""),
)


class Row(NamedTuple):
    """`number` counts from 1: a workbook's row, or the line of text that the row starts on."""

    number: int
    cells: list[str]


def read_delimited(text: str, delimiter: str, source: str) -> list[Row]:
    """The rows that hold anything. A quote that is never closed spoils only its own line.

    >>> read_delimited('a;"b;c"\\n;\\nd;"e', ";", "class.csv")
    [Row(number=1, cells=['a', 'b;c']), Row(number=3, cells=['d', '"e'])]
    """
    lines = io.StringIO(text, newline=None).readlines()
    if len(lines) > MAX_ROWS or text.count(delimiter) > MAX_CELLS:
        raise InputError(f"{source}: {TOO_LARGE}.")
    rows = []
    start = broken = 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            cells, length = lines[start].rstrip("\n").split(delimiter), 1
            broken += 1
        if broken > MAX_BROKEN_ROWS:
            raise InputError(
                f"{source}, line {start + 1}: over {MAX_BROKEN_ROWS} rows have unmatched quotes."
            )
        if any(map(str.strip, cells)):
            rows.append(Row(start + 1, cells))
        start += length
    return rows


def read_workbook(data: bytes, source: str) -> dict[str, list[Row]]:
    """The rows that hold anything, for each visible sheet of an xlsx, xls or ods file.

    Dates are spelt `2026-01-02`, times `01:02:00` and errors `#DIV/0!`.
    """
    # -P keeps the working folder, which may hold students' files, off the import path.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        child = subprocess.run(
            command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise InputError(f"{source}: {DAMAGED}. Save it as CSV.") from None
    sheets = json.loads(child.stdout)
    if sheets is None:
        raise InputError(f"{source}: {TOO_LARGE}.")
    return {name: [Row(*row) for row in rows] for name, rows in sheets.items()}


def _load_sheets(data: bytes) -> dict[str, list[Row]] | None:
    """What `read_workbook` returns, or None past a limit."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(ZIP):
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            return None
        data = _reveal_hidden_cells(archive)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {}
    cells = size = 0
    for about in workbook.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        height, width = (index + 1 for index in sheet.end or (0, 0))
        cells += height * width
        if height > MAX_ROWS or cells > MAX_CELLS:
            return None
        grid = [list(map(_cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        size += sum(len(cell) for row in grid for cell in row)
        if size > MAX_UNPACKED:  # one stored string can fill any number of cells
            return None
        sheets[about.name] = [
            Row(number, row) for number, row in enumerate(grid, 1) if any(map(str.strip, row))
        ]
    return sheets


def _reveal_hidden_cells(archive: zipfile.ZipFile) -> bytes:
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as repacked:
        for member in archive.infolist():
            content = archive.open(member).read(member.file_size)
            for pattern, replacement in HIDDEN_CELLS:
                content = re.sub(pattern, replacement, content)
            repacked.writestr(member.filename, content)
    return copy.getvalue()


def _cell_text(value: object) -> str:
    """A cell as a spreadsheet shows it in full, which is to 15 figures.

    >>> [_cell_text(value) for value in (0.1 + 0.2, 7.0, True, timedelta(hours=25, minutes=2))]
    ['0.3', '7', 'true', '25:02:00']
    """
    match value:
        case bool():
            return str(value).lower()
        case float() if value.is_integer() and abs(value) <= 2**53:
            return str(int(value))
        case float():
            return f"{value:.15g}"
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(value)


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS refuses, and so does a tighter limit
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    print(json.dumps(_load_sheets(sys.stdin.buffer.read())))
