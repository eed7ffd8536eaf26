"""What the kinds that are answered in words share. Their value is a list of options."""

from collections.abc import Iterable

from mlexam.answers.kinds import rewordings
from mlexam.answers.kinds.base import Input, Kind, Reading, Typed, series
from mlexam.answers.phrases import typed_atoms
from mlexam.records.exam import Form


class Words(Kind[str, list[str]]):
    input: Input = "radio"
    usual_options: tuple[str, ...] = ()  # where the part lists none
    tokenise = staticmethod(typed_atoms)

    def interpret(self, value: list[str], typed: Typed) -> Reading:
        options = typed.options or self.usual_options
        return Reading(
            self.name, self.written([value]) or "none", names=tuple(value), options=options
        )

    def rewordings(self, typed: Typed) -> Iterable[str]:
        return rewordings.as_options(typed)

    def right(self, answer: Reading, key: Reading, approximate: bool) -> list[bool]:
        return [answer.names == key.names]

    def describe(self, form: Form) -> str:
        return series(self.options(form), "or")
