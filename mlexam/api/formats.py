"""The formats that an exam is written in, and what writes each."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mlexam.api import folders
from mlexam.exam.blueprint_file import included_files
from mlexam.records.exam import Exam
from mlexam.records.layout import Layout
from mlexam.records.students import Student
from mlexam.writers import answer_file, html, pdf
from mlexam.writers.self_check import self_check_html

if TYPE_CHECKING:
    from mlexam.classroom.store import Store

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


SHEETS = ("pdf", "html")
SOLUTIONS: Writers = {"pdf": pdf.solutions_pdf, "html": html.solutions_html}
DOCUMENTS: dict[str, Document] = {
    "answers": Document("model", folders.ANSWERS, answer_file.model_answers),
    "self-check": Document("", "self-check.html", lambda exam, _: self_check_html(exam)),
}
PACKAGES = ("moodle", "canvas", "gradescope", "marker-key")
SAMPLE_SCANS = "sample-scans"
FORMATS = (*SHEETS, *DOCUMENTS, *PACKAGES, SAMPLE_SCANS)


def package(request: Request, exams: Sequence[Exam], store: "Store | None") -> Files:
    """One package for all the sheets. Each is imported here, as `generate` needs none of them."""
    if request.format == "marker-key":
        return _marker_key(exams, store)
    if request.format == "gradescope":
        from mlexam.gradescope.package import package

        included = included_files(request.blueprint) if request.blueprint else []
        return package(exams, store, included, show_keys=request.solutions)
    from mlexam.writers.lms import canvas, moodle

    return (moodle.package if request.format == "moodle" else canvas.package)(exams)


def _marker_key(exams: Sequence[Exam], store: "Store | None") -> Files:
    """A page for one exam or for each variant, and a row for each student and each spare."""
    from mlexam.classroom.handouts import handed_out
    from mlexam.writers import marker_key as writer

    if store is None:
        return {writer.PAGES: writer.pages(exams, [""])}
    group = store.load()
    students = [handout.sheet.student for handout in handed_out(group)]
    if group.variants or group.copies:
        return {writer.PAGES: writer.pages(exams, [student.id for student in students])}
    return {writer.WORKBOOK: writer.workbook(exams, students)}


def render(exam: Exam, formats: Sequence[str], solutions: bool) -> tuple[Files, Layout | None]:
    """The documents by file name, and the layout that must be stored before them."""
    others: Writers = {}
    for format in (one for one in SHEETS if one in formats):
        if format == "html":
            others["exam.html"] = html.exam_html
        if solutions:
            others[f"solutions.{format}"] = SOLUTIONS[format]
    with ThreadPoolExecutor(2) as pool:  # Typst lets another thread run
        paper = pool.submit(pdf.exam_layout, exam) if "pdf" in formats else None
        written = {name: pool.submit(write, exam) for name, write in others.items()}
    printed = paper.result() if paper else None
    documents: Files = {"exam.pdf": printed.pdf} if printed else {}
    return documents | {name: one.result() for name, one in written.items()}, printed
