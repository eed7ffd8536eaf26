"""Writes what students are given: a folder each, and every sheet in one PDF for the printer."""

import io
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, cycle, islice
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
from mlexam.writers.scannable import numbered_copy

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
    return _printed(store, exam, handout).pdf


def _printed(store: Store, exam: Exam, handout: Handout) -> layout.Layout:
    printed = pdf.exam_layout(exam, handout.sheet.student, handout.digits)
    layout.save(store.layout(exam.code), printed)
    return printed


def withdraw_outdated(store: Store, before: Class, after: Class) -> None:
    """Remove the handouts that print another name or another code, so that they are written again.

    An answer file goes only if nothing has been typed into it.
    """
    wrong = []
    if after.variants and before.digits != after.digits:  # the variants gain bubbles for an id
        for sheet in before.sheets:
            (store.handout(sheet.student) / "exam.pdf").unlink(missing_ok=True)
    unnamed = ((sheet, sheet) for sheet in before.unnamed)
    for old, new in (*zip(before.sheets, after.sheets, strict=False), *unnamed):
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
    given = handed_out(group)
    folders = _completed(store, given, names)
    if "exam.pdf" in names and not group.copies:
        # Each sheet is joined while the workers are at the later ones.
        sheets = (_opened(folder / "exam.pdf") for folder in folders)
        _join(parallel.track(sheets, len(given), "Typesetting"), store.handouts)
        return
    deque(parallel.track(folders, len(given), "Typesetting"), maxlen=0)
    if "exam.pdf" in names:
        write_volumes(store, group, store.handouts)


def _completed(store: Store, given: Sequence[Handout], names: set[str]) -> Iterator[Path]:
    """Each student's folder in turn, once the files that it lacked are written."""
    folders = [store.handout(handout.sheet.student) for handout in given]
    lacking = [sorted(name for name in names if not (one / name).exists()) for one in folders]
    jobs = [(handout, missing) for handout, missing in zip(given, lacking, strict=True) if missing]
    with closing(parallel.each(partial(_render, store), jobs, doing="")) as rendered:
        for folder, missing in zip(folders, lacking, strict=True):
            for path, content in next(rendered).items() if missing else ():
                files.write(path, content)
            yield folder


def write_volumes(store: Store, group: Class, folder: Path, name: str = "exam.pdf") -> list[Path]:
    """Join the numbered copies, or else the PDFs in the students' folders within this one."""
    given = handed_out(group)
    if group.copies and name == "exam.pdf":
        count, sheets = group.copies, _copies(store, given, group.copies)
    else:
        paths = (folder / file_name(one.sheet.student.id) / name for one in given)
        count, sheets = len(given), map(_opened, paths)
    return _join(parallel.track(sheets, count, "Joining"), folder)


def _join(sheets: Generator[pypdfium2.PdfDocument, None, None], folder: Path) -> list[Path]:
    volumes = []
    with closing(sheets):  # or else an error would leave their progress bar on the screen
        for number, first in enumerate(sheets, 1):
            volumes.append(folder / ("all.pdf" if number == 1 else f"all-{number}.pdf"))
            files.write(volumes[-1], _joined_for_duplex(chain([first], islice(sheets, VOLUME - 1))))
    return volumes


def _copies(store: Store, given: Sequence[Handout], count: int) -> Iterator[pypdfium2.PdfDocument]:
    """The variants in rotation, so that neighbours differ. Each is typeset once."""
    variants = [_printed(store, store.exam(one.sheet), one) for one in given[:count]]
    dealt = zip(cycle(variants), range(1, count + 1))
    for variant, copy in dealt:
        yield pypdfium2.PdfDocument(numbered_copy(variant, copy))


def _opened(path: Path) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(files.read_bytes(path, MAX_BYTES))
    except pypdfium2.PdfiumError:
        raise InputError(f"{path}: it is damaged. Delete it, and generate again.") from None


def _joined_for_duplex(sheets: Iterable[pypdfium2.PdfDocument]) -> bytes:
    """A blank page follows a sheet of odd length, so that no leaf has two students on it."""
    joined, buffer = pypdfium2.PdfDocument.new(), io.BytesIO()
    for sheet in sheets:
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
