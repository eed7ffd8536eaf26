"""What the commands that make files print. It needs no console, which is slow to load."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mlexam.records.exam import Exam
from mlexam.records.marks import format_points
from mlexam.terminal.words import counted, naming, printable, quoted

if TYPE_CHECKING:
    from mlexam.classroom.store import Store

MAX_NAMES = 5


def show_generated(exam: Exam, folder: Path, blueprint: Path | None = None) -> None:
    sheets = [str(path) for name in ("exam.pdf", "exam.html") if (path := folder / name).exists()]
    answers = folder / "answers.txt"
    click.echo(
        f"Exam {exam.code}: {_size(exam)}.\n"
        f"  1. Open {' or '.join(sheets)}\n"
        f"  2. Type your answers into {answers}\n"
        f"  3. Run: mlexam grade {quoted(answers)}{naming(blueprint)}"
    )


def show_example(family: Path, bank: Path, blueprint: Path, card: Path) -> None:
    click.echo(
        f"Wrote a family, a concept bank and a blueprint in {family.parent}.\n"
        f"  1. Edit {family}, its card {card.name}, or {bank}\n"
        f"  2. Run: mlexam check {quoted(family)} {quoted(bank)}\n"
        f"  3. Run: mlexam generate --blueprint {quoted(blueprint)}"
    )


def show_class(store: "Store", blueprint: Path | None = None) -> None:
    group = store.load()
    sheets, count = group.sheets, len(group.unnamed or group.sheets)
    made = counted(len(sheets), "sheet")
    if group.copies:
        made = f"{counted(group.copies, 'sheet')} from {counted(count, 'variant')}"
    elif group.unnamed:
        made += f" and {counted(count, 'spare')}"
    handouts = store.handouts / "all.pdf" if group.copies else store.handouts
    exam, private = store.exam(sheets[0]), quoted(store.private)
    # A wrong encoding shows only in names with letters outside ASCII, so those come first.
    names = sorted(filter(None, (sheet.student.name for sheet in sheets)), key=str.isascii)
    some = "; ".join(names[:MAX_NAMES]) + f"; and {len(names[MAX_NAMES:])} more" * (
        len(names) > MAX_NAMES
    )
    listed = printable(f"Students: {some}.") + "\n" if names else ""
    click.echo(
        f"{made}: {_size(exam)}.\n"
        f"{listed}  1. Hand out what is in {handouts}\n"
        f"  2. Keep {store.private} to yourself, and back it up\n"
        f"  3. Run: mlexam grade SUBMISSIONS --key {private}{naming(blueprint)}\n"
        f"     or, for paper: mlexam scan {quoted(store.root)} SCANS{naming(blueprint)}"
    )


def _size(exam: Exam) -> str:
    points = f"{format_points(exam.points)} point{'s' * (exam.points != 1)}"
    return f"{counted(len(exam.problems), 'problem')}, {points}, {exam.minutes} minutes"
