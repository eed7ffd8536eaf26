"""LaTeX to MathML, limited to the part of MathML that every writer can render."""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, fromstring

from math_core import LatexError, LatexToMathML

from mlexam.errors import MlexamError
from mlexam.writers.markup import Formula, excerpt
from mlexam.writers.operators import APPLY, set_spacing

MAX_LENGTH = 10_000
MAX_DEPTH = 40

_LENGTH = r"0|-?\d{1,2}(\.\d+)?em"
_FLAG = "true|false"
_STYLE = {"displaystyle": _FLAG, "scriptlevel": "[012]"}
_CELL_STYLE = (
    rf"((text-align|justify-items): ?\w+;|padding-(left|right): ?({_LENGTH});"
    r"|border-(top|right): 0\.05em solid currentcolor;)*"
)
# Each element that the writers know, with a pattern for each attribute that it may have.
_KNOWN: dict[str, dict[str, str]] = {
    "math": {"display": "block"},
    "mrow": _STYLE,
    "mi": {"mathvariant": "normal"},
    "mn": {},
    "mtext": {},
    **{tag: {} for tag in ("b", "i", "em", "code")},  # the HTML that styles an <mtext>
    "mo": {
        **dict.fromkeys(["lspace", "rspace", "minsize", "maxsize"], _LENGTH),
        **dict.fromkeys(["stretchy", "symmetric", "movablelimits"], _FLAG),
        "form": "prefix|infix|postfix",
    },
    "mspace": {"width": _LENGTH, "style": rf"margin-left:({_LENGTH});"},
    "mfrac": {"displaystyle": _FLAG, "linethickness": "0"},
    "msqrt": {},
    "mroot": {},
    "msub": {},
    "msup": {},
    "msubsup": {},
    "mover": {"accent": "true"},
    "munder": {"accentunder": "true"},
    "munderover": {},
    "menclose": {"notation": "box"},
    "mphantom": {},
    "mpadded": {"style": rf"(padding-(left|right): ?({_LENGTH});)+"},
    "mtable": _STYLE,
    "mtr": {},
    "mtd": {"style": _CELL_STYLE},
}
# Each accent as math-core spells it, and the combining character that puts it on a letter.
ACCENTS = {"ˆ": "\u0302", "¯": "\u0304", "˜": "\u0303", "˙": "\u0307", "¨": "\u0308"} | {
    mark: mark for mark in "\u0302\u0303\u20d7"
}
RULE, OVERBRACE, UNDERBRACE = "\u0332", "⏞", "⏟"

_CONVERTER = LatexToMathML(fancy_error=False)
_COMMAND = re.compile(r"\\[A-Za-z]+|\\.|%")
_DEFINITION = re.compile(r"\\(\w*command|[gex]?def|let|DeclareMathOperator)")
# math-core would print the "[4pt]". The writers set rows far enough apart without it.
_ROW_GAP = re.compile(r"\\\\\[-?[\d.]+ ?(pt|em|ex|mm)\]")
_FAULTS = (LatexError, ParseError, ValueError)
_NUMBER = re.compile(r"<mn>([0-9.]+)</mn>")
_FIRST_BLANK = 0xF0000  # a plane for private use, with more characters than a formula can have
_BLANK = re.compile(r"([\U000F0000-\U000FFFFD])\1*")


@lru_cache(maxsize=4096)
def parse(formula: Formula) -> Element:
    """A formula's MathML, with the space around each operator written out. Do not change it."""
    try:
        return _tree(_convert(formula))
    except _FAULTS as error:
        raise _refusal(formula, error) from None


@lru_cache(maxsize=4096)
def shape(formula: Formula) -> tuple[Element, tuple[str, ...]]:
    """The same with a blank for each number, as long as it is, and those numbers.

    A class's sheets differ mostly in their numbers, so what is written for a shape can be kept,
    and `filled` for each formula that has it.
    """
    try:
        xml = _convert(formula)
        pieces = _NUMBER.split(xml)
        numbers = tuple(pieces[1::2])
        blanked = _with_blanks(tuple(pieces[::2]), tuple(map(len, numbers)))
        return (_tree(xml), ()) if blanked is None else (blanked, numbers)
    except _FAULTS as error:
        raise _refusal(formula, error) from None


@lru_cache(maxsize=4096)
def _with_blanks(between: tuple[str, ...], lengths: tuple[int, ...]) -> Element | None:
    """None if the formula has characters of its own that look like blanks."""
    if any(map(_BLANK.search, between)):
        return None
    math = deepcopy(_tree("<mn>0</mn>".join(between)))  # much quicker than a tree for each
    places = [mn for mn in math.iter("mn") if mn.text == "0"]
    for index, (mn, length) in enumerate(zip(places, lengths, strict=True)):
        mn.text = chr(_FIRST_BLANK + index) * length
    return math


def filled(written: str, numbers: Sequence[str]) -> str:
    """What was written for a shape, with a formula's numbers in its blanks."""
    return _template(written).format(*numbers) if numbers else written


@lru_cache(maxsize=4096)
def _template(written: str) -> str:
    escaped = written.replace("{", "{{").replace("}", "}}")
    return _BLANK.sub(lambda blank: f"{{{ord(blank[1]) - _FIRST_BLANK}}}", escaped)


def is_blank(element: Element) -> bool:
    return element.tag == "mn" and bool(_BLANK.fullmatch(element.text or ""))


def _convert(formula: Formula) -> str:
    _check_latex(formula.latex)
    latex = _ROW_GAP.sub(r"\\\\ ", formula.latex)
    return _CONVERTER.convert_with_local_state(latex, displaystyle=formula.display)


@lru_cache(maxsize=4096)
def _tree(xml: str) -> Element:
    math = fromstring(xml.replace("&ApplyFunction;", APPLY))
    _check_element(math, depth=0)
    set_spacing(math)
    return math


def _refusal(formula: Formula, error: Exception) -> MlexamError:
    cause = re.sub(r"^\d+: ", "", str(error))
    return MlexamError(f"Cannot typeset the formula {excerpt(formula.latex)}: {cause}")


def css(element: Element) -> dict[str, str]:
    """The properties by which math-core aligns, pads and rules an element."""
    return dict(re.findall(r"([\w-]+): ?([^;]+);", element.get("style", "")))


def _check_latex(latex: str) -> None:
    """Refuse what math-core would drop in silence, or could expand without bound."""
    if len(latex) > MAX_LENGTH:
        raise ValueError(f"It is longer than {MAX_LENGTH} characters.")
    commands = set(_COMMAND.findall(latex))
    if "%" in commands:
        raise ValueError("Write \\% for a percent sign.")
    if "\\\\" in commands and "\\begin" not in commands:
        raise ValueError("A line break needs an environment, such as aligned.")
    if any(map(_DEFINITION.fullmatch, commands)):
        raise ValueError("A formula cannot define commands.")


@lru_cache(maxsize=256)
def _fits(pattern: str, value: str) -> bool:
    return bool(re.fullmatch(pattern, value))


def _check_element(element: Element, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ValueError(f"It nests more than {MAX_DEPTH} levels deep.")
    known = _KNOWN.get(element.tag)
    if known is None:
        raise ValueError(f"The MathML element <{element.tag}> is not supported.")
    for name, value in element.items():
        if name not in known or not _fits(known[name], value):
            raise ValueError(f'The MathML <{element.tag} {name}="{value}"> is not supported.')
    is_accented = element.get("accent") or element.get("accentunder")
    if is_accented and element[1].text not in (*ACCENTS, RULE, OVERBRACE, UNDERBRACE):
        raise ValueError(f"The accent {element[1].text} is not supported.")
    for child in element:
        _check_element(child, depth + 1)
