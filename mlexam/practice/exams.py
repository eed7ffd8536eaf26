"""Whole exams in the history: timed mocks, and graded answer files that a student adds."""

import warnings
from collections.abc import Sequence

from mlexam.errors import MlexamWarning
from mlexam.exam.drawing import draw_exam
from mlexam.practice import answering, scopes
from mlexam.practice.history import History, open_history
from mlexam.practice.records import Attempt, Draft, Round, Scope, Task
from mlexam.records.exam import Exam, part_id
from mlexam.records.marks import Marks

GRACE = 10  # seconds for the last answers to arrive


def start_mock(
    history: History, scope: Scope, minutes: int, seed: str, token: str | None = None
) -> Round:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MlexamWarning)  # the page shows the time that it does take
        exam = draw_exam(scopes.blueprint(scope, minutes), seed)
    with history.transaction():
        round = history.add_round(seed, "mock", scope, exam.minutes, token)
        _attempts(history, round, exam)
    return round


def unfinished_parts(attempts: Sequence[Attempt]) -> dict[str, str]:
    """Each part of a mock that is empty, partly empty or unreadable, with what is amiss."""
    found = {}
    for attempt in attempts:
        for index in range(attempt.task.asked):
            read = answering.preview(attempt.task.problem, index, attempt.draft(index))
            if read.fault or not read.read_as:
                found[part_id(attempt.position, index)] = read.fault or "It has no answer."
    return found


def hand_in(history: History, round: Round) -> None:
    """Mark a mock's drafts. If it was handed in already, those marks stand."""
    with history.transaction():
        for attempt in history.attempts(round):
            if not attempt.answers:
                _mark_drafts(history, attempt)
        history.finish(round)


def late_answers(round: Round, attempts: Sequence[Attempt]) -> int:
    answers = (answer for attempt in attempts for answer in attempt.answers.values())
    late = [answer for answer in answers if answer.typed and answer.at > round.deadline + GRACE]
    return len(late) if round.kind == "mock" else 0


def add_to_history(exam: Exam, marks: Marks) -> bool:
    """Say whether it was added. Only the first marking counts, since it showed the keys."""
    if not any(mark.read_as for mark in marks.parts):
        return False
    with open_history() as history, history.transaction():
        round = history.add_round(exam.code, "exam", Scope(), exam.minutes)
        attempts = _attempts(history, round, exam)
        if round.finished is not None:
            return False
        places = ((attempt, index) for attempt in attempts for index in range(attempt.task.asked))
        for (attempt, index), mark in zip(places, marks.parts, strict=True):
            answer = answering.answered(attempt.task.parts[index], mark, history.now())
            history.put_answer(attempt, index, answer)
        history.finish(round)
    return True


def _attempts(history: History, round: Round, exam: Exam) -> list[Attempt]:
    tasks = (Task(problem, len(problem.parts), "exam") for problem in exam.problems)
    attempts = history.attempts(round)
    return attempts or [history.add_attempt(round, *pair) for pair in enumerate(tasks, 1)]


def _mark_drafts(history: History, attempt: Attempt) -> None:
    problem, nothing = attempt.task.problem, Draft("", attempt.started)
    marks = answering.mark(problem, {index: draft.typed for index, draft in attempt.drafts.items()})
    for index, (part, mark) in enumerate(zip(problem.parts, marks, strict=True)):
        at = attempt.drafts.get(index, nothing).at
        history.put_answer(attempt, index, answering.answered(part, mark, at))
