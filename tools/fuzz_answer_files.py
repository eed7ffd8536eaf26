"""Fuzz the answer-file readers with atheris (`pip install atheris`; not part of CI).

    python tools/fuzz_answer_files.py CORPUS -max_total_time=600 -rss_limit_mb=1000

CORPUS is a folder, which is made and seeded if need be. A finding is any error but `InputError`,
a result that breaks the readers' promises, or an input that takes over half a second of CPU.
"""

import io
import os
import re
import sys
import zipfile
from pathlib import Path

import atheris
from openpyxl import Workbook

with atheris.instrument_imports(include=["mlexam"]):
    from mlexam.errors import InputError
    from mlexam.grader.answer_files import parse_answer_file

MAX_SECONDS = 0.5
SHEET = "xl/worksheets/sheet1.xml"
SEEDS = (
    "Title\nformat: 1\nexam: 7KQ2-M9XD\nname: Zoë\n# (a) X\n1a: [4 10;\n  10 30]\nQ1(b) = 2 # x\n",
    "1a:\nans =\n\n  1 2\n  3 4\n1b) 0.25\nor 0.75\n2a:\n1B 2A\n2b - 3\n\nThanks!\n",
    'sep=;\npart;answer;notes\n;1a;"[1;\n2]"\n1b;2-Jan\n1c;#DIV/0!\n1d;"1\n1d;1/2/2026\n',
    '{"exam": "7kq2m9xd", "answers": {"1a": [[1, 0.30], [true, null]], "1b": {"x": "\\ud800"}}}',
    '<row r="1"><c r="A1" t="str"><v>1a</v></c><c r="B1" t="e"><v>#N/A</v></c></row>',
)


def empty_workbook() -> zipfile.ZipFile:
    file = io.BytesIO()
    Workbook().save(file)
    return zipfile.ZipFile(file)


TEMPLATE = empty_workbook()


def workbook_with(rows: bytes) -> bytes:
    """Mutating a zip only breaks its checksums, so rows are mutated first and zipped after."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in TEMPLATE.namelist():
            sheet = b"<worksheet><sheetData>%s</sheetData></worksheet>" % rows
            archive.writestr(name, sheet if name == SHEET else TEMPLATE.read(name))
    return file.getvalue()


def cpu_seconds() -> float:
    return sum(os.times()[:4])  # with children, since a child process opens workbooks


def read(data: bytes) -> None:
    try:
        file = parse_answer_file(data, "f")
    except InputError as error:
        assert str(error).startswith("f"), error
        return
    for part, answer in file.answers.items():
        assert re.fullmatch("[0-9]+[a-z]", part), part
        assert re.fullmatch(r"f, (line|row) \d+", answer.where), answer
        (answer.text + answer.fault).encode()
    for warning in file.warnings:
        assert re.match(r"f, (line|row) \d+: ", warning), warning
    "".join((file.exam, file.name, *file.warnings)).encode()


def check(data: bytes) -> None:
    start = cpu_seconds()
    read(workbook_with(data) if data.startswith(b'<row r="1"><c r=') else data)
    seconds = cpu_seconds() - start
    assert seconds <= MAX_SECONDS, f"took {seconds:.2f} s"


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(SEEDS):
        (corpus / f"seed-{index}").write_bytes(seed.encode())
    read(SEEDS[0].encode())  # lazy imports are no input's fault
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
