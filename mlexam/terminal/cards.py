"""Method cards as a terminal shows them."""

from collections.abc import Sequence
from itertools import starmap

from rich.console import Console

from mlexam.practice.lessons import Lesson
from mlexam.records.blocks import Text
from mlexam.records.formulas import NamedFormula
from mlexam.terminal import screen
from mlexam.terminal.blocks import show_blocks


def show_card(out: Console, lesson: Lesson) -> None:
    if card := lesson.card:
        _show_list(out, "The idea", [card.idea])
        _show_list(out, "Key ideas", card.key_ideas, "• ")
        if card.formulas:
            screen.show_formulas(out, "Formulas", starmap(NamedFormula, card.formulas.items()))
        _show_list(out, "Conventions", card.conventions, "• ")
    if lesson.example:
        out.print("A worked example", style="bold")
        show_blocks(out, lesson.example.stem)
        for index, part in enumerate(lesson.example.parts):
            screen.show_part(out, part, index, is_open=False)
            screen.show_solution(out, part, label="Answer")
        out.print()
    slips = [f"{wrong} in ({letter}). {advice}" for letter, wrong, advice in lesson.slips]
    _show_list(out, "Usual slips", slips, "• ")


def _show_list(out: Console, heading: str, lines: Sequence[str], bullet: str = "") -> None:
    if lines:
        out.print(heading, style="bold")
        show_blocks(out, [Text(bullet + line) for line in lines], 2)
        out.print()
