"""Reading an answer of each kind. Nothing here sees the key."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from mlexam.answers import bare, chains, labels, limits, selections
from mlexam.answers.arrays import array, without_free_factor
from mlexam.answers.characters import is_blank, normalise
from mlexam.answers.errors import Blank, Unreadable, quote
from mlexam.answers.gaps import GAP, with_gaps
from mlexam.answers.grammar import formula
from mlexam.answers.lines import line_entries
from mlexam.answers.markup import strip_markup
from mlexam.answers.plain import plain
from mlexam.answers.printouts import strip_printout
from mlexam.answers.quantities import Quantity
from mlexam.answers.sampling import first_sample
from mlexam.answers.tokens import Tokens, tokenise
from mlexam.answers.tree import Node
from mlexam.answers.typeset import latex, latex_matrix

SCALAR_KINDS = ("number", "integer")
ARRAY_KINDS = ("vector", "matrix", "direction")
WORD_KINDS = ("set", "choice", "multi", "bool", "label", "labels")
KINDS = (*SCALAR_KINDS, *ARRAY_KINDS, *WORD_KINDS, "expression")


@dataclass(frozen=True, slots=True)
class Reading:
    """How an answer was read.

    text        one unambiguous line, which reads back as the same answer
    latex       the same without dollars; empty for the worded kinds
    shape       rows and columns; a vector, a direction or a list of labels has one column
    exact       no decimal or percentage was typed
    quantities  the numeric kinds' entries, row by row
    names       the worded kinds' answers, spelled as in the options
    options     what the names were chosen from
    tree        an expression
    gaps        the places of the empty entries, row by row, which `quantities` and `names` skip
    """

    kind: str
    text: str
    latex: str = ""
    shape: tuple[int, int] = (1, 1)
    exact: bool = True
    quantities: tuple[Quantity, ...] = ()
    names: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    tree: Node | None = None
    gaps: tuple[int, ...] = ()

    @property
    def numbers(self) -> tuple[Fraction, ...]:
        """The entries' values, row by row. Irrational ones are good to 50 digits."""
        return tuple(quantity.value for quantity in self.quantities)

    def filled_from(self, key: "Reading") -> "Reading":
        """The same, with the entries of a key of its shape in the gaps."""
        quantities, names = list(self.quantities), list(self.names)
        for place in self.gaps:
            quantities[place:place] = key.quantities[place : place + 1]
            names[place:place] = key.names[place : place + 1]
        return replace(self, quantities=tuple(quantities), names=tuple(names), gaps=())


def read(
    kind: str,
    text: str,
    options: Sequence[str] = (),
    entries: Sequence[str] = (),
    shape: tuple[int, int] | None = None,
) -> Reading:
    """Read all of an answer, or raise Unreadable.

    `options` are the letters, labels or set members that may be typed. `entries` are the names
    that the sheet prints for the entries of a vector or of a list of labels. Entries may be left
    empty only where the answer then has the `shape` that the sheet prints.

    >>> read("vector", "b = ½, a = 0,25", entries=["a", "b"]).text
    '[0.25, 1/2]'
    """
    if kind not in KINDS:
        raise ValueError(f"Unknown answer kind {kind!r}. Choose from: {', '.join(KINDS)}.")
    if is_blank(text):
        raise Blank("Nothing was typed.")
    limits.check(len(text), limits.MAX_CHARACTERS, "characters")
    fault = Unreadable(f"An entry is missing in {quote(text)}. Give every entry.")
    reading = None
    try:
        reading = _read(kind, text, tuple(options), entries, gaps=False)
    except Unreadable as error:
        fault = error
    reading = None if reading and reading.gaps else reading
    if shape and kind in (*ARRAY_KINDS, "labels") and not (reading and reading.shape == shape):
        reading = _with_gaps(kind, text, tuple(options), entries, shape) or reading
    if reading is None:
        raise fault
    return reading


def _with_gaps(
    kind: str, text: str, options: tuple[str, ...], entries: Sequence[str], shape: tuple[int, int]
) -> Reading | None:
    for wording in with_gaps(text):
        reading = None
        with suppress(Unreadable):
            reading = _read(kind, wording, options, entries, gaps=True)
        if reading and not (reading.quantities or reading.names):
            raise Blank("Every entry is empty.")
        if reading and reading.gaps and reading.shape == shape:
            return reading
    return None


def _read(
    kind: str, text: str, options: tuple[str, ...], entries: Sequence[str], gaps: bool
) -> Reading:
    if kind in SCALAR_KINDS:
        return _read_scalar(kind, text)
    if kind in ARRAY_KINDS:
        return _read_array(kind, text, entries, gaps)
    if kind in WORD_KINDS:
        return _read_words(kind, text, options, entries, gaps)
    return _read_expression(text)


def read_key(kind: str, text: str, options: Sequence[str] = ()) -> Reading:
    """Read a stored key or slip value. Readings are cached, because a class shares them."""
    return _read_cached(kind, text, tuple(options))


_read_cached = lru_cache(maxsize=4096)(read)


def parse(text: str) -> Node:
    r"""The tree of one formula, which may have variables.

    >>> print(latex(parse("((3) - (-1))^2 + (2) * (1/4)")))
    (3 - (-1))^2 + 2 \cdot \frac{1}{4}
    """
    limits.check(len(text), limits.MAX_CHARACTERS, "characters")
    return bare.tree(text) if bare.is_number(text) else formula(_tokens(text), variables=True)


def _tokens(text: str) -> Tokens:
    return tokenise(chains.strip_note(strip_printout(strip_markup(normalise(text)))))


def _read_scalar(kind: str, text: str) -> Reading:
    value, typed, typeset = (
        bare.number(text)
        if bare.is_number(text)
        else bare.entry(chains.scalar(_tokens(text), whole=kind == "integer"))
    )
    return Reading(kind, typed, typeset, exact=not value.decimal, quantities=(value,))


def _read_array(kind: str, text: str, entries: Sequence[str], gaps: bool) -> Reading:
    grid = bare.array(text, vector=kind != "matrix") or _grid(kind, text, entries, gaps)
    cells = [entry for row in grid for entry in row]
    quantities = tuple([entry.quantity for entry in cells if entry])
    rows = [", ".join([entry.text if entry else "?" for entry in row]) for row in grid]
    flat = kind != "matrix" and len(grid[0]) == 1
    return Reading(
        kind,
        text=f"[{', '.join(rows if flat else [f'[{row}]' for row in rows])}]",
        latex=latex_matrix([[entry.latex if entry else "?" for entry in row] for row in grid]),
        shape=(len(grid), len(grid[0])),
        exact=not any(entry.decimal for entry in quantities),
        quantities=quantities,
        gaps=tuple([place for place, entry in enumerate(cells) if not entry]),
    )


def _grid(
    kind: str, text: str, entries: Sequence[str], gaps: bool
) -> list[list[bare.Entry | None]]:
    tokens = _tokens(text)
    if entries and (line := line_entries(tokens, kind, entries)):
        tokens = _tokens(line)
    tokens = without_free_factor(tokens) if kind == "direction" else tokens
    grid = array(tokens, vector=kind != "matrix", entries=entries, gaps=gaps)
    return [[bare.entry(value) if value else None for value in row] for row in grid]


def _read_expression(text: str) -> Reading:
    limits.check(len(text), limits.MAX_EXPRESSION_CHARACTERS, "characters")
    tree = chains.expression(_tokens(text))
    exact = not first_sample(tree).decimal
    return Reading("expression", plain(tree), latex(tree), exact=exact, tree=tree)


def _read_words(
    kind: str, text: str, options: tuple[str, ...], entries: Sequence[str], gaps: bool
) -> Reading:
    letters = options or selections.LETTERS
    match kind:
        case "bool":
            names = [selections.truth(text)]
        case "choice":
            names = [selections.choice(text, letters)]
        case "multi":
            names = selections.everything(text, options) or selections.members(text, letters)
        case "label":
            names = [labels.label(text, options)]
        case "labels":
            names = labels.label_list(text, options, entries, gaps)
        case _:
            names = selections.everything(text, options) or selections.members(text, options)
    empty = tuple(place for place, name in enumerate(names) if name == GAP and GAP not in options)
    listed = ", ".join("?" if place in empty else name for place, name in enumerate(names))
    return Reading(
        kind,
        text=f"{{{listed}}}" if kind == "set" else listed or "none",
        shape=(len(names), 1) if kind == "labels" else (1, 1),
        names=tuple(name for place, name in enumerate(names) if place not in empty),
        gaps=empty,
        options=letters if kind in ("choice", "multi") else options,
    )
