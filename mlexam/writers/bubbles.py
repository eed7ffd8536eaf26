"""Which answers are given on paper by filling bubbles, and what each bubble stands for."""

from mlexam.answers import KINDS
from mlexam.records.exam import Form
from mlexam.writers.arrange import has_long_captions

NO_MEMBERS = "{}"  # without a bubble of its own, the empty set would look like a blank

_MOST_ROWS = 16
_MOST_MEMBERS = 24
_LONGEST_MEMBER = 24  # characters
# Millimetres: the room for a row beside a short caption and a long one, and what an option takes.
_ROOM, _ROOM_BESIDE_PROSE = 125, 100
_BUBBLE, _LETTER, _GAP = 4.4, 2.4, 4


def options(form: Form) -> tuple[str, ...]:
    """What a student would type for each bubble of an entry. A form that has none has boxes.

    >>> options(Form("bool")), options(Form("set", options=("A", "B"))), options(Form("set"))
    (('true', 'false'), ('A', 'B', '{}'), ())
    """
    kind = KINDS[form.kind]
    offered = kind.options(form)
    if kind.is_ticked or (kind.input == "menus" and _fit_in_rows(form, offered)):
        return offered
    is_few = 0 < len(offered) <= _MOST_MEMBERS and max(map(len, offered)) <= _LONGEST_MEMBER
    return (*offered, NO_MEMBERS) if kind.input == "members" and is_few else ()


def labels(form: Form) -> list[str]:
    """What is printed for each of the options."""
    kind = KINDS[form.kind]
    return ["none" if one == NO_MEMBERS else kind.option_text(one) for one in options(form)]


def _fit_in_rows(form: Form, offered: tuple[str, ...]) -> bool:
    width = sum(max(_BUBBLE, _LETTER * len(option)) + _GAP for option in offered)
    room = _ROOM_BESIDE_PROSE if has_long_captions(form) else _ROOM
    return form.shape[0] <= _MOST_ROWS and width <= room
