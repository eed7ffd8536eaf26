"""Rows and entries: what commas, semicolons, spaces and line breaks separate in an array."""

import re

from mlexam.answers.errors import Unreadable, quote
from mlexam.answers.gaps import GAP
from mlexam.answers.grammar import FRACTION, ROOTS
from mlexam.answers.numerals import is_tight_comma
from mlexam.answers.tokens import END, ROW_BREAK, Token, Tokens, has, spell, split, trim, without

Cells = list[list[Tokens]]

_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+(?:[eE][-+]?\d+|%|[*x]10\^.+)?")


def latex_cells(tokens: Tokens) -> Cells:
    """In LaTeX, and in Word's linear form, white space separates nothing."""
    rows = split(without(tokens, "\n", "\t"), ROW_BREAK, "@")
    return [split(row, "&") for row in rows if row]


def cells(tokens: Tokens, *, vector: bool) -> Cells:
    """Split bare rows into entries. A `vector` is expected to have one row or one column."""
    if has(tokens, "&", "@", ROW_BREAK):
        return latex_cells(tokens)
    tokens = _plain_separators(tokens, vector)
    lines = [line for line in map(trim, split(tokens, "\n")) if line]
    if len(lines) > 1 and all(_is_semicolon_row(line) for line in lines):
        return [split(line, ";") for line in lines]
    rows = [row for line in lines for row in split(trim(line, ";"), ";")]
    if vector and len(rows) > 1 and all(_is_decimal(row) for row in rows):
        return [[row] for row in rows]
    table = [_entries(trim(row, ",")) for row in rows]
    wrapped = len({len(row) for row in table}) > 1 or any(row[-1].is_symbol(",") for row in lines)
    if vector and wrapped and not has(tokens, ";"):
        return [[entry for row in table for entry in row]]
    return table


def _plain_separators(tokens: Tokens, vector: bool) -> Tokens:
    """A spaced bar separates, as in 1 | 2 | 3. So does the slash in the matrix 9 3 / 3 11."""
    if has(tokens, ";", "\n"):
        return tokens
    for mark in ("|",) if vector else ("|", "/"):
        places = [i for i, token in enumerate(tokens[:-1]) if token.is_symbol(mark)]
        spaced = {i for i in places if tokens[i].spaced and tokens[i + 1].spaced}
        marked = [Token("symbol", ";") if i in spaced else t for i, t in enumerate(tokens)]
        if spaced and not has(marked, "|") and all(rows := split(marked, ";")):
            widths = {len(_entries(row)) for row in rows}
            if len(widths) == 1 and (widths == {1}) == vector:
                return marked
    return tokens


def _is_semicolon_row(line: Tokens) -> bool:
    """Spreadsheets that use a decimal comma put semicolons between columns."""
    return has(line, ";") and not line[-1].is_symbol(";")


def _entries(row: Tokens) -> list[Tokens]:
    row = _commas_for_and(row)
    if has(row, "\t") and commas_are_tight(row):
        return [entry for entry in split(row, "\t") if entry]
    spaced = _split_at_spaces(without(row, "\t"))
    if not has(row, ",") or (len(spaced) > 1 and all(_is_decimal(entry) for entry in spaced)):
        return spaced
    _check_commas(row)
    return split(row, ",")


def _commas_for_and(row: Tokens) -> Tokens:
    if sum(token.text == "and" for token in row) != 1:
        return row
    index = next(index for index, token in enumerate(row) if token.text == "and")
    rest = [token._replace(spaced=True) for token in row[index + 1 : index + 2]]
    return [*trim(row[:index], ","), Token("symbol", ","), *rest, *row[index + 2 :]]


def commas_are_tight(tokens: Tokens) -> bool:
    return all(is_tight_comma(tokens, i) for i, token in enumerate(tokens) if token.is_symbol(","))


def _is_decimal(tokens: Tokens) -> bool:
    """Whether these could be one entry, with at most a decimal comma in it."""
    if has(tokens, ","):
        return bool(_DECIMAL_COMMA.fullmatch(spell(tokens).strip()))
    return len(_split_at_spaces(tokens)) == 1 and not has(tokens, "\t")


def _check_commas(row: Tokens) -> None:
    """Refuse `1,5, 2,5`, whose tight commas might be decimal and might be careless."""
    pieces: list[list[Token]] = [[]]
    for token, after in zip(row, [*row[1:], END], strict=True):
        if token.is_symbol(",") and after.spaced:
            pieces.append([])
        else:
            pieces[-1].append(token)
    doubtful = any(has(piece, ",") for piece in pieces) and all(map(_is_decimal, pieces))
    if len(pieces) > 1 and doubtful and not any("." in token.text for token in row):
        raise Unreadable(
            f"The commas in {quote(spell(row))} could mark decimals or separate entries. Use a "
            "point for decimals, and a comma and a space between entries."
        )


def _split_at_spaces(row: Tokens) -> list[Tokens]:
    """As in MATLAB, [1 -2] has two entries and [1 - 2] has one."""
    entries: list[list[Token]] = [[]]
    for token, after in zip(row, [*row[1:], END], strict=False):
        if token.spaced and _is_complete(entries[-1]) and _starts_entry(token, after):
            entries.append([])
        entries[-1].append(token)
    return list(entries)


def _is_complete(entry: Tokens) -> bool:
    if not entry or entry[-1].is_function or entry[-1].text in ("x", "X"):
        return False
    awaits_argument = [token.text for token in entry[-3:-1]] == ["log", "_"] or (
        [token.text for token in entry[-2:]] in (["log", "2"], ["log", "10"])
    )
    return not awaits_argument and (entry[-1].kind != "symbol" or entry[-1].is_symbol(*"%|", GAP))


def _starts_entry(token: Token, after: Token) -> bool:
    if token.is_symbol("+", "-"):
        return not after.spaced
    if token.kind == "symbol":
        return token.is_symbol(FRACTION, GAP, *ROOTS)
    return token.text not in ("x", "X", "{")
