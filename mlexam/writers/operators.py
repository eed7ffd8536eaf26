"""The space around a formula's operators, and the places where a long formula may break.

math-core writes a space only where it differs from a browser's default. Writing every one out
lets the PDF, the HTML and plain text agree without each knowing the defaults.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from xml.etree.ElementTree import Element

THIN, MEDIUM, THICK = 0.1667, 0.2222, 0.2778  # TeX's spaces, in em
SHORT = 24  # characters; no line breaks in an inline formula or a bracket as short as this

APPLY = "\u2061"  # stands between a function's name and its argument
INVISIBLE = frozenset(APPLY + "\u2062\u2063")
OPENING = frozenset("([{⌈⌊⟨")
CLOSING = frozenset(")]}⌉⌋⟩")
BARS = frozenset("|‖")
FENCES = OPENING | CLOSING | BARS
LARGE = frozenset("∑∏∫∬∮⋃⋂⋀⋁")
SIGNS = frozenset("+−±∓")
_BINARY = SIGNS | frozenset("÷∪∩∧∨⊕⊖⊗⊙∖")
_TIGHT = FENCES | INVISIBLE | frozenset("′″‴¬∀∃")

SCRIPTS = frozenset({"msub", "msup", "msubsup", "munder", "mover", "munderover"})
_ROWS = frozenset({"math", "mrow", "msqrt", "mtd", "menclose", "mphantom", "mpadded"})

Term = list[Element]


def set_spacing(math: Element) -> None:
    """Give each operator that stands in a row an `lspace` and an `rspace`."""
    for row in math.iter():
        if row.tag not in _ROWS:
            continue
        for index, element in enumerate(row):
            if (mo := _core(element)).tag == "mo":
                left, right = _default_spaces(mo.text or "", row[max(index - 2, 0) : index])
                mo.attrib = {"lspace": f"{left}em", "rspace": f"{right}em"} | mo.attrib


def spaces(element: Element) -> tuple[float, float]:
    """The space before and after an element of a row, in em."""
    mo = _core(element)
    if mo.tag != "mo":
        return 0, 0
    return em(mo.get("lspace", "0")), em(mo.get("rspace", "0"))


def operator(element: Element) -> str:
    """The operator that an element is, under any scripts, or "" if it is an operand."""
    mo = _core(element)
    return (mo.text or "") if mo.tag == "mo" else ""


def em(length: str) -> float:
    return float(length.removesuffix("em"))


def steps(math: Element) -> list[list[Term]]:
    """Cut a formula into steps at its relations and wide spaces, and each step into terms.

    A line is best broken between steps, and failing that between terms.
    """
    found: list[list[Term]] = [[[]]]
    depth = 0
    has_relation = after_gap = after_comma = False
    for element in _ungrouped(math):
        term, symbol = found[-1][-1], operator(element)
        before, after = spaces(element)
        is_relation = before >= THICK and depth <= 0
        if term and (after_gap or (is_relation and has_relation)):
            found.append([[]])
        elif term and (after_comma or before >= MEDIUM) and (depth <= 0 or not is_short(term)):
            found[-1].append([])
        found[-1][-1].append(element)
        depth += (symbol in OPENING) - (symbol in CLOSING)
        after_gap = _is_gap(element)
        after_comma = symbol == "," and after > 0
        # The first relation stays in the step of its left-hand side.
        has_relation = (has_relation or is_relation) and not after_gap
    return found


def inline_terms(math: Element) -> list[Term]:
    """The pieces of an inline formula, between which a line of text may break."""
    if is_short(math):
        return [list(math)]
    return [term for step in steps(math) for term in step]


def is_short(elements: Iterable[Element]) -> bool:
    return sum(len(text) for element in elements for text in element.itertext()) <= SHORT


def stretches(element: Element) -> bool:
    """Whether an element is a bracket that grows to the height of its row."""
    is_fence = element.tag == "mo" and element.text in FENCES | INVISIBLE - {APPLY}
    return is_fence and element.get("stretchy") != "false" and not element.get("minsize")


def _ungrouped(row: Element) -> Iterator[Element]:
    """A row's elements, without the grouping that math-core puts around a function's argument."""
    for element in row:
        is_group = element.tag == "mrow" and not element.attrib and element.find("mo") is not None
        if is_group and not any(map(stretches, element)):
            yield from _ungrouped(element)
        else:
            yield element


def _is_gap(element: Element) -> bool:
    return element.tag == "mspace" and em(element.get("width", "0")) >= 1


def _core(element: Element) -> Element:
    while element.tag in SCRIPTS:
        element = element[0]
    return element


def _default_spaces(symbol: str, before: Sequence[Element]) -> tuple[float, float]:
    if symbol in _TIGHT or (symbol in SIGNS and _starts_operand(before)):
        return 0, 0
    if symbol in _BINARY:
        return MEDIUM, MEDIUM
    if symbol in (",", ";"):
        return 0, THIN
    if symbol in LARGE or symbol in (".", "·"):
        return THIN, THIN
    is_relation = any(unicodedata.category(char) == "Sm" for char in symbol)
    return (THICK, THICK) if is_relation else (0, 0)


def _starts_operand(before: Sequence[Element]) -> bool:
    """Whether a sign after these elements is unary: first in its row, or as in `|-3|`."""
    if not before:
        return True
    if before[-1].tag != "mo" or before[-1].text not in BARS:
        return False
    outside = before[0]
    is_spaced = outside.tag == "mspace" or spaces(outside)[1] > 0
    return len(before) == 1 or is_spaced or operator(outside) in OPENING
