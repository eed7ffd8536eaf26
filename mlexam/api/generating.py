"""Draws a practice exam and writes its folder."""

import secrets
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from mlexam.api import folders
from mlexam.api.formats import SHEETS, render
from mlexam.errors import InputError, unknown, warn
from mlexam.exam.blueprint import MAX_MINUTES, Blueprint, course_blueprint
from mlexam.exam.blueprint_file import open_blueprint
from mlexam.exam.drawing import draw_exam
from mlexam.exam.entries import MAX_TITLE
from mlexam.exam.rules import faults
from mlexam.records import key_file, layout
from mlexam.records.exam import MAX_PROBLEMS, Exam
from mlexam.system import files
from mlexam.writers.answer_file import blank_answers

ENCODINGS = ("utf-8", "gbk", "big5", "shift_jis", "euc-kr", "cp1250", "cp1251")  # to suggest


def generate(
    out: str | PathLike[str] | None = None,
    *,
    course: str | None = None,
    blueprint: str | PathLike[str] | None = None,
    topics: Sequence[str] = (),
    families: Sequence[str] = (),
    count: int | None = None,
    minutes: int | None = None,
    seed: int | str | None = None,
    formats: Sequence[str] = ("pdf", "html"),
    roster: str | PathLike[str] | None = None,
    variants: int | None = None,
    title: str | None = None,
    encoding: str | None = None,
    copies: int | None = None,
    spares: int | None = None,
) -> Path:
    """Write an exam, its solutions, its key and a blank answer file, and return their folder.

    The arguments are those of `mlexam generate`. The folder is `out`, or else `practice-CODE`.
    With a `roster` or a number of `variants` it is a class's folder, by default `class`.
    """
    for format in formats:
        if format not in SHEETS:
            raise InputError(unknown("format", format, SHEETS))
    if roster is not None or (variants, copies, spares) != (None, None, None):
        _check_audience(roster is not None, variants, copies, spares, formats)
    if title is not None and not 0 < len(title.strip()) <= MAX_TITLE:
        raise InputError(f"A title has from 1 to {MAX_TITLE} characters.")
    if encoding is not None:
        _check_encoding(encoding, roster)
    with _base(course, blueprint) as base:
        wanted = _narrowed(base, topics, families, count, minutes)
        if title:  # a shell can pass bytes that are no text
            wanted = msgspec.structs.replace(wanted, title=title.encode(errors="replace").decode())
        if roster is not None or variants is not None:
            from mlexam.api.classes import Audience, generate_class
            from mlexam.classroom.roster import read_roster

            students = read_roster(Path(roster), encoding) if roster is not None else None
            who = Audience(students, variants or 0, copies or 0, spares or 0)
            folder = Path(out or "class")
            generate_class(folder, wanted, who, None if seed is None else str(seed), formats)
            return folder
        exam = draw_exam(wanted, secrets.token_hex(8) if seed is None else str(seed))
    folder = Path(out or f"practice-{exam.code}")
    write_exam(exam, folder, formats)
    return folder


def _check_audience(
    has_roster: bool,
    variants: int | None,
    copies: int | None,
    spares: int | None,
    formats: Sequence[str],
) -> None:
    from mlexam.classroom.roster import MAX_STUDENTS

    for count, what in ((variants, "variants"), (copies, "copies"), (spares, "spares")):
        if count is not None and not 1 <= count <= MAX_STUDENTS:
            raise InputError(f"There can be from 1 to {MAX_STUDENTS:,} {what}.")
    if copies and not variants:
        raise InputError("Copies are of variants, so give a number of variants too.")
    if copies and "pdf" not in formats:
        raise InputError("Copies are for printing, so they need the format pdf.")
    if has_roster and variants and not copies:
        raise InputError("Give a roster or a number of variants, not both, unless you give copies.")
    if spares and (variants or not has_roster):
        raise InputError("Spares go with a roster's named sheets. For variants, give more copies.")


def _check_encoding(encoding: str, roster: object) -> None:
    if roster is None:
        raise InputError("An encoding is for a roster, and none was given.")
    try:
        "".encode(encoding)
    except (LookupError, UnicodeError):
        raise InputError(unknown("encoding", encoding, ENCODINGS)) from None


def _base(
    course: str | None, path: str | PathLike[str] | None
) -> AbstractContextManager[Blueprint]:
    if course is not None and path is not None:
        raise InputError("Give a course or a blueprint, not both. A blueprint can name its course.")
    if path is not None:
        return open_blueprint(Path(path))
    return nullcontext(Blueprint() if course is None else course_blueprint(course))


def _narrowed(
    base: Blueprint,
    topics: Sequence[str],
    families: Sequence[str],
    count: int | None,
    minutes: int | None,
) -> Blueprint:
    """The blueprint with the caller's choices in place of its own."""
    if (count is not None and not 1 <= count <= MAX_PROBLEMS) or len(families) > MAX_PROBLEMS:
        raise InputError(f"An exam holds from 1 to {MAX_PROBLEMS} problems.")
    if minutes is not None and not 1 <= minutes <= MAX_MINUTES:
        raise InputError(f"An exam lasts from 1 to {MAX_MINUTES} minutes.")
    changes: dict[str, Any] = {}
    if topics or families:
        changes |= {"topics": tuple(topics), "families": tuple(families)}
    if count or minutes or (families and not topics):
        changes |= {"count": count, "minutes": minutes}
    blueprint = msgspec.structs.replace(base, **changes)
    if fault := next(faults(blueprint), None):
        raise InputError(fault[1])
    return blueprint


def write_exam(exam: Exam, folder: Path, formats: Sequence[str]) -> None:
    folders.refuse_file(folder)
    (documents, printed), key = render(exam, formats, solutions=True), key_file.dumps(exam)
    once: dict[str, bytes | str] = {folders.KEY: key, folders.ANSWERS: blank_answers(exam)}
    with files.locked(folder):
        is_ours = folders.refuse_other_exam(folder, exam)
        for name in [*documents, folders.LAYOUT] if printed else documents:
            if not is_ours and (folder / name).exists():
                raise InputError(
                    f"{folder / name}: this file is not from this exam, and was left as it is. "
                    "Choose another folder with -o."
                )
        # The key goes first: it is what lets an interrupted run be repeated into the same folder.
        folders.write_all(folder, {n: d for n, d in once.items() if not (folder / n).exists()})
        if printed:
            layout.save(folder / folders.LAYOUT, printed)
        folders.write_all(folder, documents)
    try:
        if not folders.saved_key(exam.code).exists():
            files.write(folders.saved_key(exam.code), key)
    except (InputError, OSError) as error:
        message = f"{error} So keep the answers beside {folders.KEY}, or grade with --key."
        warn(message)
