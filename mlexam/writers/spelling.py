"""Maths spelt out in ASCII, for a terminal whose encoding has no θ or minus sign."""

import unicodedata
from itertools import groupby

from mlexam.answers.vocabulary import GREEK

_SIGNS = {
    **{letter: f" {name}" for letter, name in GREEK.items()},
    **dict(zip("−–·×’“”′█─│", "--**'\"\"'#-|", strict=True)),
    "≈": "~",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "±": "+/-",
    "←": "<-",
    "→": "->",
    "‖": "||",
    "∑": "sum",
    "∏": "prod",
    "∫": "int",
    "√": "sqrt",
    "∂": "d",
    "∇": "grad ",
    "∞": "inf",
    "\u0302": "_hat",
    "\u0304": "_bar",
    "✓": "+",
    "✗": "x",
    "◐": "~",
}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def spelt(text: str) -> str:
    """
    >>> spelt("θ₀"), spelt("⁽ⁱ⁾"), spelt("−"), spelt("⁻¹"), spelt("ŷᵢ²"), spelt("é")
    ('theta_0', '^(i)', '-', '^(-1)', 'y_hat_i^2', 'e')
    """
    pieces = []
    for script, run in groupby(text, key=_script):
        plain = "".join(map(_character, unicodedata.normalize("NFKD", "".join(run))))
        needs_brackets = script and len(plain) > 1 and not plain.startswith("(")
        pieces.append(f"{script}({plain})" if needs_brackets else script + plain)
    return "".join(pieces).lstrip()


def _script(char: str) -> str:
    return _SCRIPTS.get(unicodedata.decomposition(char).partition(" ")[0], "")


def _character(char: str) -> str:
    return char if char.isascii() else _SIGNS.get(char, "" if unicodedata.combining(char) else "?")
