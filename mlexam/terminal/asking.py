"""Reads what a student types in the terminal, and opens the pictures that they need."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from rich.console import Console

from mlexam.practice.records import Attempt
from mlexam.records.blocks import Block, Picture, Text
from mlexam.system import desktop, files
from mlexam.system.home import data_folder
from mlexam.terminal import screen
from mlexam.terminal.console import show
from mlexam.terminal.words import printable
from mlexam.writers import arrange, html

T = TypeVar("T")


class Stop(Exception):
    """The student has left, and the round stays open."""


def is_command(typed: str) -> bool:
    return bool(re.fullmatch(r"/[a-zA-Z-]+", typed))


class Asker:
    def __init__(self, out: Console, figures: bool) -> None:
        self.out, self.figures = out, figures

    def line(self, prompt: str = "> ") -> str:
        line = input(prompt).strip()
        if not sys.stdin.isatty():
            self.out.print(printable(line))
        if line.lower() == "/quit":
            raise Stop
        return line.encode(errors="replace").decode()  # a byte that the terminal's encoding lacks

    def answer(self) -> str:
        """It goes on over several lines while a square bracket is open."""
        lines = [self.line()]
        while lines[-1] and sum(line.count("[") - line.count("]") for line in lines) > 0:
            lines.append(self.line("... "))
            if lines[-1].startswith("/"):
                return lines[-1]
        return "\n".join(lines).strip()

    def prose(self, keep: Callable[[str], object], so_far: str = "") -> str:
        """A written answer, or a command. Each line is kept as it comes.

        It takes /done to end one, since pasted text may have empty lines.
        """
        text = so_far
        while (line := self.line("... " if text else "> ")).lower() != "/done":
            if is_command(line) or not (line or text):
                return line
            text = f"{text}\n{line}".lstrip()
            keep(text.strip())
        return text.strip()

    def numbers(self, most: int, words: Mapping[str, T]) -> list[int] | T:
        """Some of the numbers from 1 to `most`, less one, or what one of the `words` stands for."""
        while (line := self.line().lower()).lstrip("/") not in words:
            pieces = re.split(r"[\s,;]+", re.sub(r"\s*-\s*", "-", line).strip(" ,;."))
            spans = [re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", piece) for piece in pieces]
            ends = [(int(span[1]), int(span[2] or span[1])) for span in spans if span]
            if len(ends) == len(pieces) and all(1 <= low <= high <= most for low, high in ends):
                return sorted({n for low, high in ends for n in range(low - 1, high)})
            show(self.out, f"Type numbers from 1 to {most}, such as 1 or 1-{most}.", 4, "magenta")
        return words[line.lstrip("/")]

    def show_stem(self, attempt: Attempt) -> None:
        self.open(attempt, attempt.task.needed_pictures(attempt.task.problem.stem))

    def show_part(self, attempt: Attempt, index: int) -> None:
        part = attempt.task.parts[index]
        screen.show_part(self.out, part, index, index not in attempt.answers)
        blocks: list[Block] = [*attempt.task.needed_pictures(part.lead)]
        for option, picture in arrange.picture_options(part.form):
            blocks += [Text(f"**{option}.**"), picture] if picture else []
        self.open(attempt, [*blocks, *(part.form.pictures if part.is_written else ())])

    def open(self, attempt: Attempt, blocks: Sequence[Block]) -> None:
        if any(isinstance(block, Picture) for block in blocks):
            path = (data_folder() / "figure.html").absolute()
            files.write(path, html.render("figure", title=attempt.title, blocks=blocks))
            self.out.print(f"The figure is at {path.as_uri()}", style="dim", soft_wrap=True)
            if self.figures:
                desktop.open_page(path.as_uri())
