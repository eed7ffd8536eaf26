"""Writes a formula sheet to a file."""

from collections.abc import Callable
from pathlib import Path

from mlexam.errors import InputError
from mlexam.practice.formulas import FormulaSheet
from mlexam.records.formulas import Formulas
from mlexam.system import files
from mlexam.writers import html, pdf

WRITERS: dict[str, Callable[[str, Formulas], bytes | str]] = {
    ".pdf": pdf.formulas_pdf,
    ".html": html.formulas_html,
}


def write_formulas(sheet: FormulaSheet, path: Path) -> Path:
    """In the format that the file's name ends with."""
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"{path}: end a formula sheet's name with .pdf or .html.")
    files.write(path, WRITERS[path.suffix.lower()](*sheet))
    return path
