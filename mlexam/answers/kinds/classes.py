"""The names that a sheet gives its two classes, as in "genuine (y = +1) and fraud (y = −1)"."""

import re

from mlexam.answers.kinds.base import Typed
from mlexam.answers.phrases import atoms

_NUMBER = r"(?P<number>[-+−]?\d)"
_OPENERS = r"(?:into|and|or|as|is|was|has|will|be|not|whether)\b"
_NAME = rf"(?P<name>(?!{_OPENERS})[a-z]+(?: (?!{_OPENERS})[a-z]+){{0,2}})"
_TIES = (
    rf"\by = {_NUMBER} \({_NAME}\)",
    rf"(?<!\w)(?!not){_OPENERS} {_NAME} \(y = {_NUMBER}\)",
    rf"(?<!\w)(?!not){_OPENERS} {_NAME} \({_NUMBER}\) or not \(",
    rf"\by = {_NUMBER} if \w+ (?:(?:is|was|has) )?{_NAME}(?=[.,])",
)
_VERB = r"(?:(?:it|they) )?(?:(?:is|are|was|has|will|does|did) )?"
_CLAIM = rf"{_VERB}(not |no |non )?(?:be |have )?(?:an? |the )?(.+)"


def names(typed: Typed) -> dict[str, str]:
    """The option that each name stands for, where the options are two classes' numbers."""
    numbers = {" ".join(atoms(option)): option for option in typed.options}
    if len(numbers) != 2 or not all(re.fullmatch(r"-?\d", number) for number in numbers):
        return {}
    tied = {
        (re.sub(r"\A(?:an?|the) ", "", found["name"]), " ".join(atoms(found["number"])))
        for tie in _TIES
        for found in re.finditer(tie, typed.prose)
    }
    is_clear = len(dict(tied)) == len(tied) and all(number in numbers for _, number in tied)
    return {name: numbers[number] for name, number in tied} if is_clear else {}


def named(text: str, typed: Typed) -> str:
    """The option that a text names, if any. A class with no name of its own is "not" the other."""
    known = names(typed)
    claim = known and re.fullmatch(_CLAIM, " ".join(atoms(text)))
    if not claim or claim[2] not in known:
        return ""
    if not claim[1]:
        return known[claim[2]]
    return next((option for option in typed.options if option not in known.values()), "")


def listed(typed: Typed) -> str:
    """A list with each class's number in place of its name."""
    pieces = re.split(r"[,;\n]", typed.text) if names(typed) else []
    return ", ".join(named(piece, typed) or piece for piece in pieces)
