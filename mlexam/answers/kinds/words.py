"""What the kinds that are answered in words share. Their value is a list of options."""

from collections.abc import Iterable

from mlexam.answers.kinds import classes, descriptions, openings, paraphrases, rewordings
from mlexam.answers.kinds.base import Input, Kind, Reading, Typed, series
from mlexam.answers.phrases import typed_atoms
from mlexam.answers.subjects import OWN, RIVAL, Subject
from mlexam.records.exam import Form


class Words(Kind[str, list[str]]):
    input: Input = "radio"
    is_value = False
    usual_options: tuple[str, ...] = ()  # where the part lists none
    tokenise = staticmethod(typed_atoms)

    def interpret(self, value: list[str], typed: Typed) -> Reading:
        options = typed.options or self.usual_options
        return Reading(
            self.name, self.written([value]) or "none", names=tuple(value), options=options
        )

    def rewordings(self, typed: Typed) -> Iterable[str]:
        yield from rewordings.as_options(
            typed._replace(options=typed.options or self.usual_options)
        )
        yield paraphrases.in_other_words(typed)
        yield paraphrases.as_plain_list(typed) if self.is_list else paraphrases.in_digits(typed)
        yield descriptions.respelt(typed)
        if self.input == "radio":
            yield from (descriptions.the_other(typed), descriptions.by_place(typed))
            yield classes.named(typed.text, typed)
            yield openings.letter(typed.text, typed)
        elif self.has_entries:
            yield descriptions.initials(typed)
            yield classes.listed(typed)

    def subject(self, answer: Reading, typed: Typed) -> Subject:
        names = rewordings.names_of(answer.options, typed)
        own = () if self.has_entries else answer.names  # each could be offered for another entry
        mentions = {name: OWN if option in own else RIVAL for name, option in names.items()}
        is_no = any(name.lower().startswith(("false", "no")) for name in answer.names)
        return Subject(
            answer.text,
            mentions,
            is_list=self.is_list,
            is_no=is_no,
            is_yes=answer.text in ("true", "yes"),
        )

    def right(self, answer: Reading, key: Reading, approximate: bool) -> list[bool]:
        return [answer.names == key.names]

    def describe(self, form: Form) -> str:
        return series(self.options(form), "or")
