"""The practice loop in the terminal."""

import secrets
from functools import partial

from mlexam.exam.blueprint import Blueprint
from mlexam.families import registry
from mlexam.practice import answering, blueprints, lessons, rounds
from mlexam.practice.history import History
from mlexam.practice.records import REASONS, Attempt, Round
from mlexam.terminal import screen, written
from mlexam.terminal.asking import Asker, Stop, is_command
from mlexam.terminal.cards import show_card
from mlexam.terminal.console import show
from mlexam.terminal.words import printable
from mlexam.writers.plain import plain

COMMANDS = "/hint, /card (the method card), /show (the solution), /skip (this problem) or /quit"
WELCOME = f"In place of an answer you can type {COMMANDS}."
AGAIN = "Try once more. You can also type /hint, or /show for the solution."
WRITE_FIRST = "Write your answer and then /done, or type /paper, /skip (this problem) or /quit."


class Drill:
    def __init__(
        self, history: History, round: Round, ask: Asker, blueprint: Blueprint | None
    ) -> None:
        self.history, self.round, self.blueprint = history, round, blueprint
        self.ask, self.out, self.sheet = ask, ask.out, history.sheet(round)

    def play(self) -> None:
        history, round, figures = self.history, self.round, self.ask.figures
        begun = history.attempts(round)
        is_open = begun and begun[-1].next_part is not None
        is_open = is_open and (figures or bool(self.sheet) or not begun[-1].task.needs_figure)
        attempt = rounds.advance(history, round, len(begun) - bool(is_open), figures)
        screen.show_welcome(self.out, round, self.sheet, WELCOME)
        section = None
        while attempt:
            if self.sheet and section != (
                section := blueprints.section_of(self.sheet, attempt.task)
            ):
                screen.show_section(self.out, section)
            if self._solve(attempt) and self._wants_another(attempt):
                attempt = rounds.another(history, round, attempt, self.blueprint)
            else:
                attempt = rounds.advance(history, round, attempt.position, figures)
        screen.show_round(self.out, history.attempts(round))

    def _status(self, attempt: Attempt) -> str:
        if self.sheet:
            where = f"{attempt.task.place} of {len(self.sheet.problems)}"
        else:
            before = self.history.attempts(self.round)[: attempt.position - 1]
            where = f"{max(self.round.minutes - rounds.minutes_used(before), 0):.0f} min left"
        return f"{REASONS[attempt.task.reason]} · {where}"

    def _solve(self, attempt: Attempt) -> bool:
        """Ask each part, unless the problem is skipped."""
        screen.show_problem(self.out, attempt, self._status(attempt))
        self.ask.show_stem(attempt)
        for index, part in enumerate(attempt.task.parts):
            self.ask.show_part(attempt, index)
            shown = None
            while attempt.is_open(index):
                if index == attempt.retrying and not shown:
                    screen.show_answer(self.out, shown := attempt.answers[index])
                    show(self.out, AGAIN, 4, "dim")
                typed = self._write(attempt, index) if part.is_written else self.ask.answer()
                if typed.lower() == "/skip":
                    return False
                attempt = self._act(attempt, index, typed)
            second = attempt.second_tries.get(index)
            answer = second or attempt.answers[index]
            if index in attempt.drafts:
                show(self.out, "This part was answered elsewhere first, and that answer stands.", 4)
            if second or not shown:
                screen.show_answer(self.out, answer, is_second=bool(second))
            if part.is_written:
                attempt = written.mark_own(self.history, self.round, attempt, index, self.ask)
            elif answer.verdict != "correct":
                screen.show_solution(self.out, part, not attempt.awaits_explanation(index))
        return True

    def _write(self, attempt: Attempt, index: int) -> str:
        if draft := attempt.draft(index):
            screen.show_typed(self.out, draft)
        keep = partial(answering.keep_draft, self.history, self.round, attempt.position, index)
        return self.ask.prose(keep, draft)

    def _act(self, attempt: Attempt, index: int, typed: str) -> Attempt:
        place, part = (self.history, self.round, attempt.position, index), attempt.task.parts[index]
        if typed.lower() in ("/hint", "?"):
            hint = f"Hint: {plain(part.hint)}" if part.hint else "This part has no hint."
            show(self.out, hint, 4, "cyan")
            return answering.take_hint(*place)
        if typed.lower() == "/card":
            self._show_card(attempt)
            screen.show_problem(self.out, attempt, self._status(attempt))
            screen.show_part(self.out, part, index)
            return attempt
        if typed.lower() == ("/paper" if part.is_written else "/show"):
            return answering.submit(*place, None)
        typed = "" if is_command(typed) else typed
        is_second, attempt = index == attempt.retrying, answering.submit(*place, typed)
        if index not in attempt.answers or (is_second and attempt.is_open(index)):
            if fault := answering.preview(attempt.task.problem, index, typed).fault:
                show(self.out, printable(f"Not marked. {fault}"), 4, "magenta")
            which = "another" if is_second else "an"
            advice = WRITE_FIRST if part.is_written else f"Type {which} answer, or {COMMANDS}."
            show(self.out, advice, 4, "dim")
        return attempt

    def _show_card(self, attempt: Attempt) -> None:
        family, seed = attempt.task.problem.family, secrets.token_hex(4)
        if registry.has(family):
            show_card(self.out, lessons.lesson(self.history, family, seed, self.blueprint))
        else:
            show(self.out, "This problem has no method card.", 4, "cyan")

    def _wants_another(self, attempt: Attempt) -> bool:
        is_offered = rounds.has_another(self.round, attempt.task, self.blueprint)
        keys = f"Enter: next{' · a: another like this' * is_offered} · s: solution · q: quit"
        while True:
            self.out.print(f"\n{keys}", style="dim")
            match self.ask.line().lower().lstrip("/"):
                case "" | "n" | "next":
                    return False
                case "a" | "another" if is_offered:
                    return True
                case "s" | "show" | "solution":
                    for part in attempt.task.parts:
                        screen.show_solution(self.out, part)
                case "q" | "quit":
                    raise Stop
