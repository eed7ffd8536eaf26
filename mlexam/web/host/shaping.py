"""Changing one of an assignment's problems: its parts and points, or a question of one's own."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply
from msgspec.structs import replace

from mlexam.answers import KINDS
from mlexam.classroom import mark_cells
from mlexam.errors import InputError
from mlexam.exam.entries import Entry, PartEntry, RubricEntry
from mlexam.families import cards, registry
from mlexam.hosting import building
from mlexam.records.exam import MAX_PARTS, Problem
from mlexam.records.marks import format_points
from mlexam.web.frame import go_to
from mlexam.web.host.access import assignment, db, needs
from mlexam.web.host.builder import ONE, as_seen, builder_page
from mlexam.web.host.screens import explaining
from mlexam.web.review.shell import say
from mlexam.web.typed import lines

MAX_POINTS = Fraction(1000)

routes = Blueprint("shaping", __name__)


@routes.get(ONE)
@needs("instructor")
def edit(number: int) -> Reply:
    """The number after the last is a new question of one's own."""
    entry, problem = _at(number)
    typed = {"title": entry.title, "text": entry.text}
    asked = {part.name.casefold(): part for part in problem.parts} if problem else {}
    said = {part.name.casefold(): part for part in entry.listed_parts}
    if entry.family:
        for part in building.whole(assignment(), number - 1).parts:
            name = part.name.casefold()
            typed[f"points {part.name}"] = format_points(asked.get(name, part).points)
            typed[f"ask {part.name}"] = "on" * (name in asked)
            typed[f"explain {part.name}"] = "on" * (name in said and bool(said[name].explain))
        is_chosen = entry.multiple_choice or assignment().group.blueprint.multiple_choice
        typed["multiple_choice"] = "on" * (entry.multiple_choice is not False and is_chosen)
    elif entry.is_own:
        for index, own in enumerate(entry.listed_parts):
            typed |= {f"{key} {index}": text for key, text in _as_typed(own).items()}
    return _page(number, typed)


@routes.post(ONE)
@needs("instructor")
def save(number: int) -> Reply:
    form = request.form
    with explaining():
        problems, entry = as_seen(), _at(number)[0]
        if "options" in form:
            entry = replace(entry, options=_options(entry), parts=())
        elif entry.family:
            entry = building.with_parts(assignment(), number - 1, dict(_parts(number, entry)))
            entry = replace(entry, multiple_choice="multiple_choice" in form)
        elif not entry.items:
            entry = _own(entry)
        entry = replace(entry, title=" ".join(form.get("title", entry.title).split()))
        building.save(db(), assignment(), [*problems[: number - 1], entry, *problems[number:]])
        say("Saved. The preview shows how it looks now.")
        return go_to(".edit", number=number)
    return go_to(".edit", number=number) if "options" in form else (_page(number, form), 400)


def _at(number: int) -> tuple[Entry, Problem | None]:
    problems, sample = building.entries(assignment()), assignment().sample
    if number == len(problems) + 1:
        return Entry(), None
    return (
        (problems[number - 1], sample.problems[number - 1])
        if sample and number <= len(problems)
        else abort(404)
    )


def _page(number: int, typed: Mapping[str, str]) -> str:
    entry, problem = _at(number)
    place = assignment().group.layout[number - 1] if entry.family else None
    offered = registry.listing(place.family).options if place and place.is_random else {}
    return builder_page(
        "shaping",
        number=number,
        entry=entry,
        problem=problem,
        typed=typed,
        whole=building.whole(assignment(), number - 1) if place else None,
        own_parts=min(len(entry.parts) + 1, MAX_PARTS),
        options=[
            (name, cards.option_title(place.family, name), values, place.options.get(name))
            for name, values in offered.items()
            if place and name != "course"
        ],
    )


def _options(entry: Entry) -> dict[str, str | int | bool]:
    offered = registry.listing(entry.family).options if entry.family else abort(404)
    chosen = {name: request.form.get(f"option {name}", -1, type=int) for name in offered}
    return {name: offered[name][at] for name, at in chosen.items() if 0 <= at < len(offered[name])}


def _parts(number: int, entry: Entry) -> Iterator[tuple[str, PartEntry]]:
    """What a blueprint said of a part beyond what the form shows is kept."""
    said = {part.name.casefold(): part for part in entry.listed_parts}
    for name in (part.name for part in building.whole(assignment(), number - 1).parts):
        if f"ask {name}" in request.form:
            was = said.get(name.casefold(), PartEntry(name=name))
            explain = f"explain {name}" in request.form and (was.explain or True)
            points = _points(request.form.get(f"points {name}", ""))
            yield name, replace(was, name=name, points=points, explain=explain)


def _own(entry: Entry) -> Entry:
    """A field that was left as it was shown keeps its value, which may say more than its text."""
    parts = []
    for index, was in enumerate([*entry.listed_parts, PartEntry()]):
        shown = _as_typed(was)
        typed = {key: lines(request.form.get(f"{key} {index}", "")) for key in shown}
        if not typed["prompt"] and (was.prompt or not any(typed.values())):
            continue
        changed = {k: _READERS.get(k, str)(t) for k, t in typed.items() if t != lines(shown[k])}
        part = replace(was, **changed)
        is_written = part.answer is None and not (part.rubric or part.axes)
        kind = None if part.kind and KINDS[part.kind].is_written else part.kind
        parts.append(replace(part, kind="written" if is_written else kind))
    if not parts:
        raise InputError("Write the question of at least one part.")
    has_points = [one.points for one in parts] != [one.points for one in entry.listed_parts]
    entry = replace(entry, points=None) if has_points else entry
    return replace(entry, text=lines(request.form["text"]), parts=tuple(parts))


def _as_typed(part: PartEntry) -> dict[str, str]:
    answer = part.answer if isinstance(part.answer, str | None) else json.dumps(part.answer)
    return {
        "prompt": part.prompt,
        "answer": answer or "",
        "points": f"{part.points:g}" if part.points else "",
        "solution": part.solution if isinstance(part.solution, str) else part.solution.text,
        "rubric": "\n".join(f"{one.points:g} {' '.join(one.text.split())}" for one in part.rubric),
    }


def _rubric(text: str) -> tuple[RubricEntry, ...]:
    """
    >>> [(line.points, line.text) for line in _rubric("1.5: Names the loss.\\nSays why.")]
    [(1.5, 'Names the loss.'), (1, 'Says why.')]
    """
    found = (re.fullmatch(r"(?:(\d+(?:[.,]\d+)?):?\s+)?(.+)", s.strip()) for s in text.splitlines())
    return tuple(RubricEntry(line[2], _points(line[1] or "") or 1) for line in found if line)


def _points(text: str) -> float | None:
    try:
        points = mark_cells.points(text, "the points", MAX_POINTS) if text.strip() else None
    except mark_cells.BadCell:
        points = Fraction(0)
    if points is not None and points < Fraction(1, 100):
        raise InputError(f"Points are a number above 0 and up to {MAX_POINTS}, not {text!r}.")
    return None if points is None else float(points)


_READERS: dict[str, Callable[[str], object]] = {
    "answer": lambda text: text or None,
    "points": _points,
    "rubric": _rubric,
}
