"""Split markup into words and formulas."""

import re
from functools import lru_cache

from msgspec import Struct

from mlexam.errors import MlexamError

_TOKEN = re.compile(
    r"""
      \$\$ (?P<display> (?: [^\\$]++ | \\. )+ ) \$\$
    | \$   (?P<inline>  (?: [^\\$]++ | \\. )+ ) \$
    | (?P<unbalanced> \$ )
    | (?P<bold> \*\* )
    | \\ (?P<dollar> \$ )
    | (?P<words> [^\\$*]+ | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_CONTROLS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\ufffe\uffff]+")


class Words(Struct, frozen=True):
    text: str
    bold: bool


class Formula(Struct, frozen=True):
    latex: str
    display: bool


@lru_cache(maxsize=4096)
def spans(markup: str) -> tuple[Words | Formula, ...]:
    """The pieces of some markup, in order. A `**` that nothing closes stands for itself.

    >>> spans("**Find** $x$")[::2]
    (Words(text='Find', bold=True), Formula(latex='x', display=False))
    """
    tokens = _TOKEN.findall(one_line(markup))
    toggles = sum(bool(token[3]) for token in tokens) // 2 * 2 if "**" in markup else 0
    found: list[Words | Formula] = []
    for display, inline, unbalanced, bold, dollar, words in tokens:
        if unbalanced:
            raise MlexamError(f"A $ is never closed in {excerpt(markup)}. Write \\$ for a dollar.")
        if display or inline:
            found.append(Formula(display or inline, bool(display)))
        elif bold and toggles:
            toggles -= 1
        else:
            found.append(Words(bold or dollar or words, toggles % 2 == 1))
    return tuple(found)


def one_line(text: str) -> str:
    """Turn each run of spaces, line breaks and control characters into one space."""
    return text if text.isprintable() and "  " not in text else _CONTROLS.sub(" ", text)


def excerpt(text: str, limit: int = 200) -> str:
    """Quote text in an error message."""
    return f"`{one_line(text[:limit])}{'…' if len(text) > limit else ''}`"
