"""Writes what students are given: a folder each, and every sheet in one PDF for the printer."""

import io
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pypdfium2

from mlexam.classroom.store import Class, Sheet, Store, file_name
from mlexam.errors import InputError, warn
from mlexam.grader.answer_files import read_answer_file
from mlexam.grader.answer_files.entries import exam_code
from mlexam.records import layout
from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.system import files, parallel
from mlexam.writers import answer_file, html, pdf

MAX_BYTES = 100 * files.MEGABYTE
VOLUME = 500  # sheets in one file, which is held in memory while it is joined

NAMES = ("exam.pdf", "exam.html", "answers.txt")


class Handout(NamedTuple):
    """`digits` is None for a student's own sheet."""

    sheet: Sheet
    digits: int | None


def handed_out(group: Class) -> list[Handout]:
    if group.variants:
        return [Handout(sheet, group.digits) for sheet in group.sheets]
    named = [] if group.copies else [Handout(sheet, None) for sheet in group.sheets]
    return named + [Handout(sheet, group.digits) for sheet in group.unnamed]


def render(store: Store, exam: Exam, handout: Handout, name: str) -> bytes | str:
    """One of a student's files. Nobody gets a PDF before its layout is stored."""
    student = handout.sheet.student
    if name != "exam.pdf":
        return (html.exam_html if name == "exam.html" else answer_file.blank_answers)(exam, student)
    printed = pdf.exam_layout(exam, student, handout.digits)
    layout.save(store.layout(exam.code), printed)
    return printed.pdf


def withdraw_outdated(store: Store, before: Class, after: Class) -> None:
    """Remove the handouts that print another name or another code, so that they are written again.

    An answer file goes only if nothing has been typed into it.
    """
    wrong = []
    for old, new in zip(before.sheets, after.sheets, strict=False):
        folder = store.handout(new.student)
        if store.handout(old.student).is_dir() and not folder.exists():
            store.handout(old.student).rename(folder)
        for path in (folder / name for name in NAMES if (folder / name).exists()):
            has_code = new.code.encode() in _content(path)
            if has_code and old.student.name == new.student.name:
                continue
            if path.name != "answers.txt" or _is_untouched(store, path, old.student):
                path.unlink()
            elif not has_code:
                warn(f"{path}: it is not for sheet {new.code}, but was typed in, so it was kept.")
            wrong += [new.student.id] * (not has_code)
    if ids := list(dict.fromkeys(wrong)):
        warn(
            f"{len(ids)} of the handouts were not those of the class's keys, and were written "
            f"again. Hand out the new ones to: {', '.join(ids)}."
        )


def wanted(store: Store, formats: Sequence[str]) -> set[str]:
    """The names of a student's files. A format that was made before is kept up."""
    made = (name for name in NAMES if any(store.handouts.glob(f"*/{name}")))
    return {"answers.txt", *made, *(f"exam.{format}" for format in formats)}


def write_missing(store: Store, group: Class, names: set[str]) -> None:
    jobs = [
        (handout, missing)
        for handout in handed_out(group)
        for folder in [store.handout(handout.sheet.student)]
        if (missing := sorted(name for name in names if not (folder / name).exists()))
    ]
    for documents in parallel.each(partial(_render, store), jobs, "Typesetting"):
        for path, content in documents.items():
            files.write(path, content)
    if "exam.pdf" in names:
        write_volumes(store.handouts, group.sheets)


def write_volumes(folder: Path, sheets: Sequence[Sheet], name: str = "exam.pdf") -> list[Path]:
    """Join the PDFs in the students' folders within this one."""
    paths = [folder / file_name(sheet.student.id) / name for sheet in sheets]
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
            sheet = pypdfium2.PdfDocument(files.read_bytes(path, MAX_BYTES))
        except pypdfium2.PdfiumError:
            raise InputError(f"{path}: it is damaged. Delete it, and generate again.") from None
        joined.import_pages(sheet)
        if len(sheet) % 2:
            joined.new_page(*sheet.get_page_size(0))
        sheet.close()
    joined.save(buffer)
    return buffer.getvalue()


def _content(path: Path) -> bytes:
    """A handout's bytes, or the text of a PDF's first page, which has its code."""
    data = files.read_bytes(path, MAX_BYTES)
    if path.suffix != ".pdf":
        return data
    try:
        with closing(pypdfium2.PdfDocument(data)) as sheet:
            return sheet[0].get_textpage().get_text_range().encode()
    except pypdfium2.PdfiumError:
        return b""


def _is_untouched(store: Store, path: Path, student: Student) -> bool:
    """Whether an answer file is the blank one of the sheet that it names."""
    try:
        sheet = read_answer_file(path)
    except InputError:
        return False
    if exam_code(sheet.exam) and store.key(sheet.exam).exists():
        blank = answer_file.blank_answers(store.exam_with(sheet.exam), student)
        return path.read_bytes() == blank.encode()
    return not sheet.has_work


def _render(store: Store, job: tuple[Handout, list[str]]) -> dict[Path, bytes | str]:
    handout, names = job
    exam, folder = store.exam(handout.sheet), store.handout(handout.sheet.student)
    return {folder / name: render(store, exam, handout, name) for name in names}
