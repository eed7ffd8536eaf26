"""A single choice as a view of the step that was posed: a chosen option stands for its value."""

import re
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from mlexam import answers
from mlexam.answers import KINDS, Reading
from mlexam.records.exam import Form, Part, Problem

_DONT_KNOW = r"(?i)(?:{}\W+)?(?:(?:i )?(?:don\W?t|do not) know|dunno|idk|no idea)\W*"
_LETTER = re.compile(r"\(?[a-z][.)]?", re.IGNORECASE)
_LETTER_BESIDE = re.compile(r"\A\(?([a-zA-Z])[:.)]|\A([A-Z])[ =]|[ (]([A-Z])\)?\Z")


def as_posed(problem: Problem) -> Problem:
    """Its parts with the forms, keys and slips that their family gave them."""
    return replace(problem, parts=tuple(map(_as_posed, problem.parts)))


def _as_posed(part: Part) -> Part:
    if not part.computed:
        return replace(part, form=part.form.without_dont_know()) if part.form.dont_know else part
    key, values = part.computed.key, _values(part)
    true = _read(part, key)
    right = [one for one in values if answers.compare(_read(part, values[one]), true).accepted]
    if right and part.key not in right:  # a person has made another letter the key
        key = values[part.key]
    also = tuple(values[letter] for letter in part.also)  # only a corrected key has any
    slips = tuple(replace(slip, value=values[slip.value]) for slip in part.slips)
    return replace(part, form=part.computed.form, key=key, also=also, slips=slips)


def meaning(part: Part, answer: Reading) -> Reading:
    """The value of a chosen option, to the figures that were printed. Any other answer as it is."""
    return _read(part, _values(part)[answer.names[0]]) if part.computed else answer


def check_values(part: Part) -> None:
    """Raise `Unreadable` unless each option of a multiple-choice part has a value that reads."""
    if not part.computed:
        return
    letters = part.form.without_dont_know().options
    used = {part.key, *part.also, *(slip.value for slip in part.slips)}
    if len(part.computed.values) != len(letters) or not used <= {*letters}:
        raise answers.Unreadable("Its options and their values do not pair up.")
    for text in (part.computed.key, *part.computed.values):
        _read(part, text)


def is_single_choice(part: Part) -> bool:
    """This holds of a part on the sheet, and of the same part as posed."""
    return bool(part.computed) or KINDS[part.form.kind].input == "radio"


def read_choice(part: Part, text: str, read: Callable[[Form], Reading]) -> Reading:
    """What `read` gives, except that an option's value is its letter, and "Don't know" is blank."""
    form, text = part.form, text.strip()
    if form.dont_know and re.fullmatch(_DONT_KNOW.format(re.escape(form.dont_know)), text):
        raise answers.Blank("Don't know.")
    is_letter = _LETTER.fullmatch(text) and text.strip("().").upper() in form.options
    letter = _by_value(part, text, read) if part.computed and not is_letter else None
    found = answers.read_key(form.kind, letter, form.options) if letter else read(form)
    if form.dont_know and found.names == (form.dont_know,):
        raise answers.Blank("Don't know.")
    return found


def _by_value(part: Part, text: str, read: Callable[[Form], Reading]) -> str | None:
    assert part.computed
    form, typed = part.computed.form, None
    with suppress(answers.Unreadable):
        typed = read(form)
    if typed is None:
        return None
    values = _values(part).items()
    letters = [one for one, text in values if answers.compare(typed, _read(part, text)).accepted]
    beside = {"".join(found).upper() for found in _LETTER_BESIDE.findall(text)}
    beside &= set(part.form.options) - set(form.entries) if not form.options else set()
    if len(letters) == 1 and beside - set(letters):
        raise answers.Unreadable("The letter and the value are of different options. Give one.")
    if len(letters) == 1:
        return letters[0]
    if typed.numbers:  # so that 2 is not taken for the second option
        raise answers.Unreadable(f"No one option is {typed.text}. Give the letter of your choice.")
    return None


def _values(part: Part) -> dict[str, str]:
    assert part.computed
    return dict(zip(part.form.options, part.computed.values, strict=False))


def _read(part: Part, value: str) -> Reading:
    assert part.computed
    return answers.read_key(part.computed.form.kind, value, part.computed.form.options)
