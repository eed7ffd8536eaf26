"""A family's method card, with a worked example that gives nothing away."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from mlexam.exam.blueprint import Blueprint
from mlexam.exam.cards import checked_card
from mlexam.exam.entries import Entry, Options
from mlexam.exam.posing import chosen_items
from mlexam.families import cards, drawing, pinning, registry
from mlexam.families.cards import Card
from mlexam.families.listings import Listing
from mlexam.practice import syllabus
from mlexam.practice.history import History
from mlexam.practice.records import Attempt, Round
from mlexam.records.exam import Problem, part_id
from mlexam.writers.wording import labelled_options

MAX_DRAWS = 40  # a small bank may have no item that is not on the student's own sheet


@dataclass(frozen=True)
class Lesson:
    """An instructor's family may have no card, and a small one no example to spare."""

    family: Listing
    card: Card | None
    example: Problem | None

    @property
    def slips(self) -> list[tuple[str, str, str]]:
        """Each slip of the example, where it first shows: the part's letter, its answer, advice."""
        if self.example is None or self.family.style == "concept":
            return []  # a concept item's working gives the reason for every option
        found: dict[str, tuple[str, str, str]] = {}
        for index, part in enumerate(self.example.parts):
            # A letter alone says nothing while its part is still folded away.
            texts = {
                letter: f"{letter}: {text}" for letter, text in labelled_options(part.form) if text
            }
            for slip in part.slips:
                shown = texts.get(slip.shown, slip.shown)
                found.setdefault(slip.id, (part_id(1, index)[-1], shown, slip.advice))
        return list(found.values())

    @property
    def variants(self) -> list[tuple[str, str, Sequence[object]]]:
        """The options that an example can be asked for by: each name, its title and its values."""
        return [
            (name, cards.option_title(self.family.id, name), values)
            for name, values in self.family.options.items()
            if name != "course"
        ]


def lesson(
    history: History,
    family_id: str,
    seed: str,
    blueprint: Blueprint | None = None,
    printed: Iterable[Problem] = (),
    options: Options | None = None,
) -> Lesson:
    """The example is in the student's notation, and is none of their open problems, nor one that
    the `blueprint` pins, nor one that has been `printed` for them. Nothing is recorded.
    """
    family, listing = registry.load(family_id), registry.listing(family_id)
    hidden = [*_open_problems(history), *_pinned(blueprint), *printed]
    last = open_attempt(history, family_id)
    courses = (last and last[0].scope.course, blueprint and blueprint.course)
    course = next(filter(None, (*courses, syllabus.usual(history)[0].course)), None)
    setting = replace(
        blueprint or Blueprint(), course=course if course in listing.courses else None
    )
    fixed = setting.options_of(family_id, Entry(options=options or {}))
    draws = (drawing.sample(family, f"card {seed} {n}", **fixed).problem for n in range(MAX_DRAWS))
    is_bank = listing.style == "concept"
    example = next((draw for draw in draws if not _gives_away(draw, hidden, is_bank)), None)
    return Lesson(listing, checked_card(family_id), example)


def open_attempt(history: History, family_id: str) -> tuple[Round, Attempt] | None:
    """The practice problem of this family that the student has stepped away from."""
    for round in reversed(history.unfinished("practice")):
        for attempt in history.attempts(round)[-1:]:
            if attempt.task.problem.family == family_id:
                return round, attempt
    return None


def _open_problems(history: History) -> Iterator[Problem]:
    for round in history.unfinished("practice") + history.unfinished("mock"):
        if sheet := history.sheet(round):
            yield from sheet.problems
        attempts = history.attempts(round)
        yield from (one.task.problem for one in attempts if one.next_part is not None)


def _pinned(blueprint: Blueprint | None) -> Iterator[Problem]:
    for entry in blueprint.problems if blueprint else ():
        if entry.family and entry.given is not None:
            yield pinning.pin(registry.load(entry.family), entry.given).problem
        yield from (draw.problem for draw in chosen_items(entry))


def _gives_away(example: Problem, hidden: Sequence[Problem], is_bank: bool) -> bool:
    """One concept item in common does. So do the same answers, under another story."""
    if is_bank:
        asked = {part.prompt for problem in hidden for part in problem.parts}
        return any(part.prompt in asked for part in example.parts)
    keys = {part.name: part.key for part in example.parts}
    return any(
        problem.given == example.given
        or all(keys.get(p.name) == (p.computed or p).key for p in problem.parts if p.key)
        for problem in hidden
        if problem.family == example.family
    )
