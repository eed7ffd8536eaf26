"""My mistakes, and the problems behind each count."""

import secrets
from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.families import registry
from mlexam.practice import exams, mistakes, progress, rounds, syllabus
from mlexam.practice.history import History
from mlexam.practice.records import Outcome, Scope
from mlexam.web.frame import go_to
from mlexam.web.opened import form_token, with_history
from mlexam.web.pages import page

MISTAKES_A_PAGE, PROBLEMS_A_PAGE = 10, 40
FILTERS = ("topic", "family", "slip", "due")

T = TypeVar("T")

routes = Blueprint("back", __name__)


class Pages(NamedTuple):
    number: int
    last: int
    items: int

    def address(self, number: int) -> str:
        return f"{request.path}?{urlencode(_filters() | {'page': number})}"


@routes.get("/mistakes")
@with_history
def show_mistakes(history: History) -> Reply:
    groups = mistakes.grouped(_outcomes(history))
    groups = [group for group in groups if request.args.get("slip") in (None, group.slip)]
    shown, pages = _paged([(g, miss) for g in groups for miss in g.misses], MISTAKES_A_PAGE)
    return page(
        "mistakes",
        runs=[list(run) for _, run in groupby(enumerate(shown), lambda one: id(one[1][0]))],
        attempts=[mistakes.attempt_of(history, miss) for _, miss in shown],
        slips=[group for group in groups if group.slip],
        pages=pages,
        filters=_filters(),
    )


@routes.post("/mistakes/another")
@with_history
def another(history: History) -> Reply:
    family, slip = request.form.get("family", ""), request.form.get("slip") or None
    if not registry.has(family):
        abort(404, "That family of problems is not installed.")
    scope = syllabus.scope_for(history, Scope(families=(family,), once=True))
    round = rounds.start_like(history, scope, slip, secrets.token_hex(8), form_token())
    return go_to("app.show_round", round=round.id)


@routes.get("/problems")
@with_history
def show_problems(history: History) -> Reply:
    found = _outcomes(history)
    if "due" in request.args:
        latest = {outcome.family: outcome for outcome in found}
        found = [latest[name] for name in progress.summary(history)["due"] if name in latest]
    shown, pages = _paged(found[::-1], PROBLEMS_A_PAGE)
    return page("problems", outcomes=shown, pages=pages, filters=_filters())


def _filters() -> dict[str, str]:
    return {name: request.args[name] for name in FILTERS if name in request.args}


def _outcomes(history: History) -> list[Outcome]:
    """Those that the address asks for. A topic's count leaves out the fixed questions."""
    topic, family = request.args.get("topic"), request.args.get("family")
    return [
        outcome
        for outcome in exams.outcomes(history)
        if outcome.answers and family in (None, outcome.family)
        if topic is None or (outcome.family and outcome.topic == topic)
    ]


def _paged(items: Sequence[T], size: int) -> tuple[Sequence[T], Pages]:
    last = max(ceil(len(items) / size), 1)
    number = min(max(request.args.get("page", 1, type=int), 1), last)
    return items[(number - 1) * size : number * size], Pages(number, last, len(items))
