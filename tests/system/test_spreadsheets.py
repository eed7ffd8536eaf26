import io
import subprocess
import sys
import zipfile
from datetime import date

import pytest
from openpyxl import Workbook

from mlexam.errors import InputError
from mlexam.system.spreadsheets import Row, read_delimited, read_workbook


def xlsx(**cells):
    workbook, file = Workbook(), io.BytesIO()
    for address, value in cells.items():
        workbook.active[address] = value
    workbook.create_sheet("Hidden").sheet_state = "hidden"
    workbook.save(file)
    return file.getvalue()


def ods(rows):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Sheet">{rows}</table:table>')
    return file.getvalue()


def test_delimited_rows_are_numbered_by_their_first_line():
    rows = read_delimited('a,"b\r\nc"\r\n,\r\nd, e', ",", "f.csv")
    assert rows == [Row(1, ["a", "b\nc"]), Row(4, ["d", " e"])]


def test_an_unclosed_quote_stays_on_its_line():
    rows = read_delimited('a,"b\nc,"d"', ",", "f.csv")
    assert rows == [Row(1, ["a", '"b']), Row(2, ["c", "d"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [("a\n" * 10_001, "10,000 rows"), ('a","b\n' * 30, "line 21: over 20 rows")],
    ids=["rows", "quotes"],
)
def test_delimited_text_has_limits(text, message):
    with pytest.raises(InputError, match=message):
        read_delimited(text, ",", "f.csv")


def test_visible_cells_become_text_in_their_places():
    data = xlsx(B2=0.1 + 0.2, C2=7.0, D2=True, B4=date(2026, 1, 2), C4="#N/A", D4="=1/2")
    rows = [Row(2, ["", "0.3", "7", "true"]), Row(4, ["", "2026-01-02", "#N/A", "=1/2"])]
    assert read_workbook(data, "f.xlsx") == {"Sheet": rows}


def test_an_opendocument_sheet_shows_its_errors():
    data = ods(
        '<table:table-row><table:table-cell office:value-type="float" office:value="0.5"/>'
        '<table:table-cell office:value-type="string" office:string-value=""'
        ' calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell></table:table-row>'
    )
    assert read_workbook(data, "f.ods") == {"Sheet": [Row(1, ["0.5", "#DIV/0!"])]}


REFUSED = {
    "truncated": (xlsx(A1=1)[:500], "damaged"),
    "far row": (xlsx(A1=1, A20000=1), "10,000 rows"),
    "gigabytes of grid": (xlsx(A1=1, CA1000000=1), "far from the rest|10,000 rows"),
    "last cell": (xlsx(A1=1, XFD1048576=1), "far from the rest"),
    "zip bomb": (ods(" " * 6_000_000), "5 MB unpacked"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_damaged_or_huge_workbook_is_refused(case):
    data, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        read_workbook(data, "f.xlsx")


def test_importing_loads_nothing_heavy():
    """The child process imports this module, and NumPy's buffers would use up its memory."""
    code = "import sys, mlexam.system.spreadsheets; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"numpy", "python_calamine"} & set(loaded)
