"""The letter of one choice."""

from mlexam.answers.errors import Unreadable
from mlexam.answers.kinds.base import Typed
from mlexam.answers.kinds.words import Words
from mlexam.answers.phrases import Atoms
from mlexam.answers.selections import LETTERS, members


class Choice(Words):
    usual_options = LETTERS

    def parse(self, tokens: Atoms, typed: Typed) -> list[str]:
        letters = typed.options or LETTERS
        if len(chosen := members(typed.text, tokens, letters)) != 1:
            raise Unreadable(f"Give exactly one letter. Choose from: {', '.join(letters)}.")
        return chosen
