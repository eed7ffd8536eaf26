"""One of some named options."""

from mlexam.answers.kinds.base import Typed
from mlexam.answers.kinds.words import Words
from mlexam.answers.labels import label
from mlexam.answers.phrases import Atoms


class Label(Words):
    def verbatim(self, typed: Typed) -> list[str] | None:
        # Options may differ in nothing but their brackets or their case.
        return [typed.text.strip()] if typed.text.strip() in typed.options else None

    def parse(self, tokens: Atoms, typed: Typed) -> list[str]:
        return [label(tokens, typed.options)]
