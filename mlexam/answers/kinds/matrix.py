"""A table of numbers, each of which earns its share."""

from collections.abc import Iterator
from string import ascii_lowercase

from mlexam.answers.kinds import paraphrases, rewordings
from mlexam.answers.kinds.base import Reading, Typed
from mlexam.answers.kinds.vector import MAX_PATTERN, Vector
from mlexam.answers.tolerance import passes
from mlexam.records.exam import Form

UNSTATED = (0, 0)  # a shape that the student is to work out. It is never stored


class Matrix(Vector):
    input = "grid"

    def rewordings(self, typed: Typed) -> Iterator[str]:
        yield rewordings.without_row_names(typed)
        yield paraphrases.as_rows(typed.text)
        yield from super().rewordings(typed)

    def message(self, answer: Reading, key: Reading, right: list[bool]) -> str:
        rows, columns = answer.shape
        swapped = [entry for i in range(columns) for entry in answer.quantities[i::columns]]
        fits = key.shape == (columns, rows) and not answer.gaps
        if fits and all(map(passes, swapped, key.quantities)):
            return "Rows and columns are swapped: this is the transpose."
        return super().message(answer, key, right)

    def describe(self, form: Form) -> str:
        rows, columns = form.shape
        return "a matrix" if form.shape == UNSTATED else f"a {rows}×{columns} matrix"

    def typing_advice(self, form: Form) -> str:
        rows, columns = form.shape
        if form.shape == UNSTATED or rows * columns > MAX_PATTERN:
            return "with commas between entries and semicolons between rows"
        lines = (ascii_lowercase[i * columns : (i + 1) * columns] for i in range(rows))
        return f"typed as [{'; '.join(map(', '.join, lines))}]"
