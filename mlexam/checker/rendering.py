"""Whether drawn problems render."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec

from mlexam.authoring import Family
from mlexam.checker.places import Places
from mlexam.errors import MlexamError
from mlexam.exam import typesetting
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.cards import checked_card
from mlexam.exam.drawing import assemble
from mlexam.families import cards, registry
from mlexam.families.drawing import Draw
from mlexam.records.exam import Exam, Problem
from mlexam.records.formulas import FormulaGroup, NamedFormula
from mlexam.writers import answer_file, html, pdf

BATCH = 50  # problems rendered as one exam


def markup_faults(family: Family[Any], draw: Draw) -> Iterator[str]:
    """The text that cannot be typeset, each with the place that gave it."""
    if typesetting.fault_in(*typesetting.of_problem(draw.problem)):
        places = Places(family, draw.given)
        pieces = [(typesetting.of_blocks(blocks), place) for blocks, place in places.blocks]
        pieces += [(typesetting.of_part(p), places.parts[p.name]) for p in draw.problem.parts]
        for markup, place in pieces:
            if cause := typesetting.fault_in(*markup):
                yield f"it does not render{place}: {cause}"


def card_faults(family_id: str) -> Iterator[str]:
    """A built-in family must have a card. Anyone's must typeset, in both outputs."""
    try:
        card = checked_card(family_id)
        if card:
            pieces = tuple(NamedFormula("Card", text) for _, text in card.markup())
            for write in (html.formulas_html, pdf.formulas_pdf):
                write(family_id, (FormulaGroup("Card", pieces),))
        elif registry.is_built_in(family_id):
            yield f"it has no card. Add [{family_id}] to {cards.file_of(family_id)}"
    except MlexamError as error:
        yield f"its card does not render: {error}"


def faults(problems: Sequence[Problem]) -> Iterator[str]:
    """Every problem goes to HTML. Typst is slower, so it skips those that differ only in digits."""
    yield from _rendered(problems, html.exam_html, html.solutions_html, answer_file.blank_answers)
    yield from _rendered(list(_with_new_markup(problems)), pdf.exam_pdf, pdf.solutions_pdf)


def _rendered(problems: Sequence[Problem], *writers: Callable[[Exam], object]) -> Iterator[str]:
    for start in range(0, len(problems), BATCH):
        batch = problems[start : start + BATCH]
        exam = assemble(Blueprint(count=len(batch)), batch, needs_calculator=True)
        try:
            for write in writers:
                write(exam)
        except Exception as error:  # an author's figure can hold anything
            yield f"a draw does not render: {error}"
            return


def _with_new_markup(problems: Sequence[Problem]) -> Iterator[Problem]:
    """The first problem, and each that has a formula of a shape not seen before it."""
    seen: set[str] = set()
    for index, problem in enumerate(problems):
        text = msgspec.json.encode([problem.stem, problem.parts], enc_hook=str).decode()
        formulas = re.findall(r"\$+([^$]*)\$+", text)
        shapes = {re.sub(r"\(-[\d.]+\)|-?[\d.]+", "0", formula) for formula in formulas}
        if index == 0 or shapes - seen:
            seen |= shapes
            yield problem
