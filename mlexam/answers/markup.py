"""Markup: LaTeX and Markdown that only change how an answer looks.

What is left of LaTeX afterwards is structure: fractions, braces, environments and row breaks.
"""

import re

from mlexam.answers.vocabulary import FUNCTIONS, GREEK

_SPELLINGS = {
    "*": "times cdot ast",
    "/": "div",
    "√": "sqrt surd",
    r"\frac": "dfrac tfrac cfrac nicefrac sfrac",
    "≈": "approx simeq sim cong",
    "→": "to rightarrow Rightarrow implies mapsto",
    "±": "pm mp",
    "≠": "ne neq",
    "≤": "le leq",
    "≥": "ge geq",
    "∞": "infty",
    "∅": "emptyset varnothing",
    "...": "ldots dots cdots",
    "T": "top intercal",
    "'": "prime",
    "|": "vert lvert rvert mid",
    "||": "| Vert lVert rVert",
    "<": "langle lt",
    ">": "rangle gt",
    "{": "{ lbrace",
    "}": "} rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "%": "%",
    "_": "_",
    "ε": "varepsilon",
    "φ": "varphi",
    " ": ", ; : quad qquad",
    "": "( ) [ ] ! $ left right big Big bigl bigr Bigl Bigr bigg Bigg displaystyle boxed",
}
_COMMANDS = {
    **{command: plain for plain, commands in _SPELLINGS.items() for command in commands.split()},
    **{name: letter for letter, name in GREEK.items()},
    **{name: name for name in FUNCTIONS if name not in ("sqrt", "choose")},
    " ": " ",
}

_FONT = re.compile(
    r"\\(?:text(?:bf|it|rm|tt)?|math(?:rm|bf|it|sf|tt|cal)|operatorname|boldsymbol|bm|vec)"
    r"(?![a-z])(?: *\{([^{}]*)\})?"
)
_ACCENT = re.compile(r"\\(hat|bar) *(?:\{ *(\\?[^\W\d_]+) *\}|(\\?[^\W\d_]+))")
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_EMPHASIS = re.compile(r"""(\*\*|["'`])(.+)\1\.?""", re.DOTALL)


def is_command(text: str) -> bool:
    r"""Whether this, such as \times, is a command that is read."""
    return text.removeprefix("\\") in _COMMANDS or bool(_FONT.fullmatch(text))


def strip_markup(text: str) -> str:
    r"""Remove presentation, and spell commands as the characters that they stand for.

    >>> strip_markup(r"$\left(2 \times \mathrm{e}^{\lambda}\right)$")
    '(2 * e^{λ})'
    """
    text = text.strip()
    if emphasised := _EMPHASIS.fullmatch(text):
        text = emphasised[2]
    elif text.count("'") == 1:
        # A leading apostrophe stops a spreadsheet from making a date of 1/4.
        text = text.removeprefix("'")
    if "\\" in text:
        text = _FONT.sub(lambda m: m[1] or "", text)
        text = _ACCENT.sub(lambda m: f"{m[2] or m[3]}_{{{m[1]}}}", text)
        text = _COMMAND.sub(lambda m: _COMMANDS.get(m[1], m[0]), text)
    return text.replace("{,}", ",").replace("$", "").replace("`", "").strip()
