"""What each part of one sheet asked, in terms that hold from sheet to sheet."""

from collections.abc import Iterator
from typing import NamedTuple

from mlexam import answers
from mlexam.records.exam import NO_OPTION, Exam, Part, Problem
from mlexam.records.items import explained_by, item_of
from mlexam.records.marks import Marks, PartMark
from mlexam.writers.plain import plain


class Option(NamedTuple):
    text: str
    is_right: bool
    is_chosen: bool


class Answered(NamedTuple):
    """A mark with its `question`, as markup, and the `advice` of its slip, as plain text.

    It has `options` only where their text is the same on every sheet that offers them.
    """

    mark: PartMark
    item: str = ""
    question: str = ""
    advice: str = ""
    options: tuple[Option, ...] = ()


def answered(exam: Exam, marks: Marks) -> list[Answered]:
    parts = [(problem, part) for problem in exam.problems for part in problem.parts]
    found = []
    for (problem, part), mark in zip(parts, marks.parts, strict=True):
        item = item_of(problem, part)
        options = tuple(_options(part, mark)) if item or not problem.family else ()
        found.append(Answered(mark, item, question(problem, part), _advice(part, mark), options))
    return found


def question(problem: Problem, part: Part) -> str:
    """Its prompt. "Explain why" says nothing without the one before it, which may be false."""
    if not (before := explained_by(problem, part)):
        return part.prompt
    asks = "True or false: " * answers.KINDS[before.form.kind].is_verdict
    return f"{asks}“{before.prompt}” Then: {part.prompt}"


def _advice(part: Part, mark: PartMark) -> str:
    """A choice has a slip for each wrong option, all with one id."""
    slips = [slip for slip in part.slips if slip.id == mark.slip]
    slips.sort(key=lambda slip: slip.value != mark.read_as)
    return plain(slips[0].advice) if slips else mark.message


def _options(part: Part, mark: PartMark) -> Iterator[Option]:
    form, kind = part.form, answers.KINDS[part.form.kind]
    if not (form.choices or kind.is_verdict) or part.expected == NO_OPTION:
        return
    keys = [answers.read_key(form.kind, text, form.options) for text in (part.key, *part.also)]
    texts = dict(zip(form.options, form.choices, strict=False))
    chosen = mark.read_as.split(", ")
    if kind.has_entries:
        for index, (entry, key) in enumerate(zip(form.entries, keys[0].names, strict=False)):
            yield Option(f"{entry} → {texts[key]}", True, chosen[index : index + 1] == [key])
        return
    right = {name for key in keys for name in key.names}
    for option in (o for o in kind.options(form) if o != form.dont_know):  # which is a blank
        yield Option(
            texts.get(option) or kind.option_text(option), option in right, option in chosen
        )
