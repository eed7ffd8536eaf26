"""A vector written as named values: `θ0 = 2, θ1 = 3`."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mlexam.answers import chains
from mlexam.answers.entries import entry_name
from mlexam.answers.gaps import GAP
from mlexam.answers.numerals import is_tight_comma
from mlexam.answers.quantities import Quantity
from mlexam.answers.tokens import Token, Tokens, has, spell, split, trim

Named = list[tuple[str, Quantity | None]]

_LONGEST_NAME = 8  # words
_ROW_NAME = re.compile(r"(?:c|mu|m|r)?(\d\d?)")  # "centre 1" and "row 1" come here as "1"


def assignments(tokens: Tokens, gaps: bool) -> Named:
    """Each name with its value; or nothing, unless there are several entries and all are named."""
    least = 1 if gaps and has(tokens, *chains.RELATIONS) and GAP not in spell(tokens) else 2
    last = chains.links(tokens)[-1] if _relations(tokens) < least else tokens
    if len(last) == 1 and last[0].kind == "group":
        tokens = last[0].items
    if _relations(tokens) < least:
        return []
    pieces = _pieces(trim(tokens, "."))
    places = [_first_relation(piece) for piece in pieces]
    if len(pieces) < least or not all(places):
        return []
    named = []
    for piece, place in zip(pieces, places, strict=True):
        if place > 1:
            chains.check_name(piece[:place])
        if not piece[place + 1 :] or has(piece[place + 1 :], ":"):
            return []
        name, value = spell(piece[:place]), piece[place + 1 :]
        if is_list(value):  # w = (1, 2) names w1 and w2
            entries = enumerate(split(value[0].items, ","), 1)
            named += [(f"{name}{index}", chains.entry(entry)) for index, entry in entries]
        else:
            named.append((name, chains.entry(value)))
    return named


def named_rows(tokens: Tokens) -> list[Token]:
    """The rows of `c1 = (4, 1), c2 = (4, 6)`, by their numbers. Other names may be of columns."""
    pieces = _pieces(trim(tokens, ".")) if _relations(tokens) > 1 else []
    rows = {}
    for piece in pieces:
        place = _first_relation(piece)
        name = _ROW_NAME.fullmatch(entry_name(spell(piece[:place]))) if place else None
        if name and is_list(piece[place + 1 :]):
            rows[int(name[1])] = piece[-1]
    is_whole = sorted(rows) == list(range(1, len(pieces) + 1))
    return [rows[number] for number in sorted(rows)] if is_whole and len(rows) > 1 else []


def is_list(tokens: Tokens) -> bool:
    """Whether these are brackets round entries with commas between."""
    return len(tokens) == 1 and tokens[0].is_group("(", "[") and has(tokens[0].items, ",")


def captioned(tokens: Tokens, entries: Sequence[str], gaps: bool) -> Named:
    """Values beside the sheet's own names, with no sign needed: `tails 2, 1 heads` or `y=0: 3`."""
    names = {entry_name(entry) for entry in entries}
    inner = tokens[0].items if len(tokens) == 1 and tokens[0].kind == "group" else tokens
    if not names or not any(token.kind == "word" for token in inner):
        return []
    pieces = _pieces(trim(inner, "."))
    if len(pieces) == 1:  # A 1 B 2
        starts = [i for i, t in enumerate(inner) if t.kind == "word" and t.text.lower() in names]
        pieces = [inner[a:b] for a, b in pairwise([*starts, None])] if starts[:1] == [0] else []
    pairs = [pair for piece in pieces[: len(names)] if (pair := _captioned(piece, names))]
    if len(pieces) != len(pairs) or not (gaps or {name for name, _ in pairs} == names):
        return []
    return [(name, chains.entry(value)) for name, value in pairs]


def _captioned(piece: Tokens, names: set[str]) -> tuple[str, Tokens] | None:
    cuts = [i for i, t in enumerate(piece) if i and (t.spaced or t.is_symbol(*chains.RELATIONS))]
    for cut in reversed(cuts[:_LONGEST_NAME]):
        for name, value in (piece[:cut], piece[cut:]), (piece[cut:], piece[:cut]):
            is_dashed = value[0].is_symbol("-") and any(t.spaced for t in value[1:2])  # or minus?
            if name[0].kind == "word" and entry_name(spell(name)) in names and not is_dashed:
                is_related = value[0].is_symbol(*chains.RELATIONS) and len(value) > 1
                return entry_name(spell(name)), value[is_related:]
    return None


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
