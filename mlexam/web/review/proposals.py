"""What each of the app's forms asks to have changed in the overrides."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

from flask import abort, request

from mlexam.classroom import mark_cells
from mlexam.classroom.entries import AGAIN, Edit, Entry
from mlexam.classroom.overrides import (
    Accept,
    NewKey,
    ReMark,
    RubricChange,
    Ruling,
    SetMark,
    SlipCredit,
    Target,
)
from mlexam.classroom.scripts import Attempt
from mlexam.errors import InputError
from mlexam.records.exam import Part
from mlexam.records.marks import format_points
from mlexam.web.review.opened import desk, graded, script
from mlexam.web.review.parts import attempts
from mlexam.writers.plain import plain


class Proposal(NamedTuple):
    """`notes` say what its before and after do not."""

    edit: Edit
    notes: tuple[str, ...] = ()


def _adding(*entries: Entry) -> Proposal:
    return Proposal(Edit(entries))


def _on_question(key: str) -> Proposal:
    return _adding(Entry(key, Target(part=_typed("part").lower(), item=_typed("item"))))


def _key() -> Proposal:
    """Options go by their text, since their letters differ by sheet."""
    args, right = request.args, tuple(request.args.getlist("right"))
    wrong = tuple(text for text in args.getlist("option") if text not in right)
    pairs = dict(zip(args.getlist("entry"), args.getlist("pair"), strict=False))
    answers = tuple(filter(None, (_typed("answer"), _typed("also"))))
    key = NewKey(_typed("part"), _typed("item"), answers, right, wrong, pairs, _typed("solution"))
    return _adding(Entry("key", key))


def _re_mark() -> Proposal:
    return _adding(Entry("re_mark", ReMark(int(_part()[0][:-1]))))


def _credit() -> Proposal:
    share = _number("percent", "the share", Fraction(100)) / 100
    return _adding(Entry("credit", SlipCredit(_part()[0], _typed("slip").lower(), share)))


def _accept() -> Proposal:
    id = _part()[0]
    theirs = next((one for one in script().attempts() if one.mark.id == id), None)
    if not (theirs and theirs.mark.read_as):
        raise InputError("There is no answer here that could be read. Set its mark instead.")
    alike: list[Attempt] = [theirs]
    if _typed("everyone"):
        item, likeness = theirs.answered.item, theirs.likeness
        every = (*attempts(), *desk().other_tries())
        asked = (a for a in every if (a.answered.item == item if item else a.mark.id == id))
        alike = [one for one in asked if one.can_be_accepted and one.likeness == likeness] or alike
    accepts = (Accept(one.script.row.student.id, one.mark.id, one.mark.read_as) for one in alike)
    notes = (f"That answer is: {plain('; '.join(theirs.chosen))}",) if theirs.chosen else ()
    return Proposal(Edit([Entry("accept", accept) for accept in dict.fromkeys(accepts)]), notes)


def _mark() -> Proposal:
    id, part = _part()
    score = _number("score", "the mark", part.points)
    return _adding(Entry("mark", SetMark(script().row.student.id, id, score)))


def _give() -> Proposal:
    named = _typed("to")
    students = [sheet.student for sheet in desk().sheets()]
    found = [s for s in students if named.casefold() in (s.id.casefold(), str(s).casefold())]
    found = found or [s for s in students if named and s.name.casefold() == named.casefold()]
    if len(found) != 1:
        who = "Several students are" if found else "No student is"
        raise InputError(f"{who} called {named!r}. Choose from the list, or give their id.")
    return _ruling([Ruling(source, found[0].id) for source in _sources()])


def _ruling(rulings: list[Ruling]) -> Proposal:
    """An earlier ruling may name the same submission by the end of its name."""
    earlier = (graded().overrides.ruling_on(ruling.source) for ruling in rulings)
    replaced = [Entry("submission", ruling) for ruling in earlier if ruling]
    return Proposal(Edit([Entry("submission", ruling) for ruling in rulings], replaced))


def _sources() -> list[str]:
    sources = request.args.getlist("source")
    if not {*sources} <= {one.source for one in graded().results.submissions}:
        raise InputError("That submission is no longer among the class's.")
    return sources


def _rubric() -> Proposal:
    """Each entry has only what differs from the rubric as it was drawn."""
    id, drawn = _part()
    now = next(iter(graded().scripts.values())).asked(id)[1]
    present = {one.subject: one for one in desk().decisions()}
    added, removed, total, was = [], [], 0.0, []
    for line, (first, last) in enumerate(zip_longest(drawn.rubric, [*now.rubric, None]), 1):
        text = " ".join(_typed(f"text {line}").split())
        is_there = bool(first or text or _typed(f"points {line}"))
        points = _number(f"points {line}", f"line {line}", drawn.points) if is_there else 0
        total += points
        if last and (_is_same(points, last.points), text) == (True, " ".join(last.text.split())):
            continue
        if last:
            was.append(f"Line {line} has been worth {format_points(last.points)}: {last.text}")
        new_points = None if first and _is_same(points, first.points) else points
        new_text = "" if first and text == " ".join(first.text.split()) else text
        entry = Entry("rubric", RubricChange(id, line, new_points, new_text))
        if is_there and (new_points is not None or new_text):
            added.append(entry)
        elif entry.subject in present:
            removed.append(present[entry.subject])
    return Proposal(Edit(added, removed), (*was, *_rubric_notes(id, total, drawn.points)))


def _rubric_notes(id: str, total: float, most: Fraction) -> Iterator[str]:
    sums = f"The lines would add up to {total:g}, and {id} stays out of {format_points(most)}"
    if total > most + 0.02:
        yield f"{sums}, which is the most that anyone can earn."
    elif total < most - 0.02:
        yield f"{sums}, so nobody could earn full marks."
    marks = (one.mark for one in attempts() if one.mark.id == id)
    if count := sum(not m.lines and not {"marked", "set"}.isdisjoint(m.causes) for m in marks):
        yield (
            f"Marks that were given as a total, of which there are {count}, follow the rubric "
            "only where the total shows which lines were earned."
        )


def _is_same(typed: float, points: Fraction) -> bool:
    return format_points(Fraction(typed)) == format_points(points)


def _again() -> Proposal:
    if desk().where_decided():
        abort(404, "A class's folder is marked afresh each time.")
    return _adding(Entry(AGAIN, str(1 + max(_agains(), default=0))))


def _agains() -> Iterator[int]:
    return (int(str(one.value)) for one in desk().decisions() if one.key == AGAIN)


def _undo() -> Proposal:
    ids = request.args.getlist("entry")
    return Proposal(Edit(removed=[one for one in desk().decisions() if one.id in ids]))


def _part() -> tuple[str, Part]:
    id = _typed("part")
    return id, dict(desk().exam.parts()).get(id) or abort(404, "The exam has no such part.")


def _typed(name: str) -> str:
    return request.args.get(name, "").strip()


def _number(name: str, what: str, most: Fraction) -> float:
    try:
        points = mark_cells.points(_typed(name), what, most)
    except mark_cells.BadCell:
        raise InputError(f"For {what}, give a number from 0 to {format_points(most)}.") from None
    return float(format_points(most)) if points == most else round(float(points), 6)


KINDS: dict[str, Callable[[], Proposal]] = {
    "drop": lambda: _on_question("drop"),
    "full-marks": lambda: _on_question("full_marks"),
    "key": _key,
    "re-mark": _re_mark,
    "credit": _credit,
    "accept": _accept,
    "mark": _mark,
    "reviewed": lambda: _adding(Entry("reviewed", script().row.student.id)),
    "carry": lambda: _adding(Entry("carry", script().row.student.id)),
    "give": _give,
    "leave-out": lambda: _ruling([Ruling(source, ignore=True) for source in _sources()]),
    "rubric": _rubric,
    "again": _again,
    "undo": _undo,
}
