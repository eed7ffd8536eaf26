"""Chooses which families an exam has. The plan depends on the seed, and never on the student."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.authoring import Rng
from mlexam.errors import InputError
from mlexam.exam.blueprint import Blueprint, Mix
from mlexam.exam.entries import Entry
from mlexam.families import registry
from mlexam.families.listings import Listing
from mlexam.records.exam import MAX_PROBLEMS

DEFAULT_MINUTES = 50
CLOSE_ENOUGH = 0.04  # of the minutes asked for
TRIES = 100
MAX_CONCEPT_REPEATS = 2  # a built-in bank is sure to have ideas for this many problems

Families = list[Listing]


class Slot(NamedTuple):
    """An own question and chosen concept items have no family."""

    family: Listing | None
    entry: Entry = Entry()


def plan(blueprint: Blueprint, seed: str) -> list[Slot]:
    rng, mix = Rng(seed, "plan"), blueprint.mix or Mix()
    if blueprint.problems:
        slots: list[Slot] = []
        for index, entry in enumerate(blueprint.problems):
            if not entry.is_drawn:
                slots.append(Slot(None, entry))
                continue
            pool = (
                [registry.listing(entry.family)] if entry.family else _pool(blueprint, entry.topic)
            )
            chosen = [slot.family for slot in slots if slot.family]
            count = len(chosen) + entry.count
            longer = _by_count(Rng(seed, "plan", index), pool, chosen, count, mix)
            first, *rest = longer[len(chosen) :]
            below = replace(entry, section="", section_text="")
            slots += [Slot(first, entry), *(Slot(family, below) for family in rest)]
        return slots

    named = [registry.listing(name) for name in blueprint.families]
    pool = named + (_pool(blueprint, *blueprint.topics) if blueprint.topics or not named else [])
    if blueprint.count:
        chosen = _by_count(rng, pool, named[: blueprint.count], blueprint.count, mix)
    elif minutes := minutes_wanted(blueprint):
        chosen = _by_minutes(rng, pool, named, minutes, mix)
    else:
        chosen = named
    if not named:
        chosen.sort(
            key=lambda family: (registry.topic_order(family.topic), family.topic, family.level)
        )
    return [Slot(family) for family in chosen]


def candidates(blueprint: Blueprint) -> Families:
    """Every family that one of its exams may have, whatever the seed."""
    drawn = [entry for entry in blueprint.problems if entry.is_drawn]
    names = [entry.family for entry in drawn] if blueprint.problems else blueprint.families
    found = [registry.listing(name) for name in names if name]
    found += [family for e in drawn if not e.family for family in _pool(blueprint, e.topic)]
    if not blueprint.problems and (blueprint.topics or not found):
        found += _pool(blueprint, *blueprint.topics)
    return list({family.id: family for family in found}.values())


def minutes_wanted(blueprint: Blueprint) -> int | None:
    """The time to fill, or None where the blueprint sets the number of problems."""
    if blueprint.problems or blueprint.count:
        return None
    return blueprint.minutes or (
        DEFAULT_MINUTES if blueprint.topics or not blueprint.families else None
    )


def _pool(blueprint: Blueprint, *topics: str | None) -> Families:
    pool = [
        family
        for family in registry.pool(blueprint.course, tuple(filter(None, topics)))
        if family.level in blueprint.levels
        and not (family.calculator and blueprint.calculator is False)
    ]
    if not pool:
        raise InputError("No family fits this course, these topics, levels and calculator rule.")
    return pool


def _by_count(rng: Rng, pool: Families, start: Families, count: int, mix: Mix) -> Families:
    chosen = list(start)
    while len(chosen) < count:
        chosen.append(_next(rng, _repeatable(pool, chosen) or pool, chosen, mix))
    return chosen


def _by_minutes(rng: Rng, pool: Families, start: Families, minutes: int, mix: Mix) -> Families:
    """The first random filling that comes close enough to the time, or else the closest."""
    tried = []
    for _ in range(TRIES):
        chosen = list(start)
        while len(chosen) < MAX_PROBLEMS:
            left = minutes - _minutes(chosen)
            fitting = [
                f for f in _repeatable(pool, chosen) if f.minutes <= left + minutes * CLOSE_ENOUGH
            ]
            if not fitting:
                break
            chosen.append(_next(rng, fitting, chosen, mix))
        tried.append(chosen or [min(pool, key=lambda family: family.minutes)])
        if abs(_minutes(chosen) - minutes) <= minutes * CLOSE_ENOUGH:
            break
    return min(tried, key=lambda chosen: abs(_minutes(chosen) - minutes))


def _repeatable(pool: Families, chosen: Families) -> Families:
    uses = Counter(family.id for family in chosen)
    return [
        f
        for f in pool
        if f.style != "concept"
        or uses[f.id] < (MAX_CONCEPT_REPEATS if registry.is_built_in(f.id) else 1)
    ]


def _next(rng: Rng, pool: Families, chosen: Families, mix: Mix) -> Listing:
    """A family not yet used, in the style that is furthest behind, from the least used topic."""
    uses = Counter(family.id for family in chosen)
    topics = Counter(family.topic for family in chosen)
    shares = {"concept": mix.concept, "figure": mix.figure}
    shares["calculation"] = 1 - mix.concept - mix.figure
    soon = _minutes(chosen) + _minutes(pool) / len(pool)
    ahead = {
        style: _minutes([f for f in chosen if f.style == style]) - share * soon
        for style, share in shares.items()
    }
    # In floating point, 1 - 0.7 - 0.3 is not quite 0.
    unwanted = {style for style, share in shares.items() if share < 1e-9}
    return min(
        rng.shuffled(pool),
        key=lambda f: (f.style in unwanted, uses[f.id], ahead[f.style], topics[f.topic]),
    )


def _minutes(families: Sequence[Listing]) -> int:
    return sum(family.minutes for family in families)
