"""Renders a stored exam again, from its key file alone."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from mlexam.api import folders
from mlexam.classroom.store import Store
from mlexam.errors import InputError, unknown, warn
from mlexam.problems import registry
from mlexam.records import key_file
from mlexam.records.exam import Exam
from mlexam.writers import answer_file, html, pdf

Writers = dict[str, Callable[[Exam], bytes | str]]

SHEETS: Writers = {"pdf": pdf.exam_pdf, "html": html.exam_html}
SOLUTIONS: Writers = {"pdf": pdf.solutions_pdf, "html": html.solutions_html}
FORMATS = (*SHEETS, "answers")


def export(
    folder: str | PathLike[str],
    format: str,
    *,
    solutions: bool = False,
    out: str | PathLike[str] | None = None,
) -> list[Path]:
    """Write the exam in `folder` as "pdf", "html" or model "answers", and return the files.

    `solutions` adds the worked solutions as a document of their own. The files go to `out`, which
    is by default the exam's folder, or `model` within it for answers. A class's folder gives
    files for each student, and those that hold answers go by default within `private`.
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
    target = Path(out or (key.parent / "model" if format == "answers" else key.parent))
    folders.refuse_other_exam(target, exam)
    if format == "answers":
        model = answer_file.model_answers(exam)
        folders.refuse_typed_answers(target / folders.ANSWERS, model)
        return folders.write_all(target, {folders.ANSWERS: model})
    return folders.write_all(target, render(exam, format, solutions))


def render(exam: Exam, format: str, solutions: bool) -> dict[str, bytes | str]:
    """The documents of one format, by file name."""
    writers = {"exam": SHEETS[format]} | ({"solutions": SOLUTIONS[format]} if solutions else {})
    return {f"{name}.{format}": write(exam) for name, write in writers.items()}
