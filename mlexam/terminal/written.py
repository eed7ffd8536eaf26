"""A student marks their own written answers in the terminal."""

from mlexam.practice import answering
from mlexam.practice.history import History
from mlexam.practice.records import Attempt, Round
from mlexam.terminal import screen
from mlexam.terminal.asking import Asker
from mlexam.terminal.console import show


def mark_own(history: History, round: Round, attempt: Attempt, index: int, ask: Asker) -> Attempt:
    part = attempt.task.parts[index]
    screen.show_solution(ask.out, part)
    ask.open(attempt, attempt.task.needed_pictures(part.work))
    if index in attempt.to_mark:
        advice = (
            "Which lines of the rubric did you earn? Type their numbers, all or none. "
            "To mark it later, press Enter."
        )
        show(ask.out, advice, 4, "dim")
        count = len(part.rubric)
        lines = ask.numbers(count, {"": None, "0": [], "none": [], "all": [*range(count)]})
        if lines is not None:
            attempt = answering.mark_own(history, round, attempt.position, index, lines)
    screen.show_self_mark(ask.out, attempt, index)
    return attempt


def mark_waiting(history: History, ask: Asker) -> None:
    """Every written part that is not marked, from the newest round back."""
    waiting = {id for id, written in history.written().items() if written.unmarked}
    if not waiting:
        ask.out.print("No written part is waiting to be marked.")
    for round in (round for round in reversed(history.rounds()) if round.id in waiting):
        for attempt in (attempt for attempt in history.attempts(round) if attempt.to_mark):
            screen.show_problem(ask.out, attempt)
            ask.show_stem(attempt)
            for index in range(attempt.to_mark[-1] + 1):  # an earlier part may be what it is about
                ask.show_part(attempt, index)
                screen.show_answer(ask.out, attempt.answers[index])
                if index in attempt.to_mark:
                    mark_own(history, round, attempt, index, ask)
        screen.show_round(ask.out, history.attempts(round))
