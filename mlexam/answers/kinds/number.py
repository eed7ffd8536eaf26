"""A number, held to the tolerance rule."""

from collections.abc import Iterator

from mlexam.answers import bare, chains
from mlexam.answers.conventions import check_not_a_range
from mlexam.answers.kinds import changes, paraphrases, rewordings
from mlexam.answers.kinds.base import Kind, Reading, Typed
from mlexam.answers.quantities import Quantity
from mlexam.answers.spoken import with_counting_functions
from mlexam.answers.tokens import Token, Tokens, spell, tokenise
from mlexam.answers.tolerance import MIN_FIGURES, ONE_PERCENT, must_be_exact, passes, passes_scaled
from mlexam.records.exam import Form

WRONG_SIGN = "The sign is wrong."


class Number(Kind[Token, bare.Entry]):
    def tokenise(self, text: str) -> Tokens:
        return tokenise(text)

    def verbatim(self, typed: Typed) -> bare.Entry | None:
        return bare.number(typed.text) if bare.is_number(typed.text) else None

    def parse(self, tokens: Tokens, typed: Typed) -> bare.Entry:
        check_not_a_range(spell(chains.links(tokens)[-1]).strip())
        return bare.entry(chains.scalar(tokens, whole=self.is_whole))

    def interpret(self, value: bare.Entry, typed: Typed) -> Reading:
        number, text, latex = value
        return Reading(self.name, text, latex, exact=not number.decimal, quantities=(number,))

    def rewordings(self, typed: Typed) -> Iterator[str]:
        yield from rewordings.as_figures(typed)
        yield "0" if self.is_whole and typed.text.lower() == "none" else ""
        yield with_counting_functions(typed.text)
        yield paraphrases.with_colons_dividing(typed.text)
        if change := changes.signed(typed):
            yield from rewordings.as_figures(typed._replace(text=change))

    def right(self, answer: Reading, key: Reading, approximate: bool) -> list[bool]:
        return [passes(answer.quantities[0], key.quantities[0], approximate=approximate)]

    def advice(self, answer: Reading, key: Reading, right: list[bool]) -> str:
        return on_number(answer.quantities[0], key.quantities[0], self.is_whole)

    def describe(self, form: Form) -> str:
        return "a whole number" if self.is_whole else "a number"


def on_number(typed: Quantity, key: Quantity, is_whole: bool = False) -> str:
    if is_whole and typed.value.denominator != 1:
        return "The answer is a whole number."
    if passes_scaled(typed, key, -1):
        return WRONG_SIGN
    if passes(typed, key, approximate=True):
        if is_whole or (typed.whole and must_be_exact(typed, key)):
            return "Close, but a whole-number result must be exact."
        return "Close, but a fraction or closed form must be exact. Otherwise give a decimal."
    is_coarse = typed.figures < MIN_FIGURES and not is_whole
    if is_coarse and abs(typed.value - key.value) <= typed.unit / 2:
        return "Give more digits: at least two significant figures."
    if any(passes_scaled(typed, key, factor) for factor in (100, ONE_PERCENT)):
        return "This is off by a factor of 100. A percentage needs its % sign, and only then."
    return ""
