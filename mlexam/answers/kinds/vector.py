"""A row or a column of numbers, each of which earns its share."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from mlexam.answers import bare
from mlexam.answers.arrays import array
from mlexam.answers.kinds import descriptions, paraphrases, rewordings
from mlexam.answers.kinds.base import Input, Kind, Reading, Typed
from mlexam.answers.kinds.number import on_number
from mlexam.answers.lines import slope_and_intercept
from mlexam.answers.sizes import as_sizes
from mlexam.answers.tokens import Token, Tokens, tokenise
from mlexam.answers.tolerance import multiple, passes, passes_scaled
from mlexam.answers.typeset import latex_matrix
from mlexam.records.exam import Form

Rows = Sequence[Sequence[bare.Entry | None]]
MAX_PATTERN = 9  # entries that an answer's pattern spells out


class Vector(Kind[Token, Rows]):
    input: Input = "cells"
    tokenise = staticmethod(tokenise)

    def verbatim(self, typed: Typed) -> Rows | None:
        return bare.array(typed.text, vector=self.input != "grid")

    def spelt_out(self, tokens: Tokens, entries: Sequence[str]) -> Tokens:
        """The entries, where something else was typed that gives them."""
        return slope_and_intercept(tokens, entries) or as_sizes(tokens, entries) or tokens

    def parse(self, tokens: Tokens, typed: Typed) -> Rows:
        if steps := paraphrases.without_arrows(typed):
            tokens = tokenise(steps)
        tokens = self.spelt_out(tokens, typed.entries)
        grid = array(tokens, vector=self.input != "grid", entries=typed.entries, gaps=typed.gaps)
        return [[bare.entry(value) if value else None for value in row] for row in grid]

    def interpret(self, value: Rows, typed: Typed) -> Reading:
        cells = [entry for row in value for entry in row]
        return Reading(
            self.name,
            text=self.written([[entry.text if entry else "?" for entry in row] for row in value]),
            latex=latex_matrix([[entry.latex if entry else "?" for entry in row] for row in value]),
            shape=(len(value), len(value[0])),
            exact=not any(entry.quantity.decimal for entry in cells if entry),
            quantities=tuple([entry.quantity for entry in cells if entry]),
            gaps=tuple([place for place, entry in enumerate(cells) if not entry]),
        )

    def rewordings(self, typed: Typed) -> Iterator[str]:
        yield descriptions.array(typed)
        yield from rewordings.as_figures(typed)
        if self.input != "grid":
            yield from paraphrases.as_entries(typed.text)

    def written(self, rows: Sequence[Sequence[str]]) -> str:
        is_flat = len(rows[0]) == 1 and self.input != "grid"
        return f"[{', '.join([row[0] if is_flat else f'[{_listed(row)}]' for row in rows])}]"

    def right(self, answer: Reading, key: Reading, approximate: bool) -> list[bool]:
        pairs = zip(answer.filled_from(key).quantities, key.quantities, strict=True)
        return [passes(a, k, approximate=approximate) for a, k in pairs]

    def advice(self, answer: Reading, key: Reading, right: list[bool]) -> str:
        typed, wanted = answer.quantities, key.quantities
        if all(passes_scaled(a, k, -1) for a, k in zip(typed, wanted, strict=True)):
            return "Every sign is reversed."
        if right.count(False) > 1 and multiple(typed, wanted):
            return "This is a multiple of the answer. Check the factor in front."
        causes = {on_number(a, k) for a, k, ok in zip(typed, wanted, right, strict=True) if not ok}
        cause = causes.pop() if len(causes) == 1 else ""
        return f"{super().advice(answer, key, right)} {cause}".strip()

    def describe(self, form: Form) -> str:
        return f"a vector of {form.shape[0]} numbers"

    def typing_advice(self, form: Form) -> str:
        pattern = f"typed as [{_listed(ascii_lowercase[: form.shape[0]])}]"
        return pattern if form.shape[0] <= MAX_PATTERN else "separated by commas"


_listed = ", ".join
