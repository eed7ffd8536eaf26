"""Draws an exam from a blueprint."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from msgspec.structs import replace

from mlexam.authoring import Rng, maybe
from mlexam.errors import InputError, warn
from mlexam.exam.blueprint import Blueprint, CreditPolicy, Place, course_blueprint
from mlexam.exam.cards import appended
from mlexam.exam.content import exact
from mlexam.exam.entries import Entry, Options
from mlexam.exam.own import coarse_keys, own_problem
from mlexam.exam.planning import minutes_wanted, plan
from mlexam.exam.posing import chosen_items, forms_with, problem_in
from mlexam.families import drawing, items, pinning, registry
from mlexam.families.drawing import Draw
from mlexam.families.givens_toml import IllPosed
from mlexam.records import key_file
from mlexam.records.exam import RULES, Credit, Exam, Problem, Rules
from mlexam.version import __version__

TIME_TOLERANCE = 0.1
MAX_RESTARTS = 3  # for any one problem


def draw_exam(blueprint: Blueprint, seed: str) -> Exam:
    return draw_sheet(blueprint, lay_out(blueprint, seed), seed)


def lay_out(blueprint: Blueprint, seed: str) -> tuple[Place, ...]:
    """Choose the families, the options that are left open, and any items that all are to share."""
    course = course_blueprint(blueprint.course) if blueprint.course else Blueprint()
    slots = plan(replace(blueprint, mix=blueprint.mix or course.mix), seed)
    names = _names(slot.family.id if slot.family else "" for slot in slots)
    places: list[Place] = []
    for (_, entry), (family, occurrence) in zip(slots, names, strict=True):
        options = {}
        if entry.given is not None:
            _warn_of_rounding(family, entry.given, len(places) + 1)
        elif entry.is_own:
            _warn_of_coarse_keys(own_problem(entry, blueprint.images), len(places) + 1)
        elif family:
            options = _options(blueprint, family, entry, Rng(seed, "options", family, occurrence))
        places.append(Place(family, options, entry.points, entry.given, entry))
    _refuse_spent_banks(blueprint, places)
    if blueprint.concepts.same:
        for i, draws in enumerate(_draws(blueprint, places, seed, "same")):
            if places[i].is_random and registry.listing(places[i].family).style == "concept":
                given = {k: v for k, v in draws[0].problem.given.items() if v is not None}
                places[i] = replace(places[i], options={}, given=given)
    return tuple(places)


def draw_sheet(
    blueprint: Blueprint, layout: Sequence[Place], *stream: str | int, rules: Rules = RULES
) -> Exam:
    names = _names(place.family for place in layout)
    drawn = zip(layout, names, _draws(blueprint, layout, *stream), strict=True)
    problems = []
    for number, (place, name, draws) in enumerate(drawn, 1):
        try:
            problems.append(
                problem_in(blueprint, place, draws, Rng(*stream, "choices", *name), rules)
            )
        except IllPosed as error:  # of a family that the blueprint left to be chosen
            raise InputError(f"Problem {number}: {error.cause}") from None
        if rules > 1 and place.points and any(2 * p.points % 1 for p in problems[-1].parts):
            warn(f"Problem {number}: {place.points:g} points cannot be shared out in halves.")
    families = [registry.load(place.family) for place in layout if place.family]
    return assemble(blueprint, problems, any(family.calculator for family in families), rules)


def _options(blueprint: Blueprint, family_id: str, entry: Entry, rng: Rng) -> Options:
    family, fixed = registry.load(family_id), blueprint.options_of(family_id, entry)
    if entry.parts:
        return rng.choice(forms_with(family, fixed, entry))
    return drawing.choose_options(family, rng, fixed)


def _draws(blueprint: Blueprint, layout: Sequence[Place], *stream: str | int) -> list[list[Draw]]:
    """Each problem has its own random stream, so adding one changes only what it rules out."""
    names = list(_names(place.family for place in layout))
    sheet = {place.family for place in layout}
    settled = {
        i: chosen_items(place.entry)
        if place.given is None
        else [pinning.pin(registry.load(place.family), place.given)]
        for i, place in enumerate(layout)
        if not place.is_random
    }
    order, starved = [i for i in range(len(layout)) if i not in settled], Counter[int]()
    draws = dict(settled)
    while len(draws) < len(layout):
        i = order[len(draws) - len(settled)]
        rng = Rng(*stream, "draw", *names[i], starved[i])
        family = items.without(registry.load(layout[i].family), blueprint.used_items)
        try:
            others = [*chain.from_iterable(draws.values())]
            draws[i] = [drawing.draw(family, rng, layout[i].options, others, sheet)]
        except drawing.Exhausted:
            # The problems before it took every idea that it could use, so let it choose first.
            starved[i] += 1
            if starved[i] > MAX_RESTARTS:
                raise
            order, draws = [i, *(other for other in order if other != i)], dict(settled)
    return [draws[i] for i in range(len(layout))]


def _refuse_spent_banks(blueprint: Blueprint, layout: Sequence[Place]) -> None:
    """What is left must give the usual parts, or the exam would silently be shorter."""
    for place in (place for place in layout if place.is_random and blueprint.used_items):
        family = registry.load(place.family)
        if not items.suffice(family, place.options, blueprint.used_items):
            raise InputError(
                f"{family.id} has too few items that are not in the earlier exams. Unless it has "
                "[concepts] same = true, a class uses most of a bank. Name fewer under not_in."
            )


def _warn_of_coarse_keys(problem: Problem, number: int) -> None:
    for key in coarse_keys(problem):
        warn(
            f"Problem {number}: if the answer {key} is rounded, the true value may be marked "
            'wrong. Give it in quotes, as a fraction or to four figures, such as "1/7" or "0.1400".'
        )


def _warn_of_rounding(family_id: str, table: dict[str, Any], number: int) -> None:
    """A random draw would be thrown away for this."""
    family = registry.load(family_id)
    draw = pinning.pin(family, table)
    if not maybe(lambda: drawing.survives_rounding(family, draw.given, draw.question)):
        warn(
            f"Problem {number}: with these givens, working to four figures drifts from the key. "
            "It is marked by following the student's own figures, which needs the family."
        )


def _names(families: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Each family with its occurrence, which names a problem's random streams."""
    seen: Counter[str] = Counter()
    for family in families:
        seen[family] += 1
        yield family, seen[family]


def assemble(
    blueprint: Blueprint, problems: Sequence[Problem], needs_calculator: bool, rules: Rules = RULES
) -> Exam:
    """The exam that holds these problems, with its code."""
    exam = Exam(
        format=key_file.FORMAT if rules > 1 else 1,
        release=__version__,
        code="0000-0000",
        title=blueprint.title,
        instructions=blueprint.instructions,
        minutes=_minutes(blueprint, sum(problem.minutes for problem in problems)),
        calculator=needs_calculator or blueprint.calculator is True,
        paper=blueprint.paper,
        credit=_credit(blueprint.credit, rules),
        problems=tuple(problems),
        titles=blueprint.titles,
        formulas=appended(blueprint, {problem.family for problem in problems}),
    )
    return key_file.with_code(exam)


def _credit(policy: CreditPolicy, rules: Rules) -> Credit:
    method = policy.partial if policy.method is None else policy.method
    credit = Credit(exact(policy.carried), policy.partial, method and rules > 1, rules)
    # A stored zero would change the exam's code.
    return replace(credit, penalty=exact(policy.penalty)) if policy.penalty else credit


def _minutes(blueprint: Blueprint, needed: int) -> int:
    wanted = minutes_wanted(blueprint)
    if wanted and abs(needed - wanted) > wanted * TIME_TOLERANCE:
        message = (
            f"These problems take {needed} minutes, which is as near to {wanted} as they come."
        )
        warn(message)
        return needed
    return wanted or blueprint.minutes or needed
