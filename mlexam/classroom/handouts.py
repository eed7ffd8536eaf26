"""Writes what students are given: a folder each, and every sheet in one PDF for the printer."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pypdfium2

from mlexam import files, parallel
from mlexam.classroom.store import Class, Sheet, Store, file_name
from mlexam.errors import InputError
from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.writers import answer_file, html, pdf

VOLUME = 500  # sheets in one file, which is held in memory while it is joined

WRITERS: dict[str, Callable[[Exam, Student], bytes | str]] = {
    "exam.pdf": pdf.exam_pdf,
    "exam.html": html.exam_html,
    "answers.txt": answer_file.blank_answers,
}


def withdraw_renamed(store: Store, before: Class, after: Class) -> None:
    """Remove the sheets that print a name since corrected, so that they are written again."""
    for old, new in zip(before.sheets, after.sheets, strict=False):
        if old.student.name != new.student.name:
            for name in ("exam.pdf", "exam.html"):
                (store.handout(old.student) / name).unlink(missing_ok=True)
            blank = answer_file.blank_answers(store.exam(old), old.student).encode()
            answers = store.handout(old.student) / "answers.txt"
            if answers.exists() and answers.read_bytes() == blank:
                answers.unlink()


def write_missing(store: Store, group: Class, formats: Sequence[str]) -> None:
    """Write each handout that is not there yet. A format that was made before is kept up."""
    first = store.handout(group.sheets[0].student)
    names = [n for n in WRITERS if n.removeprefix("exam.") in formats or (first / n).exists()]
    jobs = [
        (sheet, missing)
        for sheet in group.sheets
        if (missing := _missing(store.handout(sheet.student), {*names, "answers.txt"}))
    ]
    for documents in parallel.each(partial(_render, store), jobs, "Typesetting"):
        for path, content in documents.items():
            files.write(path, content)
    if "exam.pdf" in names:
        write_volumes(store.handouts, group.sheets)


def write_volumes(folder: Path, sheets: Sequence[Sheet]) -> list[Path]:
    """Join the PDFs in the students' folders within this one."""
    paths = [folder / file_name(sheet.student.id) / "exam.pdf" for sheet in sheets]
    volumes = []
    for number, start in enumerate(range(0, len(paths), VOLUME), 1):
        volumes.append(folder / ("all.pdf" if number == 1 else f"all-{number}.pdf"))
        files.write(volumes[-1], _joined_for_duplex(paths[start : start + VOLUME]))
    return volumes


def _joined_for_duplex(paths: Sequence[Path]) -> bytes:
    """A blank page follows a sheet of odd length, so that no leaf has two students on it."""
    joined, buffer = pypdfium2.PdfDocument.new(), io.BytesIO()
    for path in paths:
        try:
            sheet = pypdfium2.PdfDocument(files.read_bytes(path, 100 * files.MEGABYTE))
        except pypdfium2.PdfiumError:
            raise InputError(f"{path}: it is damaged. Delete it, and generate again.") from None
        joined.import_pages(sheet)
        if len(sheet) % 2:
            joined.new_page(*sheet.get_page_size(0))
        sheet.close()
    joined.save(buffer)
    return buffer.getvalue()


def _missing(folder: Path, names: set[str]) -> list[str]:
    return sorted(name for name in names if not (folder / name).exists())


def _render(store: Store, job: tuple[Sheet, list[str]]) -> dict[Path, bytes | str]:
    sheet, names = job
    exam, folder = store.exam(sheet), store.handout(sheet.student)
    return {folder / name: WRITERS[name](exam, sheet.student) for name in names}
