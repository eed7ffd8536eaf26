"""A change that is given in words, as in "falls by 9". Its sign depends on what was asked."""

import re

from mlexam.answers.kinds.base import Typed

_FALL = r"(?:fall|fell|drop(?:ped)?|decreased?|reduction|(?:(?:go|goes|went) )?down)s?"
_RISE = r"(?:rise|rose|grow|increased?|(?:(?:go|goes|went) )?up)s?"
_SIZE = r"(?P<size>(?:\d*\.)?\d+(?:[/,]\d+)?(?: (?!times|fold|p[er]*c)[a-z]{3,})?)"
_WAY = rf"(?:(?P<fall>{_FALL})|{_RISE})"
_ASKED = (
    rf"\bhow much (?:does|do|would|will|did) (?P<subject>.+?) (?:(?P<change>change)|{_WAY})\b",
    rf"\bthe (?:(?P<change>change)|{_WAY}) in\b",
)
_SAID = (rf"(?:an? )?{_WAY}(?: by| of)? {_SIZE}", rf"(?:an? )?{_SIZE} {_WAY}")


def signed(typed: Typed) -> str:
    """The number that the question asks for, or an empty text if that is not sure."""
    question, text = typed.question.lower(), typed.text.lower()
    asked = next(filter(None, (re.search(pattern, question) for pattern in _ASKED)), None)
    if not asked:
        return ""
    text = text.removeprefix(f"{asked.groupdict().get('subject') or 'it'} ")
    said = next(filter(None, (re.fullmatch(pattern, text) for pattern in _SAID)), None)
    if not said:
        return ""
    if bool(said["fall"]) == bool(asked["fall"]):
        return said["size"]
    # Unless the question says how to give a fall, it may want only the size of the change.
    is_signed = not asked["change"] or re.search(r"\b(?:negative|sign|signed)\b", question)
    return f"-{said['size']}" if is_signed else ""
