"""Read rows of a label and a value, from delimited text or a workbook."""

import re
from collections import Counter

from mlexam.errors import InputError
from mlexam.grader.answer_files.entries import Entries, quote
from mlexam.grader.answer_files.labels import Label, find_key, find_label
from mlexam.grader.answer_files.text import Line, read_lines, scan
from mlexam.spreadsheets import Row

DECLARED = re.compile(r'"?sep=([,;\t|])', re.I)
FIRST_CELL = re.compile(r'[,;\t| ]*+"?([^,;\t|"]{1,60})"? *([,;\t|])')
ANSWER_HEADING = re.compile(r"(?:(?:your|my|final) )?(?:answers?|values?|responses?):?", re.I)
QUOTED = re.compile(r'"([^"]*)"')

MONTH = (  # as English, French, German, Spanish, Italian and Dutch spreadsheets shorten them
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|mrt|a[pbv]r|ma[yig]|mei|ju[nli]|giu|lug|aug|ago|aoû"
    r"|se[pt]|o[ckt]t|nov|d[eéi][cz])[a-zä]{0,6}\.?"
)
DATE = (
    rf"\d\d?[-./ ]+{MONTH}(?:[-/ ]\d{{2,4}})?|{MONTH}[-/ ]\d{{1,4}}(?:, \d{{4}})?"
    r"|\d\d?([-/.])\d\d?\1(?:\d\d){1,2}|\d{4}([-/.])\d\d?\2\d\d?|\d\d?月\d\d?日"
)
TIME = r"\d+:\d\d:\d\d(?:\.\d+)?(?: ?[ap]m)?|\d\d?:\d\d ?[ap]m|0\d:\d\d|\d\d?:0\d"
DATE_OR_TIME = re.compile(rf"(?:{DATE})(?:[ T](?:{TIME}|\d\d?:\d\d))?|{TIME}", re.I)
ERROR = re.compile(r"#[A-Z][A-Z/0_]+[!?]|#N/?[AV]|#{3,}|Err:\d{3}")


def find_delimiter(text: str) -> str:
    """The delimiter that follows most labels, or "" if more are followed by their answers."""
    if declared := DECLARED.match(text):
        return declared[1]
    votes = Counter({"": 0})
    for line in text.split("\n"):
        cell = FIRST_CELL.match(line)
        if cell and find_key(cell[1]) and not (cell[2] == "\t" and cell[1].endswith(":")):
            votes[cell[2]] += 1
        elif (label := find_label(line)) and label.rest:
            quoted_whole = line.startswith('"') and line.endswith('"')
            votes["\t" if quoted_whole else ""] += 1
    return votes.most_common(1)[0][0]


def read_sheets(sheets: dict[str, list[Row]], source: str) -> Entries:
    """Read the sheet that has the most labels, and report the others."""
    entries = Entries(source, "row")
    filled = {name: rows for name, rows in sheets.items() if rows}
    if not filled:
        raise InputError(f"{source}: the workbook is empty. Check that it was saved.")
    chosen = max(filled, key=lambda name: _count_labels(filled[name]))
    for name, rows in filled.items():
        if name != chosen:
            message = f"ignored the sheet {quote(name)}; only {quote(chosen)} was read."
            entries.warn(rows[0].number, message)
    read_table(filled[chosen], ", ", entries)
    return entries


def read_table(rows: list[Row], delimiter: str, entries: Entries) -> None:
    """Read rows as lines. A value that spills over several cells is joined up by `delimiter`."""
    lines = []
    notes: set[int] = set()
    width = 0
    for number, cells in rows:
        start, end = _extent(cells)
        if any(ANSWER_HEADING.fullmatch(cell.strip()) for cell in cells[start + 1 :]):
            notes, width = _note_columns(Row(number, cells), entries), len(cells)
            continue
        if _runs_across(cells[start:end]):
            raise InputError(
                f"{entries.where(number)}: the part ids run along a row. "
                "Put them in one column, with the answers in the next."
            )
        if end <= width:  # a longer row has spilled, so its cells are not under their headings
            cells = [cell for column, cell in enumerate(cells) if column not in notes]
        lines.append(_as_line(Row(number, cells), delimiter))
    read_lines(lines, entries)


def _count_labels(rows: list[Row]) -> int:
    return sum(bool(find_label(cells[_extent(cells)[0]])) for _, cells in rows)


def _extent(cells: list[str]) -> tuple[int, int]:
    """The slice from the first filled cell to the last."""
    filled = [column for column, cell in enumerate(cells) if cell.strip()]
    return (filled[0], filled[-1] + 1) if filled else (0, 0)


def _runs_across(cells: list[str]) -> bool:
    keys = [find_key(cell) for cell in cells[:4]]
    return len(keys) > 2 and all(keys) and ("exam" in keys or keys[:2] == ["1a", "1b"])


def _note_columns(header: Row, entries: Entries) -> set[int]:
    """The columns that a header row names as neither the part nor the answer."""
    named = {column: cell.strip() for column, cell in enumerate(header.cells) if cell.strip()}
    _, *others = named
    notes = {column for column in others if not ANSWER_HEADING.fullmatch(named[column])}
    if notes:
        names = ", ".join(named[column] for column in sorted(notes))
        entries.warn(header.number, f"ignored the columns headed {quote(names)}.")
    return notes


def _as_line(row: Row, delimiter: str) -> Line:
    start, end = _extent(row.cells)
    cells = row.cells[start:end]
    key = find_key(cells[0]) if cells else ""
    if not key:
        line = scan(delimiter.join(cells), row.number)
        return line._replace(indent=start, fault=_fault(cells))
    first, last = _extent(cells[1:])
    values = cells[first + 1 : last + 1]
    text = delimiter.join(values).strip()
    if quoted := QUOTED.fullmatch(text):  # csv keeps the quotes after a space: 1b, "2/3, 0.5"
        text = quoted[1]
    label = Label(key, scan(text, row.number).text if "\n" not in text else text, "", True, False)
    return Line(row.number, cells[0].strip(), start, label, _fault(values))


def _fault(cells: list[str]) -> str:
    for cell in map(str.strip, cells):
        if DATE_OR_TIME.fullmatch(cell):
            return (
                f"The spreadsheet turned this answer into a date or time, {quote(cell)}. "
                "Format the cell as text and type it again, or start with an apostrophe: '1/2"
            )
        if ERROR.fullmatch(cell):
            return (
                f"The cell holds the spreadsheet error {quote(cell)}. "
                "Format the cell as text and type the answer again."
            )
    return ""
