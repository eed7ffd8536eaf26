"""A value as an option: every option of a part is written and printed in one way."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import hypot, lcm

from sympy import Expr

from mlexam import answers
from mlexam.answers import Reading
from mlexam.answers.symbolic import to_sympy
from mlexam.authoring import notation
from mlexam.families.drawing import FEWEST_FIGURES, WORKING_FIGURES
from mlexam.records.exam import Part
from mlexam.solvers.exact import Undefined, exact

FAR = 0.15  # no rounding that is accepted moves a number by this share of itself
LARGEST_RATIO = 100  # the denominator beyond which a direction is not written in whole numbers
LARGEST_POWER = 250  # of ten. Options are weighed as floats, whose sums must not overflow
LARGEST = 10**LARGEST_POWER


@dataclass(frozen=True, eq=False)
class Option:
    """`text` is in the answer grammar, to the figures that are printed. `cells` are its entries."""

    text: str
    cells: tuple[str, ...]
    reading: Reading

    @cached_property
    def numbers(self) -> tuple[float, ...]:
        return tuple(map(float, self.reading.numbers))

    @cached_property
    def sort(self) -> tuple[bool, ...]:
        """Whether it has decimals, fractions and roots."""
        return tuple(sign in self.text for sign in (".", "/", "sqrt"))

    @cached_property
    def characters(self) -> frozenset[tuple[str, int]]:
        """Each with its occurrence, so that repeats count when two are compared."""
        return frozenset((c, i) for c, count in Counter(self.text).items() for i in range(count))


class Look:
    """Writes the options of one part as its key is written. Each text has one `Option`."""

    def __init__(self, part: Part) -> None:
        self.form, self.decimals = part.form, bool({".", "%"} & {*part.expected})
        key = [to_sympy(entry.node) for entry in self.read(part.key).quantities]
        printed = [notation.brief(x, self.decimals) for x in key if not x.is_Integer]
        figures = [len(Decimal(cell).as_tuple().digits) for cell in printed if "." in cell]
        self._figures = max([WORKING_FIGURES, *figures])
        # Beside a rounded key, a decimal that happens to end early would stand out.
        self._is_padded = len(figures) == len(printed) and {*figures} == {self._figures}
        self._made: dict[str, Option] = {}

    def read(self, text: str) -> Reading:
        return answers.read_key(self.form.kind, text, self.form.options)

    def of(self, reading: Reading) -> Option | None:
        """None if it has another shape than the part's, or cannot be written."""
        if reading.shape != self.form.shape and answers.KINDS[self.form.kind].has_entries:
            return None
        with suppress(Undefined):
            if reading.tree:
                tidied = self.joined([notation.full(to_sympy(reading.tree))])
                is_same = tidied and answers.compare(tidied.reading, reading).accepted
                return tidied if is_same else self.joined([reading.text])
            cells = [self.cell(to_sympy(entry.node)) for entry in reading.quantities]
            return self.joined(cells or reading.names, reading.numbers)
        return None

    def cell(self, value: Expr) -> str:
        if "." not in (exactly := notation.brief(value, self.decimals)):
            return exactly
        text = notation.to_figures(value, self._figures)
        if not self._is_padded or "e" in text or "." not in text:
            return text
        return text + "0" * (self._figures - len(Decimal(text).as_tuple().digits))

    def joined(self, cells: Sequence[str], numbers: Sequence[Fraction] = ()) -> Option | None:
        """The option with these entries. `numbers` are their values, where those are finer."""
        kind, columns = answers.KINDS[self.form.kind], self.form.shape[1]
        with suppress(answers.Unreadable):
            if kind.any_scale:
                numbers = numbers or [answers.read_key("number", c).numbers[0] for c in cells]
                sizes = [abs(x) for x in numbers if x]
                if not sizes or max(sizes) > LARGEST * min(sizes):
                    return None
                cells = _at_one_scale(numbers)
            if kind.input == "members":
                cells = self.read(kind.written([cells])).names  # in the order of a key's
            rows = [cells[i : i + columns] for i in range(0, len(cells), columns)]
            text = kind.written(rows)
            if text not in self._made:
                reading = self.read(text)
                if any(abs(x) > LARGEST for x in reading.numbers):
                    return None
                self._made[text] = Option(text, tuple(cells), reading)
            return self._made[text]
        return None

    def markup(self, option: Option) -> str:
        form, shape = self.form, answers.KINDS[self.form.kind].input
        if form.choices:
            texts = (form.choices[form.options.index(name)] for name in option.cells)
            return "; ".join(text.rstrip(".") for text in texts)
        if shape in ("members", "menus"):
            names = ", ".join(map(answers.KINDS[form.kind].option_text, option.cells))
            names = names.replace("$", r"\$")
            return f"{{{names}}}" if shape == "members" else names
        cells = [_latex(cell) for cell in option.cells]
        if shape == "grid":
            columns = form.shape[1]
            rows = [cells[i : i + columns] for i in range(0, len(cells), columns)]
            return f"${notation.bmatrix(rows)}$"
        if shape == "cells":
            inside = (r", \; " if "." in option.text else ", ").join(cells)
            return rf"$\left({inside}\right)$" if "frac" in inside else f"$({inside})$"
        return f"${cells[0]}$"

    def confuses(self, a: Option, b: Option) -> bool:
        """Whether either, as printed or as coarsely rounded, would be accepted for the other."""
        if a.numbers and not answers.KINDS[self.form.kind].any_scale:
            pairs = zip(a.numbers, b.numbers, strict=True)
            if any(abs(x - y) > FAR * max(abs(x), abs(y)) for x, y in pairs):
                return False
        if a is b or not (a.numbers or a.reading.tree):
            return a is b
        if a.reading.tree:
            return answers.compare(a.reading, b.reading, approximate=True).accepted
        return any(
            answers.compare(typed.reading, other.reading).accepted
            for one, other in ((a, b), (b, a))
            for typed in {one, self._coarse(one)}
        )

    def _coarse(self, option: Option) -> Option:
        if all(x.denominator == 1 for x in option.reading.numbers):
            return option
        cells = [notation.to_figures(exact(x), FEWEST_FIGURES) for x in option.reading.numbers]
        return self.joined(cells) or option


def _at_one_scale(numbers: Sequence[Fraction]) -> list[str]:
    """The smallest whole numbers if there are any, and otherwise unit length."""
    first = next(filter(None, numbers))
    ratios = [x / first for x in numbers]
    simple = [x.limit_denominator(LARGEST_RATIO) for x in ratios]
    if all(abs(x - y) <= abs(x) / 10**20 for x, y in zip(ratios, simple, strict=True)):
        scale = lcm(*(x.denominator for x in simple))
        return [str(x * scale) for x in simple]
    length = Fraction(hypot(*ratios))
    return [notation.to_figures(exact(x / length), WORKING_FIGURES) for x in ratios]


def _latex(cell: str) -> str:
    if re.fullmatch(r"-?\d{5,}", cell):
        return f"{int(cell):,}".replace(",", r"\,")
    return notation.typeset(cell)
