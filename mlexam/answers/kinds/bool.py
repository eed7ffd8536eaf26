"""True or false."""

from mlexam.answers.kinds.base import Typed
from mlexam.answers.kinds.words import Words
from mlexam.answers.phrases import Atoms, identity, not_an_option, without_name, without_nouns
from mlexam.records.exam import Form

_TRUTH = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "correct", "✓", "✔"), "true"),
    **dict.fromkeys(("false", "f", "no", "n", "0", "incorrect", "✗", "✘"), "false"),
}


class Bool(Words):
    def parse(self, tokens: Atoms, typed: Typed) -> list[str]:
        phrase = without_name(tokens, _TRUTH.get)
        if (word := identity(without_nouns(phrase))) not in _TRUTH:
            raise not_an_option(phrase, ("true", "false"))
        return [_TRUTH[word]]

    def rewordings(self, typed: Typed) -> tuple[()]:
        return ()

    def options(self, form: Form) -> tuple[str, ...]:
        return form.options or ("true", "false")

    def option_text(self, option: str) -> str:
        return option.capitalize()
