"""The catalogue of methods, and their cards."""

import secrets
from itertools import groupby

from flask import Blueprint, abort, current_app, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.families import registry
from mlexam.practice import lessons, scopes, syllabus
from mlexam.practice.history import History
from mlexam.web import papers
from mlexam.web.pages import page
from mlexam.web.practice import with_history

routes = Blueprint("methods", __name__)


@routes.get("/methods")
@with_history
def catalogue(history: History) -> Reply:
    everything = sorted(registry.listed(), key=lambda one: registry.topic_order(one.topic))
    chosen = history.syllabus()
    own = {family.id for family in scopes.pool(chosen)} if chosen else None
    shown = [one for one in everything if own is None or "all" in request.args or one.id in own]
    return page(
        "methods",
        topics=[(topic, list(run)) for topic, run in groupby(shown, lambda one: one.topic)],
        others=len(everything) - len(shown),
    )


@routes.get("/methods/<family>")
@with_history
def card(history: History, family: str) -> Reply:
    if not registry.has(family):
        abort(404, "There is no such method here. The Methods page lists them.")
    seed = request.args.get("example", secrets.token_hex(4))[:40]
    printed = [problem for exam in papers.unmarked(history) for problem in exam.problems]
    return page(
        "method",
        lesson=lessons.lesson(history, family, seed, current_app.config["BLUEPRINT"], printed),
        back=lessons.open_attempt(history, family),
        minutes=syllabus.usual(history)[1],
    )
