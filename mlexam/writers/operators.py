"""The space around a formula's operators, and the places where a long formula may break.

math-core writes a space only where it differs from a browser's default. Writing every one out
lets the PDF, the HTML and plain text agree without each knowing the defaults.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

THIN, MEDIUM, THICK = 0.1667, 0.2222, 0.2778  # TeX's spaces, in em
SHORT = 24  # an inline formula of no more characters than this stays on one line

APPLY = "\u2061"  # stands between a function's name and its argument
INVISIBLE = frozenset(APPLY + "\u2062\u2063")
OPENING = frozenset("([{⌈⌊⟨")
BARS = frozenset("|‖")
FENCES = OPENING | BARS | frozenset(")]}⌉⌋⟩")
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
    after_gap = after_comma = False
    for element in _ungrouped(math):
        before = spaces(element)[0]
        if found[-1][-1] and (after_gap or (before >= THICK and depth <= 0)):
            found.append([[]])
        elif found[-1][-1] and (after_comma or before >= MEDIUM):
            found[-1].append([])
        found[-1][-1].append(element)
        symbol = operator(element)
        depth += (symbol in OPENING) - (symbol in FENCES - OPENING - BARS)
        after_gap = em(element.get("width", "0")) >= 1
        after_comma = symbol == "," and spaces(element)[1] > 0
    return found


def inline_terms(math: Element) -> list[Term]:
    """The pieces of an inline formula, between which a line of text may break."""
    if len("".join(math.itertext())) <= SHORT:
        return [list(math)]
    return [term for step in steps(math) for term in step]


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
    return len(before) == 1 or operator(before[0]) in OPENING or spaces(before[0])[1] > 0
