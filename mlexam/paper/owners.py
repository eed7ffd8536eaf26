"""Says whose each script is: by its sheet, by its id bubbles, or as a reviewer said."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from mlexam.classroom.store import Class, file_name
from mlexam.paper.scripts import Script
from mlexam.records.layout import NUMBER
from mlexam.records.students import Student


class Owner(NamedTuple):
    """`sheet` names the script's answer file. With a `doubt` it has none, and waits for a person.

    `digits` are what its id bubbles seem to say.
    """

    student: Student | None
    sheet: str
    doubt: str = ""
    digits: str = ""


def owners(group: Class | None, scripts: Iterable[Script]) -> dict[str, Owner]:
    by_digits = defaultdict(list)
    for student in (sheet.student for sheet in group.sheets) if group else ():
        for number in {_digits(student.id), _digits(student.number)} - {""}:
            by_digits[number].append(student)
    found = {script.key: (script, _owner(group, script, by_digits)) for script in scripts}
    claims = Counter(owner.student.id for _, owner in found.values() if owner.student)
    settled, files = {}, Counter[str]()
    for key, (script, owner) in found.items():
        # With no roster, `grade` could not tell that two variants are one person's.
        is_sure = not script.is_shared or (script.named and not (group and group.variants))
        if owner.student and not is_sure and claims[owner.student.id] > 1:
            doubt = f"It seems to be by {owner.student}, who has another script."
            owner = Owner(None, key, doubt, owner.digits)
        files[owner.sheet] += 1
        again = f" ({files[owner.sheet]})" * (files[owner.sheet] > 1)  # `grade` reports duplicates
        settled[key] = owner._replace(sheet=owner.sheet + again)
    return settled


def _owner(group: Class | None, script: Script, by_digits: dict[str, list[Student]]) -> Owner:
    if group is None:
        return Owner(None, "answers")
    sheet = group.sheet_with(script.code)
    if sheet and not (script.is_shared or script.named or script.key.endswith("+")):
        return Owner(sheet.student, file_name(sheet.student.id))
    digits, doubt = _bubbled(script)
    if sheet and group.variants:  # there is no roster, so a name or a number is all that there is
        if who := script.named or ("" if doubt else digits):
            copy = script.key.rpartition("-")[2].replace("+", "x")
            return Owner(Student(who, who), f"{sheet.student.id}-{copy}", digits=digits)
        return Owner(None, script.key, doubt, digits)
    named = [one.student for one in group.sheets if one.student.id == script.named]
    students = named or ([] if doubt else by_digits.get(digits, []))
    if len(students) == 1:
        return Owner(students[0], file_name(students[0].id), digits=digits)
    whose = "more than one student's" if students else "nobody's"
    return Owner(None, script.key, doubt or f"The id {digits} is {whose}.", digits)


def _bubbled(script: Script) -> tuple[str, str]:
    """The id that the bubbles give, and why it cannot be relied on if it cannot."""
    places = script.entries.get(NUMBER, [])
    digits = "".join(one.text if len(one.chosen) == 1 else "?" for one in places).rstrip("?")
    if not places:
        return "", "This sheet has no id bubbles, so its name must be read."
    if doubt := next((one.doubt for one in places if one.doubt), ""):
        return digits, doubt
    if any(len(one.chosen) > 1 for one in places):
        return digits, "A digit of the id has two bubbles filled."
    if not digits:
        return "", "The id bubbles are empty."
    return digits, "A digit of the id is left out." * ("?" in digits)


def _digits(text: str) -> str:
    return "".join(re.findall("[0-9]", text))
