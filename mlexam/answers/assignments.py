"""A vector written as named values: `θ0 = 2, θ1 = 3`."""

from mlexam.answers import chains
from mlexam.answers.numerals import is_tight_comma
from mlexam.answers.quantities import Quantity
from mlexam.answers.tokens import Token, Tokens, has, spell, trim


def assignments(tokens: Tokens) -> list[tuple[str, Quantity]]:
    """Each name with its value; or nothing, unless there are several entries and all are named."""
    last = chains.links(tokens)[-1] if _relations(tokens) <= 1 else tokens
    if len(last) == 1 and last[0].kind == "group":
        tokens = last[0].items
    if _relations(tokens) < 2:
        return []
    pieces = _pieces(trim(tokens, "."))
    places = [_first_relation(piece) for piece in pieces]
    if len(pieces) < 2 or not all(places):
        return []
    named = []
    for piece, place in zip(pieces, places, strict=True):
        if place > 1:
            chains.check_name(piece[:place])
        if not piece[place + 1 :] or has(piece[place + 1 :], ":"):
            return []
        named.append((spell(piece[:place]), chains.scalar(piece[place + 1 :])))
    return named


def _relations(tokens: Tokens) -> int:
    return sum(token.is_symbol(*chains.RELATIONS) for token in tokens)


def _first_relation(tokens: Tokens) -> int:
    return next((i for i, token in enumerate(tokens) if token.is_symbol(*chains.RELATIONS)), 0)


def _pieces(tokens: Tokens) -> list[Tokens]:
    pieces: list[list[Token]] = [[]]
    for index, token in enumerate(tokens):
        if _separates(tokens, index):
            pieces.append([])
        elif _starts_name(tokens, index) and _relations(pieces[-1]):
            pieces.append([token])
        else:
            pieces[-1].append(token)
    return [piece for piece in pieces if piece]


def _separates(tokens: Tokens, index: int) -> bool:
    if is_tight_comma(tokens, index):
        # The comma of `a = 0,5` is decimal, and that of `1:0,2:5` is not.
        return has(tokens[index + 2 : index + 3], ":")
    if tokens[index].is_symbol("\n", "\t"):
        return not has(tokens[index - 1 : index], *chains.RELATIONS, "\n")
    return tokens[index].is_symbol(",", ";") or tokens[index].text == "and"


def _starts_name(tokens: Tokens, index: int) -> bool:
    """Whether a short name follows a number with only a space between, as in `a = 1 b = 2`."""
    token = tokens[index]
    if not (index and token.spaced and token.kind == "word" and tokens[index - 1].kind == "number"):
        return False
    length = _first_relation(tokens[index : index + 4])
    subscript = tokens[index + 1 : index + length]
    return length > 0 and not token.is_function and not any(t.spaced for t in subscript)
