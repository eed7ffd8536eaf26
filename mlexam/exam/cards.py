"""Method cards that are known to typeset."""

from mlexam.errors import InputError
from mlexam.exam.typesetting import fault_in
from mlexam.families import cards, registry
from mlexam.families.cards import Card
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
