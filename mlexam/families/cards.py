"""Method cards: what is written once about a family, for a student who has never met it.

The built-in cards are in each topic's `cards.toml`, so reading them imports no family. The card of
anyone else's `spread.py` or `spread.toml` is `spread.card.toml`, beside it.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, field
from msgspec.structs import replace

from mlexam.families import registry
from mlexam.system import toml_files
from mlexam.system.toml_files import Fault, Place, Section

FORMAT = 1
SUFFIX = ".card.toml"

Words = Annotated[str, Meta(pattern=r"\S", max_length=2000)]
Lines = Annotated[tuple[Words, ...], Meta(max_length=20)]


class Card(Section, frozen=True, kw_only=True):
    """All of it is markup but the names of the `formulas`. A bank's card has `key_ideas`."""

    format: Annotated[int, Meta(ge=1)] = FORMAT
    idea: Words
    key_ideas: Lines = ()
    formulas: Annotated[dict[str, Words], Meta(max_length=20)] = field(default_factory=dict)
    conventions: Lines = ()

    def markup(self) -> Iterator[tuple[Place, str]]:
        yield ("idea",), self.idea
        for key in ("key_ideas", "conventions"):
            yield from (((key, index), text) for index, text in enumerate(getattr(self, key)))
        yield from ((("formulas", name), text) for name, text in self.formulas.items())


class _BuiltIn(Card, frozen=True, kw_only=True):
    """It `uses` other cards' formulas by name, so that each is written once.

    `options` has a title for each option whose name would mean nothing to a student.
    """

    uses: tuple[str, ...] = ()
    options: dict[str, str] = field(default_factory=dict)


def card_of(family_id: str) -> Card | None:
    if registry.is_built_in(family_id):
        return built_in().get(family_id)
    path = file_of(family_id)
    if not path.is_file():
        return None
    return toml_files.load(path, Card, format=FORMAT, faults=_faults, verbatim=("formulas",))


def borrowed(family_id: str) -> tuple[str, ...]:
    """The names of the formulas that its card has from another."""
    card = built_in().get(family_id) if registry.is_built_in(family_id) else None
    return card.uses if card else ()


def option_title(family_id: str, option: str) -> str:
    card = built_in().get(family_id) if registry.is_built_in(family_id) else None
    return (card.options if card else {}).get(option, option.replace("_", " ").capitalize())


def file_of(family_id: str) -> Path:
    """Where its card is, or would be."""
    if registry.is_built_in(family_id):
        return registry.FOLDER / registry.listing(family_id).topic / "cards.toml"
    source = registry.source_of(family_id)
    return source.with_name(source.stem + SUFFIX)


@cache
def built_in() -> dict[str, _BuiltIn]:
    """By family. The tests have checked them."""
    cards: dict[str, _BuiltIn] = {}
    for path in sorted(registry.FOLDER.glob("*/cards.toml")):
        cards |= msgspec.convert(tomllib.loads(path.read_text("utf-8")), dict[str, _BuiltIn])
    named = {name: text for card in cards.values() for name, text in card.formulas.items()}
    return {
        family: replace(card, formulas=card.formulas | {name: named[name] for name in card.uses})
        for family, card in cards.items()
    }


def _faults(card: Card) -> Iterator[Fault]:
    for name in card.formulas:
        if not 0 < len(name.strip()) <= 100:
            yield ("formulas", name), "A formula's name has from 1 to 100 characters."
