"""A choice named by its point alone: "Cat" for "Cat, wherever it lies", and 0 for "Zero"."""

import re
from fractions import Fraction

from mlexam.answers import bare
from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.kinds.base import Typed, series
from mlexam.answers.phrases import atoms
from mlexam.answers.spoken import in_figures

# These bring in a reason or say "always". After any other comma, the rest is half of the claim.
_ASIDE = (
    r", (?:as|because|since|for (?:any|every|all)|wh(?:at|en|er|ich)e?ever|however|regardless)\b.*"
)


def letter(text: str, typed: Typed) -> str:
    """Of the one choice that a text names, if any. Unreadable if another has the same words."""
    if not typed.choices or (said := _spelling(text)) == "":
        return ""
    choices = dict(zip(typed.options, typed.choices, strict=False))
    whole = [one for one, choice in choices.items() if _spelling(choice) == said]
    if len(whole) == 1:
        return whole[0]
    points = {one: re.sub(_ASIDE, "", choice) for one, choice in choices.items()}
    fitting = [one for one, point in points.items() if _spelling(point) == said]
    if not fitting:
        return ""
    words = f" {' '.join(atoms(points[fitting[0]]))} "
    alike = [
        one
        for one, choice in choices.items()
        if one in fitting
        or (words in f" {' '.join(atoms(choice))} " and not _is_number(points[one]))
    ]
    if len(alike) > 1:
        raise Unreadable(
            f"{quote(text)} could be {series(alike, 'or')}. Give the letter of your choice."
        )
    return fitting[0]


def _is_number(text: str) -> bool:
    return isinstance(_spelling(text), Fraction)


def _spelling(text: str) -> Fraction | str:
    """A number's value, and any other text as it stands, but for its case and spacing."""
    figures = in_figures(text.strip())
    is_place = re.fullmatch(r"\d+(?:st|nd|rd|th)", text.strip(), re.IGNORECASE)
    if bare.is_number(figures) and not is_place:
        return bare.number(figures).quantity.value
    return " ".join(text.casefold().split())
