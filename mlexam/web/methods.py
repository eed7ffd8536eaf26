"""The catalogue of methods, their cards, and formula sheets."""

import secrets
from io import BytesIO
from itertools import groupby
from urllib.parse import urlencode

from flask import Blueprint, abort, request, send_file
from flask.typing import ResponseReturnValue as Reply

from mlexam.families import registry
from mlexam.practice import formulas, lessons, scopes, syllabus
from mlexam.practice.history import History
from mlexam.web import papers
from mlexam.web.opened import named_blueprint, with_history
from mlexam.web.pages import page
from mlexam.web.picking import picked, picker
from mlexam.writers import pdf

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
        abort(404, "There is no such method card. The Method cards page lists them all.")
    seed = request.args.get("example", secrets.token_hex(4))[:40]
    printed = [problem for exam in papers.unmarked(history) for problem in exam.problems]
    name, place = request.args.get("option", ""), request.args.get("value", -1, type=int)
    values = registry.listing(family).options.get(name, ())
    options = {name: values[place]} if 0 <= place < len(values) else {}
    return page(
        "method",
        lesson=lessons.lesson(history, family, seed, named_blueprint(), printed, options),
        back=lessons.open_attempt(history, family),
        minutes=syllabus.usual(history)[1],
    )


@routes.get("/formulas")
@with_history
def choose_formulas(history: History) -> Reply:
    weakest = list(map(registry.listing, formulas.weakest(history)))
    return page("formulas", weakest=weakest, **picker(history))


@routes.get("/formulas/sheet")
@with_history
def formula_sheet(history: History) -> Reply:
    if "weakest" in request.args:
        sheet = formulas.for_weakest(history)
    else:
        sheet = formulas.for_scope(picked(request.args))
    if request.args.get("format") == "pdf":
        return send_file(BytesIO(pdf.formulas_pdf(*sheet)), download_name="formulas.pdf")
    asked = urlencode(request.args.to_dict(flat=False) | {"format": ["pdf"]}, doseq=True)
    return page("formula_sheet", sheet=sheet, as_pdf=f"{request.path}?{asked}")
