"""Markup as one line of readable Unicode, for terminals and comments."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from xml.etree.ElementTree import Element

from mlexam.writers.markup import Formula, Words, one_line, spans
from mlexam.writers.mathml import ACCENTS, OVERBRACE, RULE, UNDERBRACE, css, parse
from mlexam.writers.operators import APPLY, BARS, INVISIBLE, LARGE, MEDIUM, em, operator, spaces

_RAISED = dict(zip("0123456789+−=()ijknT⊤′″∗∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏⁿᵀᵀ′″*°", strict=True))
_LOWERED = dict(zip("0123456789+−=()aeijkmnptx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₚₜₓ", strict=True))
_FIRST_STYLED_LETTER = "\U0001d400"  # bold and script letters, which few terminals can show
# A name, a number or one bracketed group, with any scripts, needs no brackets around it.
_ATOM = re.compile(r"[∂√d]?([\d.]+|[^\W\d]|\([^()]*\)|‖[^‖]*‖)[\u0300-\u036f⁰¹²³⁴-⁹₀-₉ᵢⱼₖ]*")


@lru_cache(maxsize=4096)
def plain(markup: str) -> str:
    r"""Markup as plain text.

    >>> plain(r"Find $X^\top X$ when $\theta_0 = -\frac{1}{2}$.")
    'Find XᵀX when θ₀ = −1/2.'
    """
    return one_line("".join(map(_span, spans(markup)))).strip()


def plain_lines(markup: str) -> Iterator[tuple[str, bool]]:
    """The same with each displayed formula on a line of its own, and whether it is one.

    >>> list(plain_lines("Minimise $$x^2$$ by hand."))
    [('Minimise', False), ('x²', True), ('by hand.', False)]
    """
    runs = groupby(spans(markup), key=lambda span: isinstance(span, Formula) and span.display)
    for is_displayed, run in runs:
        if line := one_line("".join(map(_span, run))).strip():
            yield line, is_displayed


def _span(span: Words | Formula) -> str:
    if isinstance(span, Words):
        return span.text
    text = _row(parse(span))
    return f" {text} " if span.display else text


def _row(elements: Iterable[Element]) -> str:
    row = list(elements)
    text = ""
    for index, element in enumerate(row):
        piece, symbol = _element(element), operator(element)
        if element.tag == "mfrac" and _is_factor(row, index):
            piece = f"({piece})"
        before, after = spaces(element)
        gap_before = before >= MEDIUM or (before > 0 and symbol in {APPLY, *LARGE})
        gap_after = after >= MEDIUM or (after > 0 and symbol in {",", ";", *LARGE})
        text += " " * gap_before + piece + " " * gap_after
    return text.strip()


def _is_factor(row: list[Element], index: int) -> bool:
    """Whether a fraction touches an operand, and so would be misread without brackets."""

    def touches(neighbours: list[Element], operators: set[str]) -> bool:
        return any(
            each.tag not in ("mspace", "mtext") and operator(each) in {"", "/", *operators}
            for each in neighbours
        )

    before, after = row[max(index - 1, 0) : index], row[index + 1 : index + 2]
    return touches(before, {")", "]", APPLY}) or touches(after, {"(", "[", *BARS, *LARGE})


def _element(element: Element) -> str:
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            return "".join(map(_character, "".join(element.itertext())))
        case "mspace":
            return " " if em(element.get("width", "0")) > 0 else ""
        case "mphantom":
            return ""
        case "mfrac" if element.get("linethickness"):
            return f"{_element(element[0])} choose {_element(element[1])}"
        case "mfrac":
            return f"{_grouped(element[:1])}/{_grouped(element[1:])}"
        case "msqrt":
            return f"√{_grouped(list(element))}"
        case "mroot":
            return f"{_script(element[1], '^')}√{_grouped(element[:1])}"
        case "mtable":
            return "; ".join(_table_row(row).rstrip(",") for row in element)
        case "mrow" | "menclose" | "mpadded":
            return _row(element)
        case _:
            return _scripted(element)


def _character(char: str) -> str:
    if char in INVISIBLE or char == "\ufe00":
        return ""
    if char >= _FIRST_STYLED_LETTER:
        return unicodedata.normalize("NFKC", char)
    return {"\xa0": " ", "∣": "|", "⋅": "·"}.get(char, char)


def _grouped(elements: list[Element]) -> str:
    text = _row(elements)
    is_word = text.isalpha() and sum(1 for each in elements for _ in each.itertext()) == 1
    return text if is_word or _ATOM.fullmatch(text) else f"({text})"


def _scripted(element: Element) -> str:
    base, *scripts = element
    text = _element(base)
    if element.get("accent") or element.get("accentunder"):
        mark = scripts[0].text or ""
        is_overline = mark == RULE and element.tag == "mover"
        return text + ("\u0304" if is_overline else ACCENTS.get(mark, ""))
    if base.tag in ("munder", "mover") and base[1].text in (UNDERBRACE, OVERBRACE):
        return f"{text} [{_element(scripts[0])}]"  # a brace and its caption
    if base.tag == "mfrac":
        text = f"({text})"
    signs = {"msub": "_", "munder": "_", "msup": "^", "mover": "^"}.get(element.tag, "_^")
    return text + "".join(map(_script, scripts, signs))


def _script(element: Element, sign: str) -> str:
    text = _element(element)
    small = _RAISED if sign == "^" else _LOWERED
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    return sign + (text if len(text) == 1 else _grouped([element]))


def _table_row(tr: Element) -> str:
    is_aligned = any("padding-right" in css(cell) for cell in tr)
    return (" " if is_aligned else ", ").join(_row(cell) for cell in tr).strip()
