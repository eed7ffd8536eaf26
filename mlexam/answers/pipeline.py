"""Reading an answer, which never sees the key's values, and comparing it with the key."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from typing import Any, Literal

from mlexam.answers import bare, limits
from mlexam.answers.characters import in_latin_letters, is_blank, normalise
from mlexam.answers.errors import Blank, Unreadable, quote
from mlexam.answers.gaps import GAP, with_gaps
from mlexam.answers.grammar import formula
from mlexam.answers.kinds import KINDS, rewordings
from mlexam.answers.kinds.base import Comparison, Kind, Reading, Typed
from mlexam.answers.markup import strip_markup
from mlexam.answers.tokens import tokenise
from mlexam.answers.tree import Node

# Gives a part's choices, its problem's prose and perhaps its prompt, which few answers need.
Printed = Callable[[], tuple[Sequence[str], str] | tuple[Sequence[str], str, str]]

_ACCEPTED = Comparison(True, Fraction(1))


def read(
    kind: str,
    text: str,
    options: Sequence[str] = (),
    entries: Sequence[str] = (),
    shape: tuple[int, int] | None = None,
    printed: Printed | None = None,
) -> Reading:
    """Read all of an answer, in the light of what its sheet prints, or raise Unreadable.

    `options` are the letters, labels or set members that may be typed. `entries` name the entries
    of a vector or of a list of labels, which may be left empty if the answer then has this `shape`.

    >>> read("vector", "b = ½, a = 0,25", entries=["a", "b"]).text
    '[0.25, 1/2]'
    """
    if kind not in KINDS:
        raise ValueError(f"Unknown answer kind {kind!r}. Choose from: {', '.join(KINDS)}.")
    if is_blank(text):
        raise Blank("Nothing was typed.")
    limits.check(len(text), max(limits.MAX_CHARACTERS, KINDS[kind].longest), "characters")
    typed = Typed(text, tuple(options), tuple(entries), shape=shape)
    found = _on_its_sheet(KINDS[kind], typed, printed)
    fits = isinstance(found, Reading) and found.shape == shape
    may_have_gaps = shape and KINDS[kind].has_entries and not fits
    for marked in with_gaps(text, KINDS[kind].input == "grid") if may_have_gaps else ():
        if GAP not in marked and not entries:
            continue  # only the sheet's names could show that an entry was left out
        partial = _on_its_sheet(KINDS[kind], typed._replace(text=marked, gaps=True), printed)
        if isinstance(partial, Unreadable) or not partial.gaps:
            continue
        is_empty = not (partial.quantities or partial.names)
        if is_empty and (partial.shape == shape or not any(map(str.isalnum, text))):
            raise Blank("Every entry is empty.")
        if partial.shape == shape:
            return partial
    if isinstance(found, Unreadable):
        raise found
    return found


def _on_its_sheet(
    kind: Kind[Any, Any], typed: Typed, printed: Printed | None
) -> Reading | Unreadable:
    """As it stands, or else reworded, or else without its remarks, or else why it does not read."""
    try:
        return (_as_picked if kind.is_picked else _as_it_stands)(kind, typed)
    except Unreadable as fault:
        if not printed or len(typed.text) > limits.MAX_EXPRESSION_CHARACTERS:
            return fault
        typed = rewordings.with_sheet(typed, *printed())
        if typed.gaps:  # what was dropped as a remark might be an entry
            return _reworded(kind, typed) or fault
        from mlexam.answers import asides  # slow to load, and most answers have none

        search = asides.Search(kind, typed, lambda text: _reworded(kind, typed._replace(text=text)))
        try:
            return search.read(typed.text) or search.queried() or search.find(typed.text) or fault
        except Unreadable as objection:
            return objection


def _reworded(kind: Kind[Any, Any], typed: Typed) -> Reading | None:
    """The first wording that reads."""
    tried = set()
    for spelling in dict.fromkeys([typed.text, in_latin_letters(typed.text)]):
        for text in chain([spelling], kind.rewordings(typed._replace(text=spelling))):
            if text not in tried and not is_blank(text):
                tried.add(text)
                with suppress(Unreadable):
                    return _as_it_stands(kind, typed._replace(text=text))
    return None


def _as_it_stands(kind: Kind[Any, Any], typed: Typed) -> Reading:
    """Normalise, tokenise, parse and interpret."""
    limits.check(len(typed.text), kind.longest, "characters")
    value = kind.verbatim(typed)
    if value is None:
        text = strip_markup(normalise(typed.text))
        value = kind.parse(kind.tokenise(text), typed)
    reading = kind.interpret(value, typed)
    if reading.gaps and not typed.gaps:
        raise Unreadable(f"An entry is missing in {quote(typed.text)}. Give every entry.")
    return reading


_as_picked = lru_cache(maxsize=1024)(_as_it_stands)  # a class picks the same few options


def read_key(kind: str, text: str, options: Sequence[str] = ()) -> Reading:
    """Read a stored key or slip value. Readings are cached, because a class shares them."""
    return _read_cached(kind, text, tuple(options))


_read_cached = lru_cache(maxsize=4096)(read)


def parse(text: str) -> Node:
    r"""The tree of one formula, which may have variables.

    >>> from mlexam.answers import latex
    >>> print(latex(parse("((3) - (-1))^2 + (2) * (1/4)")))
    (3 - (-1))^2 + 2 \cdot \frac{1}{4}
    """
    limits.check(len(text), limits.MAX_CHARACTERS, "characters")
    if bare.is_number(text):
        return bare.tree(text)
    return formula(tokenise(strip_markup(normalise(text))), variables=True)


def compare(answer: Reading, key: Reading, *, approximate: bool = False) -> Comparison:
    """Apply the rule to two readings of one kind.

    `approximate` is for a key worked out from a student's rounded values: then any form passes
    within 1%, except in an `integer` part.
    """
    kind = KINDS[key.kind]
    if answer.kind != key.kind:
        return Comparison(False, Fraction(0))
    if answer.shape != key.shape:
        return Comparison(False, Fraction(0), lambda: kind.message(answer, key, []))
    right = kind.right(answer, key, approximate)
    if all(right) and not answer.gaps:
        return _ACCEPTED
    return Comparison(
        False, kind.share(answer, key, right), lambda: kind.message(answer, key, right)
    )


@dataclass(frozen=True, slots=True)
class Check:
    """A verdict, how the answer was read (if it was), and any help for the student."""

    verdict: Literal["correct", "wrong", "unreadable", "blank"]
    read_as: str
    message: str


def check_answer(kind: str, key: str, typed: str, options: Sequence[str] | None = None) -> Check:
    """Mark what a student typed. An unknown kind or an unreadable key raises ValueError.

    >>> check_answer("number", "1/3", "p ≈ 33,3 %")
    Check(verdict='correct', read_as='33.3%', message='')
    >>> check_answer("number", "1/3", "0.3").message
    'Give more digits: at least two significant figures.'
    """
    try:
        expected = read_key(kind, key, options or ())
    except Unreadable as error:
        raise ValueError(f"The {kind} key {quote(key)} cannot be read. {error}") from None
    try:
        answer = read(kind, typed, options or (), (), expected.shape, lambda: ((), ""))
    except Blank:
        return Check("blank", "", "")
    except Unreadable as error:
        return Check("unreadable", "", str(error))
    comparison = compare(answer, expected)
    return Check("correct" if comparison.accepted else "wrong", answer.text, comparison.message)
