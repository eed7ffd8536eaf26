"""An option for each entry, as in a matching. Each entry earns its share."""

from mlexam.answers.gaps import GAP
from mlexam.answers.kinds.base import Reading, Typed
from mlexam.answers.kinds.words import Words
from mlexam.answers.labels import label_list
from mlexam.answers.phrases import Atoms
from mlexam.records.exam import Form


class Labels(Words):
    input = "menus"

    def parse(self, tokens: Atoms, typed: Typed) -> list[str]:
        return label_list(typed.text, tokens, typed.options, typed.entries, typed.gaps)

    def interpret(self, value: list[str], typed: Typed) -> Reading:
        gaps = [i for i, name in enumerate(value) if name == GAP and GAP not in typed.options]
        return Reading(
            self.name,
            text=", ".join(["?" if i in gaps else name for i, name in enumerate(value)]),
            shape=(len(value), 1),
            names=tuple([name for i, name in enumerate(value) if i not in gaps]),
            options=typed.options,
            gaps=tuple(gaps),
        )

    def right(self, answer: Reading, key: Reading, approximate: bool) -> list[bool]:
        return [a == k for a, k in zip(answer.filled_from(key).names, key.names, strict=True)]

    def describe(self, form: Form) -> str:
        return f"{super().describe(form)} for each entry"

    def typing_advice(self, form: Form) -> str:
        return f"{form.shape[0]} in all, separated by commas"
