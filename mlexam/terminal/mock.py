"""A timed mock exam in the terminal, which shows nothing until it is handed in."""

from contextlib import suppress
from functools import partial

from mlexam.practice import answering, exams
from mlexam.practice.history import History
from mlexam.practice.records import Attempt, Round
from mlexam.records.exam import part_id
from mlexam.terminal import screen, written
from mlexam.terminal.asking import Asker, is_command
from mlexam.terminal.console import show
from mlexam.terminal.words import printable
from mlexam.writers import arrange

COMMANDS = "Enter goes to the next part. You can also type /clear, /review (to hand in) or /quit."


class Review(Exception):
    """The student wants to go straight to handing in."""


class Mock:
    def __init__(self, history: History, round: Round, ask: Asker) -> None:
        self.history, self.round, self.ask, self.out = history, round, ask, ask.out
        self.sheet = history.sheet(round)
        self.sections = arrange.sections(self.sheet) if self.sheet else {}

    def play(self) -> None:
        screen.show_welcome(self.out, self.round, self.sheet, COMMANDS)
        with suppress(Review):
            for attempt in self.history.attempts(self.round):
                self._sit(attempt, [i for i in range(attempt.task.asked) if not attempt.draft(i)])
        while self._left() > 0 and (place := self._to_change()):
            with suppress(Review):
                self._sit(place[0], [place[1]])
        if self._left() <= 0:
            self.out.print("\nThe time is up.", style="bold")
        exams.hand_in(self.history, self.round)
        self._give_back()

    def _left(self) -> float:
        return (self.round.deadline - self.history.now()) / 60

    def _sit(self, attempt: Attempt, parts: list[int]) -> None:
        if parts and self._left() > 0:
            attempt = attempt.as_sat(self.sheet)
            screen.show_section(self.out, self.sections.get(attempt.position))
            screen.show_problem(self.out, attempt, f"{self._left():.0f} min left")
            self.ask.show_stem(attempt)
            for index in range(parts[-1] + 1):  # earlier parts may hold what a later one needs
                if self._left() > 0:
                    self.ask.show_part(attempt, index)
                    if draft := attempt.draft(index):
                        screen.show_typed(self.out, draft)
                    if index in parts:
                        self._answer(attempt, index)

    def _answer(self, attempt: Attempt, index: int) -> None:
        keep = partial(answering.keep_draft, self.history, self.round, attempt.position, index)
        is_written = attempt.task.parts[index].is_written
        while (
            typed := self.ask.prose(keep, attempt.draft(index)) if is_written else self.ask.answer()
        ):
            if typed.lower() in ("/skip", "/paper"):
                return
            if typed.lower() in ("/review", "/hand-in"):
                raise Review
            if typed.lower() == "/clear":
                keep("")
                return
            if is_command(typed):
                show(self.out, COMMANDS, 4, "dim")
                attempt = self.history.attempts(self.round)[attempt.position - 1]
                continue
            keep(typed)
            if not (fault := answering.preview(attempt.task.problem, index, typed).fault):
                return
            show(self.out, printable(f"{fault} Type it again, or press Enter."), 4, "magenta")

    def _to_change(self) -> tuple[Attempt, int] | None:
        """The part that the student names, or None to hand in."""
        attempts = self.history.attempts(self.round)
        places = {part_id(a.position, i): (a, i) for a in attempts for i in range(a.task.asked)}
        self.out.print()
        for name, fault in exams.unfinished_parts(attempts).items():
            show(self.out, printable(f"{name}: {fault}"), 2, "magenta")
        while True:
            advice = "To change an answer, type its part, such as 1a. To finish, type /hand-in."
            self.out.print(f"{max(self._left(), 0):.0f} min left. {advice}", style="bold")
            line = self.ask.line().lower()
            if line in places or line in ("/hand-in", "hand in") or self._left() <= 0:
                return places.get(line)

    def _give_back(self) -> None:
        for attempt in self.history.attempts(self.round):
            screen.show_problem(self.out, attempt)
            for index, part in enumerate(attempt.task.parts):
                answer = attempt.answers[index]
                screen.show_part(self.out, part, index, is_open=False)
                screen.show_answer(self.out, answer)
                if part.is_written:
                    written.mark_own(self.history, self.round, attempt, index, self.ask)
                elif answer.verdict != "correct":
                    screen.show_solution(self.out, part)
        attempts = self.history.attempts(self.round)
        screen.show_round(self.out, attempts, exams.late_answers(self.round, attempts))
