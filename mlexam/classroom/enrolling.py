"""Gives each new student a sheet that nobody else has, and leaves the others as they are."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from mlexam import files, parallel
from mlexam.classroom.roster import MAX_STUDENTS
from mlexam.classroom.store import Class, Sheet, Store
from mlexam.errors import InputError, warn
from mlexam.exam.drawing import draw_sheet
from mlexam.records import key_file
from mlexam.records.students import Student

MAX_REPEATS = 200  # draws of one student's sheet that turn out to be someone else's


def enrol(store: Store, group: Class, students: Sequence[Student]) -> Class:
    """Write the new students' keys, and return the class with them in it."""
    sheets = {sheet.student.id.casefold(): sheet for sheet in group.sheets}
    listed = {student.id.casefold(): student for student in students}
    new = [student for name, student in listed.items() if name not in sheets]
    absent = [sheet.student for name, sheet in sheets.items() if name not in listed]
    _check_newcomers(new, absent, len(sheets))
    for name in sheets.keys() & listed.keys():
        details = replace(listed[name], id=sheets[name].student.id)
        sheets[name] = replace(sheets[name], student=details)

    taken = {sheet.code for sheet in group.sheets}
    draw = partial(_draw, replace(group, sheets=()))
    for student, (code, key) in zip(
        new, parallel.each(draw, new, "Drawing", least=40), strict=True
    ):
        repeats = 0
        while code in taken:
            repeats += 1
            if repeats > MAX_REPEATS:
                raise InputError(
                    f"These problems make only about {len(taken)} different sheets. Add a problem."
                )
            code, key = draw(student, repeats)
        taken.add(code)
        if not store.key(code).exists():
            files.write(store.key(code), key)
        sheets[student.id.casefold()] = Sheet(student, code)
    return replace(group, sheets=tuple(sheets.values()))


def _draw(group: Class, student: Student, repeats: int = 0) -> tuple[str, bytes]:
    exam = draw_sheet(group.blueprint, group.layout, group.secret, student.id, repeats)
    return exam.code, key_file.dumps(exam)


def _check_newcomers(new: Sequence[Student], absent: Sequence[Student], enrolled: int) -> None:
    if enrolled + len(new) > MAX_STUDENTS:
        raise InputError(f"A class holds at most {MAX_STUDENTS:,} students.")
    # A second sheet for the same person would leave one of their two rows missing.
    known = {text.casefold(): s for s in absent for text in (s.id.lstrip("0"), s.email) if text}
    for student in new:
        for text in (student.id.lstrip("0"), student.email):
            if earlier := known.get(text.casefold()):
                raise InputError(
                    f"The roster's {student} seems to be {earlier}, who has a sheet already. "
                    f"Put the id back to {earlier.id!r}; a spreadsheet may have changed it."
                )
    if absent:
        names = ", ".join(map(str, absent[:5])) + f" and {len(absent) - 5} more" * (len(absent) > 5)
        message = f"No longer listed, but kept in the class with their sheets: {names}."
        warn(message)
