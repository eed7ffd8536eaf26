"""Method cards that are known to typeset, and the formula sheets that are made of them."""

from collections.abc import Collection

from mlexam.errors import InputError, warn
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.typesetting import fault_in
from mlexam.families import cards, registry
from mlexam.families.cards import Card
from mlexam.records.formulas import FormulaGroup, Formulas, NamedFormula
from mlexam.records.topics import topic_title
from mlexam.system import toml_files


def checked_card(family_id: str) -> Card | None:
    """Raises `InputError`, with the file and the line, for markup that cannot be typeset."""
    card = cards.card_of(family_id)
    table = (family_id,) if registry.is_built_in(family_id) else ()
    for place, text in card.markup() if card else ():
        if cause := fault_in(text):
            fault = ((*table, *place), cause)
            raise InputError(toml_files.located(cards.file_of(family_id), fault))
    return card


def formulas_of(family_ids: Collection[str]) -> Formulas:
    """In the syllabus's order, whatever the order of the families, and each formula once.

    A formula that a card borrows stays with the card that has it, if that one is here too.
    """
    listed = [family for family in registry.listed() if family.id in family_ids]
    listed.sort(key=lambda family: (registry.topic_order(family.topic), family.level))
    found = [
        (family.topic, NamedFormula(*formula), formula[0] in cards.borrowed(family.id))
        for family in listed
        if (card := _card(family.id))
        for formula in card.formulas.items()
    ]
    at_home = {formula for _, formula, is_borrowed in found if not is_borrowed}
    topics: dict[NamedFormula, str] = {}
    for topic, formula, is_borrowed in found:
        if not (is_borrowed and formula in at_home):
            topics.setdefault(formula, topic)
    return tuple(
        FormulaGroup(
            topic_title(topic),
            tuple(formula for formula in topics if topics[formula] == topic),
        )
        for topic in dict.fromkeys(topics.values())
    )


def appended(blueprint: Blueprint, drawn: Collection[str]) -> Formulas:
    """The sheet that a blueprint asks for. Without titles, it does not depend on what is `drawn`,
    since a short list of formulas would name the methods as well as the titles do.
    """
    wanted = blueprint.formula_sheet
    if not wanted:
        return ()
    if wanted is not True or not blueprint.titles:
        topics = () if wanted is True else wanted
        drawn = [family.id for family in registry.listed(blueprint.course, topics)]
    formulas = formulas_of(drawn)
    if not formulas:
        warn("No formula sheet was added, as those cards have no formulas. List other topics.")
    return formulas


def _card(family_id: str) -> Card | None:
    """Checking a whole course's cards again would take longer than drawing an exam."""
    return cards.card_of(family_id) if registry.is_built_in(family_id) else checked_card(family_id)
