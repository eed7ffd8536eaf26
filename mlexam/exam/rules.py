"""What makes a blueprint impossible, although its values have the right types."""

from collections.abc import Iterator

from mlexam.errors import unknown
from mlexam.exam import typesetting
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.entries import Entry, Options
from mlexam.exam.entry_rules import key_faults, posing_faults, repeated_items
from mlexam.families import pinning, registry
from mlexam.families.givens_toml import IllPosed, values_in
from mlexam.records.exam import MAX_PROBLEMS
from mlexam.records.topics import COURSES
from mlexam.system.toml_files import Fault, Place


def faults(blueprint: Blueprint) -> Iterator[Fault]:
    if blueprint.course is not None and blueprint.course not in COURSES:
        yield ("course",), unknown("course", blueprint.course, COURSES)
    for topic in blueprint.topics:
        yield from _topic_faults(blueprint, topic, ("topics",))
    for topic in blueprint.formula_sheet if isinstance(blueprint.formula_sheet, tuple) else ():
        yield from _topic_faults(blueprint, topic, ("formula_sheet",))
    for family in blueprint.families:
        yield from _family_faults(blueprint, family, ("families",))
    for family, options in blueprint.options.items():
        yield from _option_faults(family, options, ("options", family))
    for key in ("topics", "families", "count"):
        if blueprint.problems and getattr(blueprint, key):
            yield (key,), f"[[problems]] already lists the problems, so {key} cannot be given too."
    if blueprint.mix and blueprint.mix.concept + blueprint.mix.figure > 1:
        yield ("mix",), "The shares in [mix] add up to more than 1."
    yield from size_faults(blueprint)
    for index, entry in enumerate(blueprint.problems):
        for place, cause in _entry_faults(blueprint, entry):
            yield ("problems", index, *place), cause
    for place, cause in repeated_items(blueprint):
        yield ("problems", *place), cause


def size_faults(blueprint: Blueprint) -> Iterator[Fault]:
    if sum(entry.count for entry in blueprint.problems) > MAX_PROBLEMS:
        yield ("problems",), f"An exam holds at most {MAX_PROBLEMS} problems."


def _entry_faults(blueprint: Blueprint, entry: Entry) -> Iterator[Fault]:
    """Only the first is asked for, so each check can rely on those before it."""
    yield from key_faults(entry)
    if entry.family is not None:
        yield from _family_faults(blueprint, entry.family, ("family",))
        yield from _option_faults(entry.family, entry.options, ("options",))
        yield from _given_faults(entry.family, entry, ())
    elif entry.topic is not None and entry.is_drawn:
        yield from _topic_faults(blueprint, entry.topic, ("topic",))
    yield from posing_faults(blueprint, entry)


def _given_faults(name: str, entry: Entry, place: Place) -> Iterator[Fault]:
    if entry.given is None or not registry.has(name):
        return
    if entry.count > 1:
        yield (*place, "count"), "Pinned givens make one problem, so leave count out."
    if entry.options:
        yield (*place, "options"), "Pinned givens settle the options, so leave them out."
    try:
        problem = pinning.pin(registry.load(name), entry.given).problem
    except IllPosed as error:
        yield (*place, "given", *error.place), error.cause
        return
    for markup in typesetting.of_problem(problem):
        if cause := typesetting.fault_in(markup):
            texts = {
                at: v for at, v in values_in(entry.given) if isinstance(v, str) and v in markup
            }
            faulty = (at for at, text in texts.items() if typesetting.fault_in(text))
            yield (*place, "given", *next(faulty, ())), cause


def _topic_faults(blueprint: Blueprint, topic: str, place: Place) -> Iterator[Fault]:
    everything = registry.listed()
    courses = {course for f in everything if f.topic == topic for course in f.courses}
    if not courses:
        yield place, unknown("topic", topic, {family.topic for family in everything})
    elif blueprint.course and blueprint.course not in courses:
        yield place, f"The {blueprint.course} course does not have the topic {topic}."


def _family_faults(blueprint: Blueprint, name: str, place: Place) -> Iterator[Fault]:
    if not registry.has(name):
        yield place, registry.unknown_family(name)
        return
    family = registry.listing(name)
    if blueprint.course and blueprint.course not in family.courses:
        yield place, f"The {blueprint.course} course does not have the family {name}."
    if blueprint.calculator is False and family.calculator:
        yield place, f"{name} needs a calculator, which this blueprint does not allow."
    if family.level not in blueprint.levels:
        yield place, f"{name} has level {family.level}, which is not among this blueprint's levels."


def _option_faults(name: str, options: Options, place: Place) -> Iterator[Fault]:
    if not registry.has(name):
        yield place, registry.unknown_family(name)
        return
    allowed = registry.listing(name).options
    for option, value in options.items():
        if option not in allowed:
            yield (*place, option), unknown(f"{name} option", option, allowed)
        elif not any(value == v and type(value) is type(v) for v in allowed[option]):
            choices = ", ".join(map(repr, allowed[option]))
            yield (*place, option), f"{name}'s {option} is one of {choices}, not {value!r}."
