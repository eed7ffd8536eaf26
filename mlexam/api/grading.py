"""Finds the key for an answer file, and marks it."""

from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, get_args

from msgspec.structs import replace

from mlexam.api import folders
from mlexam.classroom.store import Store
from mlexam.errors import InputError
from mlexam.exam.blueprint_file import families_of
from mlexam.grader import marking
from mlexam.grader.answer_files import AnswerFile, parts_of, read_answer_file
from mlexam.grader.answer_files.entries import exam_code
from mlexam.grader.results import as_json
from mlexam.grader.rules import under
from mlexam.records import key_file
from mlexam.records.exam import RULES, Exam, Rules
from mlexam.records.marks import Marks
from mlexam.system import files


class Graded(NamedTuple):
    exam: Exam
    marks: Marks


def grade(
    answers: str | PathLike[str] | None = None,
    *more: str | PathLike[str],
    key: str | PathLike[str] | None = None,
    blueprint: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    overrides: str | PathLike[str] | None = None,
    never_lower: bool = False,
    fresh: bool = False,
    column: str | None = None,
    rules: Rules | None = None,
) -> dict[str, Any]:
    """Mark an answer file, and return what `mlexam grade --json` prints.

    `key` is a key file or its folder. With `out`, an HTML report is written to that folder.
    `blueprint` is the file whose included families give follow-through.
    `rules` is a version of the marking rules, in place of the one that the exam was drawn under.

    If `key` is a class's `private` folder, the paths are its submissions: files, folders, zips or
    spreadsheets. The results go to `out`, by default `results` beside that folder, and add to
    what it holds unless `fresh`. `column` heads the scores in the files for an LMS.
    With no paths, the submissions that it holds are marked again.
    """
    if rules not in (None, *get_args(Rules)):
        raise InputError(f"The marking rules have versions 1 to {RULES}, and not {rules!r}.")
    if store := Store.find(Path(key)) if key else None:
        from mlexam.api.class_grading import grade_class
        from mlexam.api.class_inputs import Request
        from mlexam.api.class_results import class_as_json

        paths = [Path(path) for path in (answers, *more) if path is not None]
        folder, file = (Path(path) if path else None for path in (out, overrides))
        with families_of(blueprint):
            request = Request(paths, folder, file, never_lower, fresh, column, rules)
            return class_as_json(grade_class(store, request))
    if answers is None:
        raise InputError("Name an answer file, or give a class's key to mark it again.")
    if more or overrides or never_lower or fresh or column:
        raise InputError(
            "Several paths, overrides, never_lower, fresh and column need a class's key."
        )
    with families_of(blueprint):
        graded = grade_file(Path(answers), Path(key) if key else None, rules)
    if out:
        write_report(graded, Path(answers), Path(out) / "report.html")
    return as_json(graded.marks)


def grade_file(path: Path, key: Path | None, rules: Rules | None = None) -> Graded:
    """Mark a file, or the answer file of an exam's folder."""
    path = path / folders.ANSWERS if path.is_dir() else path
    sheet = read_answer_file(path)
    key = folders.key_in(key) if key else _find_key(sheet, _exam_folder(path) / folders.KEY)
    exam = key_file.load(key)
    edited = marking.check_keys(exam, str(key))
    if any(parts_of(exam).values()):  # only now is it known which answers are prose
        sheet = read_answer_file(path, parts_of(exam))
    marks = marking.mark(under(exam, rules), sheet)
    warnings = (*marks.warnings, *marking.family_warnings(exam, marks), *edited)
    return Graded(exam, replace(marks, warnings=warnings))


def write_report(graded: Graded, answers: Path, path: Path) -> None:
    """If the `answers` were scanned, it shows the handwriting."""
    from mlexam.paper.handwriting import behind
    from mlexam.writers.html import report_html  # most runs write no report

    answers = answers / folders.ANSWERS if answers.is_dir() else answers
    written = behind(_exam_folder(answers), answers, graded.exam)
    files.write(path, report_html(*graded, handwriting=written))


def _exam_folder(answers: Path) -> Path:
    folder = answers.resolve().parent
    return folder.parent.parent if folder.parts[-2:] == ("scans", "answers") else answers.parent


def _find_key(sheet: AnswerFile, beside: Path) -> Path:
    saved = folders.saved_key(sheet.exam) if exam_code(sheet.exam) else None
    if beside.exists():
        fits = key_file.load(beside).code == sheet.exam
        return saved if saved and saved.exists() and not fits else beside
    if saved and saved.exists():
        return saved
    missing = f"no key for exam {sheet.exam} was found" if sheet.exam else "it names no exam"
    raise InputError(
        f"{sheet.source}: {missing}, and there is no {folders.KEY} beside it. "
        "Name the key with --key."
    )
