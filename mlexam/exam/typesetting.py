"""Finds the text of a user's that cannot be typeset, while its file and line are still known."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from mlexam.errors import InputError, MlexamError, warn
from mlexam.families.banks import read_bank
from mlexam.families.givens_toml import values_in
from mlexam.families.local import is_bank
from mlexam.records.blocks import Block, Table, Text
from mlexam.records.exam import Part, Problem
from mlexam.system import toml_files
from mlexam.writers.markup import Formula, excerpt, spans
from mlexam.writers.mathml import parse

BANK_MARKUP = ("text", "why", "prompt", "answer", "hint")
# What the quotes of TOML or Python leave of \theta, \frac or \nabla, inside a formula.
_EATEN = re.compile(r"\$[^$]*?(?:(?<![\n\t])[\a\b\t\v\f\r][a-z]|\n(?:abla|eq?|u|ot)\b)[^$]*\$")

_DOLLARS = re.compile(r"\\.|\$\$.+?\$\$|\$(?:\\.|[^\\$])+\$", re.DOTALL)
# Dollars with no sign of LaTeX between them, that each lead a number or each follow one.
_PRICES = re.compile(r"\$ ?\.?\d[^\\^_={$]*\$\.?\d|(?<=\d)\$(?![\w(-])[^\\^_={$]*\d\$")


def prices_in(text: str) -> str:
    r"""The first formula that looks like the words between two prices, or nothing.

    >>> prices_in("It costs $5 to run and $10 to train."), prices_in(r"\$5, or $2 + 3$ in all")
    ('$5 to run and $', '')
    """
    return next((one[0] for one in _DOLLARS.finditer(text) if _PRICES.match(text, one.start())), "")


def fault_in(*markup: str) -> str:
    """Why the first that cannot be typeset cannot, or nothing. It warns of what may be prices."""
    for text in markup:
        if "$" in text and (prices := prices_in(text)):
            warn(
                f"{excerpt(prices)} is set as maths, and looks like prices. "
                "Write \\$ for a dollar sign, as in \\$5."
            )
        if any(_EATEN.fullmatch(f) for f in re.findall(r"\$[^$]+\$", text.replace("\\$", ""))):
            return (
                f"A backslash in {excerpt(text)} was read as an escape. "
                "Use single quotes in TOML, and a raw string in Python."
            )
    try:
        for span in (span for text in markup for span in spans(text)):
            if isinstance(span, Formula):
                parse(span)
    except MlexamError as error:
        return str(error)
    return ""


def of_blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Text):
            yield block.markup
        elif isinstance(block, Table):
            yield from (cell for row in (block.header, *block.rows) for cell in row)


def of_part(part: Part) -> Iterator[str]:
    """The markup that its `q.ask` gave."""
    yield from (part.prompt, part.hint, part.shown, *part.form.choices, *part.form.entries)
    yield from (text for slip in part.slips for text in (slip.advice, slip.shown))
    yield from of_blocks(part.work)


def of_problem(problem: Problem) -> Iterator[str]:
    yield from of_blocks(problem.stem)
    for part in problem.parts:
        yield from (*of_blocks(part.lead), *of_part(part))


def check_banks(paths: Iterable[Path]) -> None:
    """Refuse a bank with any such text, whether or not it would be drawn."""
    for path in filter(is_bank, paths):
        for place, value in values_in(msgspec.to_builtins(read_bank(path))):
            if place and place[-1] in BANK_MARKUP and (cause := fault_in(value)):
                raise InputError(toml_files.located(path, (place, cause)))
