"""Letters: a run such as `xexp` is the symbols x and exp, and one such as `maybe` is prose."""

import re
from itertools import pairwise

from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.tokens import END, Token, Tokens
from mlexam.answers.vocabulary import CONTAINERS, FUNCTIONS, GREEK, HEDGES, PROSE

_NAMES = sorted({*FUNCTIONS, *GREEK.values()}, key=lambda name: (-len(name), name))
_SYMBOL = re.compile("|".join([*_NAMES, "[a-zA-Z]", *GREEK]))
_CONSTANTS = ("e", "E", "pi")
_SIGNS = {"percent": "%", "over": "/", "out": "/", "times": "*", "minus": "-", "plus": "+"}
_MAX_RUN = 3


def split_words(tokens: Tokens, *, variables: bool) -> Tokens:
    """Give each function, constant and variable a token of its own, named in ASCII."""
    result: list[Token] = []
    for before, token, after in zip([END, *tokens], tokens, [*tokens[1:], END], strict=False):
        word = token.text.lower()
        if token.kind != "word" or before.is_symbol("_"):
            result.append(token)
        elif word == "of" and before.text == "out":
            continue
        elif word in _SIGNS:
            result.append(Token("symbol", _SIGNS[word], token.spaced))
        elif word not in CONTAINERS or not after.is_group("("):
            names = _symbols(token.text, after, variables)
            result += [
                Token("word", name, token.spaced and not index) for index, name in enumerate(names)
            ]
    return result if variables else _without_variables(result)


def _symbols(word: str, after: Token, variables: bool) -> list[str]:
    if word.lower() in FUNCTIONS or word.lower() == "pi":
        return [word.lower()]
    names = [GREEK.get(name, name) for name in _SYMBOL.findall(word)]
    if names[-1:] == ["sigma"] and after.is_group("("):
        names[-1] = "sigmoid"
    if variables and word[0] == "d" and len(names) == 2 and names[1] not in FUNCTIONS:
        raise Unreadable(f"{quote(word)} asks for a derivative. Work it out, and give that.")
    letters = [name for name in names if len(name) == 1]
    if (
        _SYMBOL.sub("", word)
        or word.lower() in HEDGES + PROSE
        or len(letters) > _MAX_RUN - after.is_group("(")
        or any(first == second != "x" for first, second in pairwise(letters))
        or not (variables or all(_is_arithmetic(name) for name in names))
    ):
        raise unknown_word(word)
    return names


def _is_arithmetic(name: str) -> bool:
    return name in FUNCTIONS or name in _CONSTANTS or name in ("x", "X")


def _without_variables(tokens: Tokens) -> Tokens:
    """Where there are no variables, x is the times sign."""
    for token in (*tokens[:1], *tokens[-1:]):
        if token.text in ("x", "X"):
            raise unknown_word(token.text)
    for token, sign, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        # 2x + 3 and 2x - 3 are formulas, where 2 x -3 is a product.
        is_sum = sign.is_symbol("+") or (sign.is_symbol("-") and after.spaced)
        if token.text in ("x", "X") and is_sum:
            raise unknown_word(token.text)
    return [Token("symbol", "*", t.spaced) if t.text in ("x", "X") else t for t in tokens]


def unknown_word(word: str) -> Unreadable:
    if word.lower() in HEDGES:
        return Unreadable(f"{quote(word)} leaves the answer open. Give one answer, and only that.")
    if word.lower() in ("nan", "inf", "infinity", "undefined"):
        return Unreadable(f"{quote(word)} is not a value. Look for a division by zero.")
    return Unreadable(
        f"{quote(word)} is not a number or a known function. Give the value alone, without words "
        "or code."
    )
