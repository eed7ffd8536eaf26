"""The practice loop in the terminal."""

import secrets
import sys
from collections.abc import Sequence
from contextlib import suppress

from mlexam.practice import answering, rounds
from mlexam.practice.history import History, open_history
from mlexam.practice.records import Attempt, Round, Scope, needed_figures
from mlexam.records.blocks import Block
from mlexam.system import desktop, files
from mlexam.system.home import data_folder
from mlexam.terminal import screen
from mlexam.terminal.console import console, printable, show
from mlexam.writers import html
from mlexam.writers.plain import plain

COMMANDS = "/hint, /show (the solution), /skip (this problem) or /quit"


class Stop(Exception):
    """The student has left, and the round stays open."""


def run(scope: Scope, minutes: int | None, seed: str | None, figures: bool | None) -> None:
    if figures is None:
        figures = sys.stdin.isatty() and desktop.has_screen()
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  # importing it gives `input` the arrow keys
    with open_history() as history:
        is_new = scope != Scope() or minutes or seed is not None
        if not is_new and (unfinished := rounds.unfinished(history, "practice")):
            round = unfinished[-1]
        else:
            usual, usual_minutes = rounds.usual(history)
            seed = secrets.token_hex(8) if seed is None else f"{seed} {len(history.rounds())}"
            wanted = usual if scope == Scope() else scope
            round = rounds.start(history, wanted, minutes or usual_minutes, seed)
        drill = Drill(history, round, figures)
        try:
            drill.play()
        except (Stop, EOFError, KeyboardInterrupt):
            drill.out.print("\nYour answers are saved. `mlexam practice` goes on from here.")


class Drill:
    def __init__(self, history: History, round: Round, figures: bool) -> None:
        self.history, self.round, self.figures = history, round, figures
        self.out = console()

    def play(self) -> None:
        history, round = self.history, self.round
        begun = history.attempts(round)
        is_open = begun and begun[-1].next_part is not None
        is_open = is_open and (self.figures or not begun[-1].task.needs_figure)
        attempt = rounds.advance(history, round, len(begun) - bool(is_open), self.figures)
        screen.show_welcome(self.out, round)
        while attempt:
            if self._solve(attempt) and self._wants_another(attempt):
                attempt = rounds.another(history, round, attempt)
            else:
                attempt = rounds.advance(history, round, attempt.position, self.figures)
        screen.show_round(self.out, history.attempts(round))

    def _solve(self, attempt: Attempt) -> bool:
        """Ask each part, unless the problem is skipped."""
        so_far = self.history.attempts(self.round)[: attempt.position]
        screen.show_problem(self.out, self.round, so_far)
        self._open_figures(attempt, attempt.task.problem.stem)
        for index, part in enumerate(attempt.task.parts):
            screen.show_part(self.out, part, index)
            self._open_figures(attempt, part.lead)
            while index not in attempt.answers:
                typed = self._read()
                if typed.lower() == "/skip":
                    return False
                attempt = self._act(attempt, index, typed)
            answer = attempt.answers[index]
            if index in attempt.drafts:
                show(self.out, "This part was answered elsewhere first, and that answer stands.", 4)
            screen.show_answer(self.out, answer)
            if answer.verdict != "correct":
                screen.show_solution(self.out, part)
        return True

    def _act(self, attempt: Attempt, index: int, typed: str) -> Attempt:
        place = (self.history, self.round, attempt.position, index)
        if typed.lower() in ("/hint", "?"):
            answering.take_hint(*place)
            show(self.out, f"Hint: {plain(attempt.task.parts[index].hint)}", 4, "cyan")
            return attempt
        if typed.lower() == "/show":
            return answering.submit(*place, None)
        attempt = answering.submit(*place, typed)
        if index not in attempt.answers:
            is_command = typed.startswith("/")
            fault = (
                "" if is_command else answering.preview(attempt.task.problem, index, typed).fault
            )
            if fault:
                show(self.out, printable(f"Not marked. {fault}"), 4, "magenta")
            show(self.out, f"Type an answer, or {COMMANDS}.", 4, "dim")
        return attempt

    def _wants_another(self, attempt: Attempt) -> bool:
        while True:
            self.out.print(
                "\nEnter: next · a: another like this · s: solution · q: quit", style="dim"
            )
            match self._line("> ").lower().lstrip("/"):
                case "" | "n" | "next":
                    return False
                case "a" | "another":
                    return True
                case "s" | "show" | "solution":
                    for part in attempt.task.parts:
                        screen.show_solution(self.out, part)
                case "q" | "quit":
                    raise Stop

    def _read(self) -> str:
        """An answer, which goes on over several lines while a square bracket is open."""
        lines = [self._line("> ")]
        while lines[-1] and sum(line.count("[") - line.count("]") for line in lines) > 0:
            lines.append(self._line("... "))
            if lines[-1].startswith("/"):
                return lines[-1]
        return "\n".join(lines).strip()

    def _line(self, prompt: str) -> str:
        line = input(prompt).strip()
        if not sys.stdin.isatty():
            self.out.print(printable(line))
        if line.lower() == "/quit":
            raise Stop
        return line.encode(errors="replace").decode()  # a byte that the terminal's encoding lacks

    def _open_figures(self, attempt: Attempt, blocks: Sequence[Block]) -> None:
        if figures := needed_figures(blocks):
            path = (data_folder() / "figure.html").absolute()
            files.write(
                path, html.render("figure", title=attempt.task.problem.title, blocks=figures)
            )
            self.out.print(f"The figure is at {path.as_uri()}", style="dim", soft_wrap=True)
            if self.figures:
                desktop.open_page(path.as_uri())
