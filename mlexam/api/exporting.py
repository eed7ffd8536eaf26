"""Renders a stored exam again, from its key file alone."""

import os
from os import PathLike
from pathlib import Path

from mlexam.api import folders
from mlexam.api.formats import DOCUMENTS, FORMATS, PACKAGES, SAMPLE_SCANS, Request, package, render
from mlexam.classroom.store import Store
from mlexam.errors import InputError, unknown, warn
from mlexam.exam.blueprint_file import families_of
from mlexam.families import registry
from mlexam.records import key_file, layout


def export(
    folder: str | PathLike[str],
    format: str,
    *,
    solutions: bool = False,
    out: str | PathLike[str] | None = None,
    blueprint: str | PathLike[str] | None = None,
) -> list[Path]:
    """Write the exam in `folder` in a format, and return the files.

    The formats are the sheets "pdf" and "html", model "answers", the "self-check" page, the
    "marker-key", "sample-scans" to try `mlexam scan` on, and the packages "moodle", "canvas" and
    "gradescope". `solutions` adds the worked solutions to a sheet, and has Gradescope show the keys
    with the marks. Gradescope's zip carries the families that `blueprint` includes.

    The files go to `out`, which is by default the exam's folder, or `model` within it for answers.
    A class's folder gives files for each student, or one package for them all. Those that hold
    answers go by default within `private`.
    """
    if format not in FORMATS:
        raise InputError(unknown("format", format, FORMATS))
    if format == SAMPLE_SCANS:
        from mlexam.api.scanning import export_samples

        return export_samples(Path(folder), Path(out) if out else None)
    request = Request(format, solutions, Path(blueprint) if blueprint else None)
    if store := Store.find(Path(folder)):
        from mlexam.api.classes import export_class

        return export_class(store, request, Path(out) if out else None)
    key = folders.key_in(Path(folder))
    if format in ("canvas", "moodle") and key.suffix.lower() in (".csv", ".xlsx", ".toml"):
        raise InputError(
            f"{key}: this is not an exam's folder, and `export` writes an exam's questions. "
            f"For a term's grades, run: mlexam gradebook TERM.toml --format {format}"
        )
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
        documents, printed = render(exam, [format], solutions)
        if printed:
            layout.save(_layout_path(key, exam.code, target), printed)
        return folders.write_all(target, documents)
    content = document.write(exam, None)
    if format == "answers":
        folders.refuse_typed_answers(target / document.name, content)
    return folders.write_all(target, {document.name: content})


def _layout_path(key: Path, code: str, target: Path) -> Path:
    """With the key, where `scan` looks, unless that folder is only for reading."""
    if not os.access(key.parent, os.W_OK):
        warn(f"{key.parent} is read-only. To scan this sheet, copy its key to {target}.")
        return target / folders.LAYOUT
    store = Store.find(key.resolve().parent.parent) if key.name == f"{code}.json" else None
    return store.layout(code) if store else key.parent / folders.LAYOUT
