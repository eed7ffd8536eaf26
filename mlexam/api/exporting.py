"""Renders a stored exam again, from its key file alone."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from mlexam.api import folders
from mlexam.classroom.store import Store
from mlexam.errors import InputError, unknown, warn
from mlexam.problems import registry
from mlexam.records import key_file
from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.writers import answer_file, html, pdf
from mlexam.writers.lms import canvas, moodle

Files = dict[str, bytes | str]
Writers = dict[str, Callable[[Exam], bytes | str]]
# It is given every sheet, and the class if they are a class's.
Package = Callable[[Sequence[Exam], Store | None], Files]


class Document(NamedTuple):
    """A file that holds one exam's answers. In a class's export, it is named after the student."""

    folder: str  # within the exam's folder, or a class's `private`
    name: str
    write: Callable[[Exam, Student | None], bytes | str]


SHEETS: Writers = {"pdf": pdf.exam_pdf, "html": html.exam_html}
SOLUTIONS: Writers = {"pdf": pdf.solutions_pdf, "html": html.solutions_html}
DOCUMENTS: dict[str, Document] = {
    "answers": Document("model", folders.ANSWERS, answer_file.model_answers),
}
PACKAGES: dict[str, Package] = {
    "moodle": lambda exams, _: moodle.package(exams),
    "canvas": lambda exams, _: canvas.package(exams),
}
FORMATS = (*SHEETS, *DOCUMENTS, *PACKAGES)


def export(
    folder: str | PathLike[str],
    format: str,
    *,
    solutions: bool = False,
    out: str | PathLike[str] | None = None,
) -> list[Path]:
    """Write the exam in `folder` in a format, and return the files.

    The formats are the sheets "pdf" and "html", model "answers", and the packages "moodle" and
    "canvas". `solutions` adds the worked solutions to a sheet, as a document of their own. The
    files go to `out`, which is by default the exam's folder, or `model` within it for answers.
    A class's folder gives files for each student, or one package with each sheet as a variant.
    Those that hold answers go by default within `private`.
    """
    if format not in FORMATS:
        raise InputError(unknown("format", format, FORMATS))
    if store := Store.find(Path(folder)):
        from mlexam.api.classes import export_class

        return export_class(store, format, solutions, Path(out) if out else None)
    key = folders.key_in(Path(folder))
    exam = key_file.load(key)
    for message in registry.missing_from(exam):
        warn(message)
    document = DOCUMENTS.get(format)
    target = Path(out or (key.parent / document.folder if document else key.parent))
    folders.refuse_other_exam(target, exam)
    if format in PACKAGES:
        return folders.write_all(target, PACKAGES[format]([exam], None))
    if not document:
        return folders.write_all(target, render(exam, format, solutions))
    content = document.write(exam, None)
    if format == "answers":
        folders.refuse_typed_answers(target / document.name, content)
    return folders.write_all(target, {document.name: content})


def render(exam: Exam, format: str, solutions: bool) -> Files:
    """The documents of one format, by file name."""
    writers = {"exam": SHEETS[format]} | ({"solutions": SOLUTIONS[format]} if solutions else {})
    return {f"{name}.{format}": write(exam) for name, write in writers.items()}
