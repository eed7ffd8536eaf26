"""Whole exams in the history: timed mocks, and graded answer files that a student adds."""

from collections.abc import Sequence
from pathlib import Path

from mlexam.exam.drawing import draw_exam
from mlexam.practice import answering, blueprints, scopes
from mlexam.practice.history import History, open_history
from mlexam.practice.records import Answered, Attempt, Draft, Outcome, Round, Scope
from mlexam.records.exam import Exam, part_id
from mlexam.records.marks import Marks

GRACE = 10  # seconds for the last answers to arrive


def start_mock(
    history: History, scope: Scope, minutes: int, seed: str, token: str | None = None
) -> Round:
    with blueprints.quietly():  # the page shows the time that it does take
        exam = draw_exam(scopes.blueprint(scope, minutes), seed)
    with history.transaction():
        round = history.add_round(seed, "mock", scope, exam.minutes, token)
        history.add_whole(round, exam)
    return round


def is_short(round: Round, asked: int) -> bool:
    """Whether a mock is well under the minutes that were asked for."""
    return round.minutes < 0.85 * asked


def why_short(round: Round, asked: int) -> str:
    return (
        f"This lasts {round.minutes} minutes, and not {asked}, because no more problems from these "
        "topics fit in the time. Concept questions are not repeated, and no problem is cut short."
    )


def unfinished_parts(attempts: Sequence[Attempt], may_be_on_paper: bool = True) -> dict[str, str]:
    """Each part of a mock that is empty, partly empty or unreadable, with what is amiss."""
    found = {}
    for attempt in attempts:
        for index, part in enumerate(attempt.task.parts):
            is_excused = part.is_written and may_be_on_paper
            empty = "Nothing is typed, which is fine if it is on paper." * is_excused
            read = answering.preview(attempt.task.problem, index, attempt.draft(index))
            if read.fault or not read.read_as:
                found[part_id(attempt.position, index)] = read.fault or empty or "No answer."
    return found


def hand_in(history: History, round: Round) -> None:
    """Mark a mock's drafts. If it was handed in already, those marks stand."""
    with history.transaction():
        sheet = history.sheet(round)
        for attempt in history.attempts(round):
            if not attempt.answers:
                for index, answer in _marked_drafts(attempt, sheet).items():
                    history.put_answer(attempt, index, answer)
        history.finish(round)


def outcomes(history: History) -> list[Outcome]:
    """Each problem met, oldest first, with each mock whose time is up marked as it stands.

    Such a mock is not handed in here, because a browser may still hold answers that it could not
    send, and carrying an error may need a blueprint that is not loaded.
    """
    found = {(outcome.round, outcome.position): outcome for outcome in history.outcomes()}
    for round in history.unfinished("mock"):
        if round.deadline < history.now():
            sheet = history.sheet(round)
            for attempt in history.attempts(round):
                place, answers = (round.id, attempt.position), _marked_drafts(attempt, sheet)
                found[place] = found[place].given(answers, attempt.task.asked)
    return sorted(found.values(), key=lambda outcome: outcome.at)


def late_answers(round: Round, attempts: Sequence[Attempt]) -> int:
    answers = (answer for attempt in attempts for answer in attempt.answers.values())
    late = [answer for answer in answers if answer.typed and answer.at > round.deadline + GRACE]
    return len(late) if round.kind == "mock" else 0


def add_to_history(exam: Exam, marks: Marks, path: Path | None = None) -> bool:
    """Say whether it was added. Only the first marking counts, since it showed the keys."""
    prose = [mark for mark in marks.parts if mark.verdict == "written"]
    has_answers = any(mark.read_as for mark in marks.parts) or any(mark.typed for mark in prose)
    if not has_answers and len(prose) < len(marks.parts):  # or else all of it may be on paper
        return False
    with open_history(path) as history, history.transaction():
        round = history.add_round(exam.code, "exam", Scope(), exam.minutes)
        attempts = history.add_whole(round, exam)
        if round.finished is not None:
            return False
        history.put_sheet(round, exam)
        places = ((attempt, index) for attempt in attempts for index in range(attempt.task.asked))
        for (attempt, index), mark in zip(places, marks.parts, strict=True):
            answer = answering.answered(attempt.task.parts[index], mark, history.now())
            history.put_answer(attempt, index, answer)
        history.finish(round)
    return True


def _marked_drafts(attempt: Attempt, sheet: Exam | None) -> dict[int, Answered]:
    """An instructor's sheet is marked just as `mlexam grade` would mark it."""
    problem, nothing = attempt.task.problem, Draft("", attempt.started)
    typed = {index: draft.typed for index, draft in attempt.drafts.items()}
    if sheet:
        marks = answering.mark(problem, typed, sheet.credit, "earned")
    else:
        marks = answering.mark(problem, typed)
    return {
        index: answering.answered(part, mark, attempt.drafts.get(index, nothing).at)
        for index, (part, mark) in enumerate(zip(problem.parts, marks, strict=True))
    }
