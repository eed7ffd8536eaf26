"""Markup as one line of readable Unicode, for terminals and comments."""

import re
import unicodedata
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from mlexam.writers.markup import Formula, Words, one_line, spans
from mlexam.writers.mathml import ACCENTS, RULE, css, parse
from mlexam.writers.operators import APPLY, INVISIBLE, LARGE, MEDIUM, em, operator, spaces

_RAISED = dict(zip("0123456789+−=()ijknT⊤′″∗∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏⁿᵀᵀ′″*°", strict=True))
_LOWERED = dict(zip("0123456789+−=()aeijkmnptx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₚₜₓ", strict=True))
_FIRST_STYLED_LETTER = "\U0001d400"  # bold and script letters, which few terminals can show
# A name, a number or one bracketed group, with any scripts, needs no brackets around it.
_ATOM = re.compile(r"[∂√d]?([\d.]+|[^\W\d]|\([^()]*\)|‖[^‖]*‖)[\u0300-\u036f⁰¹²³⁴-⁹₀-₉ᵢⱼₖ]*")


def plain(markup: str) -> str:
    r"""Markup as plain text.

    >>> plain(r"Find $X^\top X$ when $\theta_0 = -\frac{1}{2}$.")
    'Find XᵀX when θ₀ = −1/2.'
    """
    return one_line("".join(map(_span, spans(markup)))).strip()


def _span(span: Words | Formula) -> str:
    if isinstance(span, Words):
        return span.text
    text = _row(parse(span))
    return f" {text} " if span.display else text


def _row(elements: Iterable[Element]) -> str:
    row = list(elements)
    text = ""
    for element, following in zip(row, [*row[1:], None], strict=False):
        piece, symbol = _element(element), operator(element)
        before, after = spaces(element)
        if element.tag == "mfrac" and following is not None and _multiplies(following):
            piece = f"({piece})"
        elif element.tag == "mfrac" and text[-1:].isalnum():
            piece = f" {piece}"
        gap_before = before >= MEDIUM or (before > 0 and symbol in {APPLY, *LARGE})
        gap_after = after >= MEDIUM or (after > 0 and symbol in {",", ";", *LARGE})
        text += " " * gap_before + piece + " " * gap_after
    return text.strip()


def _multiplies(element: Element) -> bool:
    is_operand = not operator(element) and element.tag not in ("mspace", "mtext")
    return is_operand or operator(element) in {"(", "[", "‖", *LARGE}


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
            return f"{_grouped(_element(element[0]))}/{_grouped(_element(element[1]))}"
        case "msqrt":
            return f"√{_grouped(_row(element))}"
        case "mroot":
            return f"{_script(element[1], '^')}√{_grouped(_element(element[0]))}"
        case "mtable":
            return "; ".join(map(_table_row, element))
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


def _grouped(text: str) -> str:
    return text if _ATOM.fullmatch(text) or (text.isalpha() and len(text) > 2) else f"({text})"


def _scripted(element: Element) -> str:
    base, *scripts = element
    text = _element(base)
    if element.get("accent") or element.get("accentunder"):
        mark = scripts[0].text or ""
        is_overline = mark == RULE and element.tag == "mover"
        return text + ("\u0304" if is_overline else ACCENTS.get(mark, ""))
    if base.get("accentunder") or (base.get("accent") and base[1].text not in (*ACCENTS, RULE)):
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
    return sign + (text if len(text) == 1 else _grouped(text))


def _table_row(tr: Element) -> str:
    is_aligned = any("padding-right" in css(cell) for cell in tr)
    return (" " if is_aligned else ", ").join(_row(cell) for cell in tr).strip()
