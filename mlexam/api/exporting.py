"""Renders a stored exam again, from its key file alone."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from mlexam.api import folders
from mlexam.classroom.store import Store
from mlexam.errors import InputError, unknown, warn
from mlexam.exam.blueprint_file import families_of, included_files
from mlexam.families import registry
from mlexam.records import key_file
from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.writers import answer_file, html, pdf
from mlexam.writers.self_check import self_check_html

Files = dict[str, bytes | str]
Writers = dict[str, Callable[[Exam], bytes | str]]


class Request(NamedTuple):
    """`blueprint` names the instructor's own families, for a package that carries them."""

    format: str
    solutions: bool
    blueprint: Path | None


class Document(NamedTuple):
    """A file that holds one exam's answers. In a class's export, it is named after the student."""

    folder: str  # within the exam's folder; in a class's `private`, by default the format's name
    name: str
    write: Callable[[Exam, Student | None], bytes | str]


SHEETS: Writers = {"pdf": pdf.exam_pdf, "html": html.exam_html}
SOLUTIONS: Writers = {"pdf": pdf.solutions_pdf, "html": html.solutions_html}
DOCUMENTS: dict[str, Document] = {
    "answers": Document("model", folders.ANSWERS, answer_file.model_answers),
    "self-check": Document("", "self-check.html", lambda exam, _: self_check_html(exam)),
}
PACKAGES = ("moodle", "canvas", "gradescope")
FORMATS = (*SHEETS, *DOCUMENTS, *PACKAGES)


def export(
    folder: str | PathLike[str],
    format: str,
    *,
    solutions: bool = False,
    out: str | PathLike[str] | None = None,
    blueprint: str | PathLike[str] | None = None,
) -> list[Path]:
    """Write the exam in `folder` in a format, and return the files.

    The formats are the sheets "pdf" and "html", model "answers", the "self-check" page, and the
    packages "moodle", "canvas" and "gradescope". `solutions` adds the worked solutions to a sheet,
    and has Gradescope show the keys with the marks. Gradescope's zip carries the families that
    `blueprint` includes.

    The files go to `out`, which is by default the exam's folder, or `model` within it for answers.
    A class's folder gives files for each student, or one package for them all. Those that hold
    answers go by default within `private`.
    """
    if format not in FORMATS:
        raise InputError(unknown("format", format, FORMATS))
    request = Request(format, solutions, Path(blueprint) if blueprint else None)
    if store := Store.find(Path(folder)):
        from mlexam.api.classes import export_class

        return export_class(store, request, Path(out) if out else None)
    key = folders.key_in(Path(folder))
    exam = key_file.load(key)
    with families_of(blueprint):
        for message in registry.missing_from(exam) if format not in PACKAGES else ():
            warn(message)
    document = DOCUMENTS.get(format)
    target = Path(out or (key.parent / document.folder if document else key.parent))
    folders.refuse_other_exam(target, exam)
    if format in PACKAGES:
        return folders.write_all(target, package(request, [exam], None))
    if not document:
        return folders.write_all(target, render(exam, format, solutions))
    content = document.write(exam, None)
    if format == "answers":
        folders.refuse_typed_answers(target / document.name, content)
    return folders.write_all(target, {document.name: content})


def package(request: Request, exams: Sequence[Exam], store: Store | None) -> Files:
    """One package for all the sheets. Each is imported here, as `generate` needs none of them."""
    if request.format == "gradescope":
        from mlexam.gradescope.package import package

        included = included_files(request.blueprint) if request.blueprint else []
        return package(exams, store, included, show_keys=request.solutions)
    from mlexam.writers.lms import canvas, moodle

    return (moodle.package if request.format == "moodle" else canvas.package)(exams)


def render(exam: Exam, format: str, solutions: bool) -> Files:
    """The documents of one format, by file name."""
    writers = {"exam": SHEETS[format]} | ({"solutions": SOLUTIONS[format]} if solutions else {})
    return {f"{name}.{format}": write(exam) for name, write in writers.items()}
