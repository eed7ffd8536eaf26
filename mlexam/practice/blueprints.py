"""Rounds on an instructor's blueprint.

A round stores its whole sheet, so it can be finished without the file. Only drawing needs the
blueprint, and that comes from the command line: the history holds its hash, and never its path.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from msgspec import json
from msgspec.structs import replace

from mlexam.errors import MlexamWarning
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_exam, draw_sheet, lay_out
from mlexam.exam.planning import plan
from mlexam.practice import scopes
from mlexam.practice.history import History
from mlexam.practice.records import Attempt, Kind, Round, Scope, Task
from mlexam.records.decisions import fingerprint
from mlexam.records.exam import Exam, Problem
from mlexam.writers import wording
from mlexam.writers.arrange import Section, sections


@contextmanager
def quietly() -> Iterator[None]:
    """Warnings about a blueprint are for its author, and some of them quote a key."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MlexamWarning)
        yield


def scope_of(blueprint: Blueprint) -> Scope:
    digest = fingerprint(json.encode(blueprint, enc_hook=str).decode())
    return Scope(once=True, title=blueprint.title, blueprint=digest)


def start(
    history: History,
    blueprint: Blueprint,
    kind: Kind,
    seed: str,
    token: str | None = None,
    minutes: int | None = None,
) -> Round:
    scopes.blueprint(Scope(), minutes)  # which refuses a time that is too long
    with quietly():
        exam = draw_exam(blueprint, seed)
    exam = replace(exam, minutes=minutes or exam.minutes)
    with history.transaction():
        round = history.add_round(seed, kind, scope_of(blueprint), exam.minutes, token)
        history.put_sheet(round, exam)
        if kind == "mock":
            history.add_whole(round, exam)
    return round


def rules(sheet: Exam) -> list[tuple[str, str]]:
    """Those at the head of its paper, except that here nobody else marks the written parts."""
    own = "You mark these yourself against a rubric, and those marks are not in your score."
    found = wording.rules(sheet)
    return [(name, own if rule == wording.WRITTEN_RULE else rule) for name, rule in found]


def next_task(sheet: Exam, attempts: list[Attempt]) -> Task | None:
    place = 1 + max((attempt.task.place for attempt in attempts), default=0)
    if place > len(sheet.problems):
        return None
    problem = sheet.problems[place - 1]
    return Task(problem, len(problem.parts), "set", place)


def section_of(sheet: Exam, task: Task) -> Section | None:
    begun = [section for number, section in sections(sheet).items() if number <= task.place]
    return begun[-1] if begun else None


def can_redraw(blueprint: Blueprint, round: Round, task: Task) -> bool:
    """Whether this is the round's blueprint, and leaves the task's numbers open."""
    if not task.problem.family or scope_of(blueprint) != round.scope:
        return False
    return not blueprint.problems or plan(blueprint, round.seed)[task.place - 1].entry.given is None


def redrawn(blueprint: Blueprint, round: Round, task: Task, position: int) -> Iterator[Problem]:
    """Ever more draws of the task's place, with its parts, points and form."""
    blueprint = replace(blueprint, concepts=replace(blueprint.concepts, same=False))
    with quietly():
        place = lay_out(blueprint, round.seed)[task.place - 1]
    for number in count():
        with quietly():
            sheet = draw_sheet(blueprint, [place], round.seed, "another", position, number)
        yield sheet.problems[0]
