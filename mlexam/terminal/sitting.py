"""What `mlexam practice` does: finds or starts a round, and hands it to its loop."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from mlexam.exam.blueprint import Blueprint
from mlexam.practice import blueprints, exams, plans, rounds, syllabus
from mlexam.practice.history import History, open_history
from mlexam.practice.records import Kind, Round, Scope
from mlexam.system import desktop
from mlexam.terminal import choosing
from mlexam.terminal.asking import Asker, Stop
from mlexam.terminal.console import console
from mlexam.terminal.drill import Drill
from mlexam.terminal.mock import Mock
from mlexam.terminal.plan import show_today


class Request(NamedTuple):
    kind: Kind
    scope: Scope
    blueprint: Blueprint | None
    minutes: int | None
    seed: str | None


@contextmanager
def sitting(figures: bool | None, farewell: str) -> Iterator[tuple[History, Asker]]:
    """The student can leave at any prompt, and is then told the `farewell`."""
    if figures is None:
        figures = sys.stdin.isatty() and desktop.has_screen()
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  # importing it gives `input` the arrow keys
    ask = Asker(console(), figures)
    with open_history() as history:
        try:
            yield history, ask
        except (Stop, EOFError, KeyboardInterrupt):
            ask.out.print(f"\n{farewell}")


def practise(history: History, ask: Asker, request: Request) -> None:
    is_open = request.scope == Scope() and not request.blueprint
    if is_open and sys.stdin.isatty() and not (history.syllabus() or history.rounds()):
        choosing.choose(history, ask, Scope())
    round = _unfinished(history, request) or _start(history, request)
    if round.kind == "practice" and round.scope.is_usual and (plan := plans.plan(history)):
        show_today(ask.out, plan)
    is_asked_for = round.kind == "practice" or request.scope != Scope()  # a plan's mock is not
    if round.scope.once and is_asked_for and not round.scope.blueprint:
        note = "This round leaves your own topics as they are. To change them, use --choose."
        ask.out.print(note, style="dim")
    if round.kind == "mock" and request.minutes and exams.is_short(round, request.minutes):
        ask.out.print(exams.why_short(round, request.minutes), style="dim")
    if round.kind == "mock":
        Mock(history, round, ask).play()
    else:
        Drill(history, round, ask, request.blueprint).play()


def _unfinished(history: History, request: Request) -> Round | None:
    if request.scope != Scope() or request.minutes or request.seed is not None:
        return None
    wanted = request.blueprint and blueprints.scope_of(request.blueprint)
    found = [r for r in history.unfinished(request.kind) if not wanted or r.scope == wanted]
    return found[-1] if found else None


def _start(history: History, request: Request) -> Round:
    kind, scope, blueprint, minutes, seed = request
    seed = secrets.token_hex(8) if seed is None else f"{seed} {len(history.rounds())}"
    if blueprint:
        return blueprints.start(history, blueprint, kind, seed, minutes=minutes)
    if scope == Scope() and not minutes and (plan := plans.plan(history)):
        if kind == "mock" and (mock := plans.start_mock(history, None, seed)):
            return mock
        minutes = plan.minutes_today if kind == "practice" else None
    begin = exams.start_mock if kind == "mock" else rounds.start
    scope, minutes = syllabus.scope_for(history, scope), minutes or syllabus.usual(history)[1]
    return begin(history, scope, minutes, seed)
