"""Checks a class's mends against its sheets, before any mark is changed."""

from collections.abc import Iterator, Mapping, Sequence

from mlexam.classroom.mending import mended, targets
from mlexam.classroom.rekeying import Refused, is_named
from mlexam.classroom.store import Class, Store
from mlexam.errors import unknown
from mlexam.exam import typesetting
from mlexam.records.decisions import Correction, Mend
from mlexam.records.exam import Exam, Part
from mlexam.records.items import item_of
from mlexam.records.marks import format_points
from mlexam.system.toml_files import Fault, Place
from mlexam.writers.plain import plain
from mlexam.writers.wording import DONT_KNOW

_BY_ITEM = "Correct it with [[key]] and its item, whose id is in report.html."


def mend_faults(store: Store, group: Class, mends: Mapping[Place, Mend]) -> Iterator[Fault]:
    """Only the first is asked for, so each check can rely on those before it."""
    differ = any(mend.item or mend.action == "re-marked" for mend in mends.values())
    sheets = group.every_sheet if differ else group.sheets[:1]
    exams = [store.exam(sheet) for sheet in sheets]
    keyed, relined = set(), exams[0]
    for place, mend in mends.items():
        for key, cause in _faults(mend, exams):
            yield (*place, key) if key else place, cause
        if mend.action not in ("corrected", "re-marked", "rubric"):
            continue
        if (name := str(mend).casefold()) in keyed:
            yield place, "An earlier entry is for the same thing. Keep one."
        keyed.add(name)
        if mend.action == "rubric":
            for key, cause in _line_faults(mend, dict(relined.parts())[mend.part]):
                yield (*place, key) if key else place, cause
            relined = mended(relined, [mend]).exam
            continue
        for sheet, exam in zip(sheets, exams, strict=True):
            try:
                mended(exam, [mend])
            except Refused as error:
                yield place, f"On the sheet of {sheet.student}: " * bool(mend.problem) + str(error)
    drops = [mend for mend in mends.values() if mend.action == "dropped"]
    if not all(mended(exam, drops).most for exam in exams):
        yield ("drop",), "Every part is dropped."


def _faults(mend: Mend, exams: Sequence[Exam]) -> Iterator[tuple[str, str]]:
    exam = exams[0]
    if mend.action == "rubric" and not mend.part:
        yield "part", "Name the part."
    if [bool(mend.problem), bool(mend.part), bool(mend.item)].count(True) != 1:
        yield "", f"Give one of {'problem, ' * (mend.action != 'corrected')}part or item."
    if mend.problem > len(exam.problems):
        yield "problem", f"The last problem is number {len(exam.problems)}."
    if mend.part and mend.part not in (ids := dict(exam.parts())):
        yield "part", unknown("part", mend.part, ids)
    found = [pair for one in exams for pair in targets(one, mend)]
    if not found:
        items = {item_of(p, part) for one in exams for p in one.problems for part in p.parts}
        yield "item", unknown("item", mend.item, items - {""})
    number, part = found[0]
    problem = exam.problems[number - 1]
    if mend.action == "re-marked":
        if item_of(problem, part):
            yield "problem", f"A concept item is stored with its key. {_BY_ITEM}"
        if not problem.family:
            yield "problem", "This question has no family. Correct its parts with [[key]]."
    if mend.action == "corrected":
        if part.is_written:
            yield "part", f"{mend.part} is a written part, which has no key."
        if mend.part and item_of(problem, part):
            yield "part", f"{mend.part} is a concept item, which may differ by sheet. {_BY_ITEM}"
        if mend.part and problem.family:
            advice = f"Correct {problem.family}, and use [[re_mark]] with problem = {number}."
            yield "part", f"The key of {mend.part} comes from its family. {advice}"
        yield from _correction_faults(mend.correction, [p for _, p in found], bool(mend.item))


def _line_faults(mend: Mend, part: Part) -> Iterator[tuple[str, str]]:
    new, lines = mend.line, len(part.rubric)
    if not part.is_written:
        yield "part", f"{mend.part} is not a written part, so it has no rubric."
    if new.number > lines + 1:
        yield "line", f"The last line of this rubric is {lines}, so a new one is line {lines + 1}."
    if new.number > lines and not (new.text and new.points is not None):
        yield "", "A new line needs both its text and its points."
    if not new.text and new.points is None:
        yield "", "Give the line's new points, its new text, or both."
    if new.points and new.points > part.points:
        yield "points", f"Part {mend.part} is marked out of {format_points(part.points)}."
    if fault := typesetting.fault_in(new.text):
        yield "text", fault


def _correction_faults(
    correction: Correction, parts: Sequence[Part], is_item: bool
) -> Iterator[tuple[str, str]]:
    """`parts` are the same question on each sheet that has it."""
    form, by_text = parts[0].form, (*correction.right, *correction.wrong)
    given = {"answer": correction.answers, "right or wrong": by_text, "pairs": correction.pairs}
    wanted = "answer"
    if is_item and form.choices:  # a letter would mean another option on each sheet
        wanted = "pairs" if form.entries else "right or wrong"
    if [name for name, value in given.items() if value] != [wanted]:
        yield "", f"Correct this key with {wanted}, and in no other way."
    options = {text for part in parts for text in part.form.choices} - {DONT_KNOW}
    entries = {text for part in parts for text in part.form.entries}
    for key, what, names, known in (
        ("right", "option", correction.right, options),
        ("wrong", "option", correction.wrong, options),
        ("pairs", "entry", [entry for entry, _ in correction.pairs], entries),
        ("pairs", "option", [option for _, option in correction.pairs], options),
    ):
        for name in names:
            if not (like := [text for text in known if is_named(text, [name])]):
                yield key, unknown(what, name, map(plain, known))
            if like[1:]:
                yield key, f"More than one {what} reads as {name!r}, so this key cannot be changed."
    for text in options:
        if is_named(text, correction.right) and is_named(text, correction.wrong):
            yield "wrong", f"{plain(text)!r} is given as both right and wrong."
    if correction.solution and (fault := typesetting.fault_in(correction.solution)):
        yield "solution", fault
