"""Gives each new student a sheet that nobody else has, and leaves the others as they are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import product

from msgspec.structs import replace

from mlexam.classroom.headers import plain
from mlexam.classroom.roster import MAX_STUDENTS
from mlexam.classroom.store import Class, Sheet, Store
from mlexam.errors import InputError, warn
from mlexam.exam.drawing import draw_sheet
from mlexam.records import key_file
from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.system import files, parallel

MAX_REPEATS = 200  # draws of one student's sheet that turn out to be someone else's
SAME_NAME = 0.8  # the share of their letters that two spellings of a name have in common


def enrol(store: Store, group: Class, students: Sequence[Student]) -> Class:
    """Write the new students' keys, and return the class with them in it."""
    listed = {student.id.casefold(): student for student in students}
    corrected = _corrected_names([sheet.student for sheet in group.sheets], students)
    renamed = (replace(s, student=corrected.get(s.student, s.student)) for s in group.sheets)
    sheets = {sheet.student.id.casefold(): sheet for sheet in renamed}
    new = [student for name, student in listed.items() if name not in sheets]
    absent = [sheet.student for name, sheet in sheets.items() if name not in listed]
    check_newcomers(new, absent, len(sheets), absent)
    for name in sheets.keys() & listed.keys():
        details = replace(listed[name], id=sheets[name].student.id)
        sheets[name] = replace(sheets[name], student=details)

    added = _new_sheets(store, group, new)
    return replace(group, sheets=(*sheets.values(), *added))


def add_unnamed(store: Store, group: Class, labels: Sequence[Student]) -> Class:
    """Write the keys of the spares or variants that a roster's class does not have yet."""
    added = _new_sheets(store, group, labels[len(group.unnamed) :])
    return replace(group, unnamed=(*group.unnamed, *added))


def _new_sheets(store: Store, group: Class, new: Sequence[Student]) -> Iterator[Sheet]:
    for sheet, key in draw_for(group, new):
        if not store.key(sheet.code).exists():
            files.write(store.key(sheet.code), key)
        yield sheet


def draw_for(group: Class, new: Sequence[Student]) -> Iterator[tuple[Sheet, bytes]]:
    """For each new student, a sheet that nobody in the class has, and its key file."""
    taken = {name for sheet in group.every_sheet for name in (sheet.code, sheet.digest) if name}
    ids = {sheet.student.id.casefold() for sheet in group.every_sheet}
    if shared := next((student.id for student in new if student.id.casefold() in ids), None):
        raise InputError(f"The roster's id {shared!r} is the name of an unnamed sheet. Change it.")
    is_random = any(place.is_random for place in group.layout)
    draw = partial(_draw, replace(group, sheets=(), unnamed=()))
    for made, (sheet, key) in enumerate(parallel.each(draw, new, "Drawing", least=40), len(ids)):
        repeats = 0
        # Where nothing is drawn, everyone is meant to have the same content.
        while taken & {sheet.code, sheet.digest if is_random else sheet.code}:
            repeats += 1
            if repeats > MAX_REPEATS:
                raise InputError(
                    f"These problems make only about {made} different sheets. Add a problem."
                )
            sheet, key = draw(sheet.student, repeats)
        taken |= {sheet.code, sheet.digest}
        yield sheet, key


def restore_keys(store: Store, group: Class) -> None:
    """Draw any missing key again from the secret."""
    for sheet in (sheet for sheet in group.every_sheet if not store.key(sheet.code).exists()):
        draws = (_exam(group, sheet.student, repeats) for repeats in range(MAX_REPEATS + 1))
        exam = next((exam for exam in draws if exam.code == (sheet.digest or sheet.code)), None)
        if exam is None:
            raise InputError(
                f"{store.key(sheet.code)}: this key is gone, and its families have changed since "
                "it was drawn. Restore it from a copy, or draw it with the release that did."
            )
        key = key_file.dumps(replace(exam, code=sheet.code, digest=sheet.digest))
        files.write(store.key(sheet.code), key)


def _corrected_names(before: Sequence[Student], now: Sequence[Student]) -> dict[Student, Student]:
    """Where names serve as ids, each name that has gone and the new spelling of it."""

    def only_in(one: Sequence[Student], other: Sequence[Student]) -> dict[Student, int]:
        ids = {student.id.casefold() for student in other}
        return {
            s: row for row, s in enumerate(one) if s.id == s.name and s.id.casefold() not in ids
        }

    gone, new = only_in(before, now), only_in(now, before)
    words = {student: sorted(plain(student.name).split()) for student in (*gone, *new)}
    close = [(a, b) for a in gone for b in new if _is_close(" ".join(words[a]), " ".join(words[b]))]
    times = Counter(student for pair in close for student in pair)
    corrected = {a: b for a, b in close if times[a] == times[b] == 1}
    for a, b in product([a for a in gone if a not in corrected], new):
        may_be = (a, b) in close or gone[a] == new[b] or set(words[a]) & set(words[b])
        if may_be and b not in corrected.values():
            raise InputError(
                f"The roster has no ids, so it does not say whether {b} is {a}, who has a sheet. "
                "If so, add a column headed id, with everyone's name as it was before. "
                f"If not, put the row of {a} back for this run."
            )
    for a, b in corrected.items():
        warn(f"{b} was taken to be the corrected name of {a}, and has the same sheet.")
    return corrected


def _is_close(a: str, b: str) -> bool:
    """Names that differ in a number belong to different people."""
    matcher = SequenceMatcher(None, a, b)
    is_alike = matcher.quick_ratio() >= SAME_NAME and matcher.ratio() >= SAME_NAME
    return is_alike and [*filter(str.isdigit, a)] == [*filter(str.isdigit, b)]


def _exam(group: Class, student: Student, repeats: int) -> Exam:
    stream = (group.secret, student.id, repeats)
    return draw_sheet(group.blueprint, group.layout, *stream, rules=group.rules)


def _draw(group: Class, student: Student, repeats: int = 0) -> tuple[Sheet, bytes]:
    exam = key_file.issued(_exam(group, student, repeats), f"{group.secret} {student.id}")
    return Sheet(student, exam.code, exam.digest), key_file.dumps(exam)


def check_newcomers(
    new: Sequence[Student], absent: Sequence[Student], enrolled: int, missed: Sequence[Student]
) -> None:
    """`absent` are enrolled, and not listed. There is a warning of those who are `missed`."""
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
    if missed:
        names = ", ".join(map(str, missed[:5])) + f" and {len(missed) - 5} more" * (len(missed) > 5)
        message = f"No longer listed, but kept in the class with their sheets: {names}."
        warn(message)
