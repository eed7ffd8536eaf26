"""Reads, marks and records the answer to one part."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from msgspec import structs

from mlexam.answers import KINDS, Reading
from mlexam.answers.kinds.matrix import UNSTATED
from mlexam.grader import marking
from mlexam.grader.answer_files import Answer
from mlexam.grader.carrying import Carry
from mlexam.grader.follow_through import FollowThrough
from mlexam.practice import entry
from mlexam.practice.history import History
from mlexam.practice.records import Answered, Attempt, Round, SelfMark
from mlexam.records.exam import RULES, Credit, Part, Problem
from mlexam.records.marks import PartMark
from mlexam.writers.wording import DONT_KNOW, wanted

FULL_CREDIT = Credit(Fraction(1), partial=True, method=True, rules=RULES)


class NoSuchPart(LookupError):
    pass


class Preview(NamedTuple):
    """How an answer reads, and what is amiss with it. The key plays no part in it."""

    read_as: str = ""
    read_latex: str = ""
    fault: str = ""

    def as_row(self) -> "Preview":
        """A vector laid out as its boxes are."""
        return self._replace(read_latex=self.read_latex.replace(r" \\ ", " & "))


def preview(problem: Problem, index: int, typed: str) -> Preview:
    form = entry.asked_form(problem.parts[index])
    if KINDS[form.kind].is_written:
        return Preview(typed.strip())
    part = structs.replace(problem.parts[index], form=form)
    reading = marking.read_part(problem, part, Answer(typed, ""))
    if not isinstance(reading, Reading):
        return Preview(_declined(part, typed, reading.verdict), "", reading.message)
    # Where the question prints the shape, another shape is an accident of typing.
    fits = form.shape in (reading.shape, UNSTATED)
    fault = "" if fits else f"This part asks for {wanted(form)}."
    if reading.gaps and not fault:
        count = len(reading.gaps)
        fault = "One entry is empty." if count == 1 else f"{count} entries are empty."
    return Preview(reading.text, reading.latex, fault)


def _declined(part: Part, typed: str, verdict: str) -> str:
    """To the grader "Don't know" is a blank, but it is an answer to the question."""
    return DONT_KNOW if part.form.dont_know and typed.strip() and verdict == "blank" else ""


def keep_draft(
    history: History,
    round: Round,
    position: int,
    index: int,
    typed: str,
    at: float | None = None,
    started: float | None = None,
) -> Attempt:
    """Return the attempt as it was found.

    A draft that was held up says when it was typed, and when its attempt was started, since
    the history may have been replaced by one with other problems in the same places.
    """
    with history.transaction():
        attempt = _current(history, round, position, index)
        if started not in (None, attempt.started):
            raise NoSuchPart
        _keep(history, attempt, index, typed, at)
        return attempt


def _keep(history: History, attempt: Attempt, index: int, typed: str, at: float | None) -> None:
    now, draft = history.now(), attempt.drafts.get(index)
    at = at if at is not None and at < now else now
    is_stale = draft and at < draft.at <= now
    tries = (each[index].typed for each in (attempt.answers, attempt.second_tries) if index in each)
    is_known = not attempt.is_open(index) and typed in ("", *tries)
    if not (is_stale or is_known or typed == attempt.draft(index)):
        history.put_draft(attempt, index, typed, at)


def take_hint(history: History, round: Round, position: int, index: int) -> Attempt:
    with history.transaction():
        attempt = _current(history, round, position, index)
        is_first_try = index == attempt.next_part and index not in attempt.answers
        if is_first_try and attempt.task.parts[index].hint:
            history.put_hint(attempt, index)
        return attempt


def submit(history: History, round: Round, position: int, index: int, typed: str | None) -> Attempt:
    """Mark the next part, or give it up if `typed` is None, and return the attempt as it then is.

    Giving up keeps the draft, unmarked, to set beside the solution. For a written part, it says
    that the answer is on paper.
    A part's first answer is the one that counts. If it is wrong, the part stays open for a second.
    Any other, and one that cannot be read, is kept as a draft.
    """
    with history.transaction():
        attempt = _current(history, round, position, index)
        if attempt.retrying == index - 1:  # going on gives the second try up
            history.end_retry(attempt)
            attempt = _current(history, round, position, index)
        reading = preview(attempt.task.problem, index, typed or "")
        first = attempt.answers.get(index)
        is_new = reading.read_as not in ("", first and first.read_as) and not reading.fault
        if index == attempt.next_part and (typed is None or is_new):
            _try(history, round, attempt, index, typed)
        elif typed:
            _keep(history, attempt, index, typed, None)
        return _current(history, round, position, index)


def _try(history: History, round: Round, attempt: Attempt, index: int, typed: str | None) -> None:
    is_second, problem = index == attempt.retrying, attempt.task.problem
    if is_second:
        history.end_retry(attempt)
    if is_second and typed is None:
        return
    latest = {**attempt.answers, **attempt.second_tries}
    so_far = {i: answer.typed for i, answer in latest.items() if answer.read_as}
    sheet = history.sheet(round)
    marks = mark(problem, so_far | {index: typed or ""}, sheet.credit if sheet else FULL_CREDIT)
    part = problem.parts[index]
    answer = answered(part, marks[index], history.now())
    history.put_answer(attempt, index, replace(answer, typed=typed or attempt.draft(index)))
    if answer.verdict in ("wrong", "partial") and not is_second and tries_at(part, 2) > 1:
        history.put_retry(attempt, index)
        history.put_draft(attempt, index, answer.typed)


def tries_at(part: Part, most: int) -> int:
    """A single choice has fewer tries than options, or the last would be free."""
    kind = KINDS[part.form.kind]
    if part.is_written:
        return 1
    if kind.input not in ("radio", "menus"):
        return most
    return max(1, min(most, len({*kind.options(part.form)} - {part.form.dont_know}) - 1))


def mark_own(
    history: History, round: Round, position: int, index: int, lines: Collection[int]
) -> Attempt:
    """Record the rubric lines that a student says they earned. A later self-mark replaces it."""
    with history.transaction():
        attempt = _current(history, round, position, index)
        rubric = attempt.task.parts[index].rubric
        if not (rubric and index in attempt.answers and {*lines} <= {*range(len(rubric))}):
            raise NoSuchPart
        ticked = tuple(sorted({*lines}))
        earned = sum((rubric[line].points for line in ticked), Fraction(0))
        history.put_self_mark(attempt, index, SelfMark(ticked, earned))
        return _current(history, round, position, index)


def mark(
    problem: Problem,
    typed: Mapping[int, str],
    credit: Credit = FULL_CREDIT,
    carry: Carry = "any",
    number: int = 1,
) -> list[PartMark]:
    given = [Answer(typed.get(index, ""), "") for index in range(len(problem.parts))]
    return marking.mark_problem(number, problem, given, credit, FollowThrough(problem), carry)


def answered(part: Part, mark: PartMark, at: float) -> Answered:
    return Answered(
        typed=mark.typed,
        read_as=mark.read_as or _declined(part, mark.typed, mark.verdict),
        read_latex=mark.read_latex,
        verdict=mark.verdict,
        score=mark.score,
        max_score=mark.max_score,
        slip=mark.slip,
        message=mark.message,
        tests=tuple(slip.id for slip in part.slips),
        at=at,
    )


def _current(history: History, round: Round, position: int, index: int) -> Attempt:
    attempt = history.attempt(round, position)
    if attempt is None or index >= attempt.task.asked:
        raise NoSuchPart
    return attempt
