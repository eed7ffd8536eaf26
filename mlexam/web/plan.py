"""The exam date, and the plan that leads to it."""

import secrets
from datetime import timedelta

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.exam.blueprint import Blueprint as ExamBlueprint
from mlexam.practice import goals, guidance, plans
from mlexam.practice.agenda import agenda
from mlexam.practice.history import History
from mlexam.practice.records import Scope
from mlexam.web.frame import go_to
from mlexam.web.opened import form_token, named_blueprint, with_history
from mlexam.web.pages import page
from mlexam.web.picking import picked, picker

routes = Blueprint("plan", __name__)


@routes.get("/plan")
@with_history
def show(history: History) -> Reply:
    if not (plan := plans.plan(history)):
        return go_to("plan.edit")
    step = guidance.next_step(history, plan)
    return page("plan", plan=plan, step=step, agenda=agenda, meanings=plans.MEANINGS)


@routes.get("/plan/date")
@with_history
def edit(history: History) -> Reply:
    today, blueprint = goals.today(history), named_blueprint()
    return page(
        "exam_date",
        goal=goals.current(history),
        days=(today + timedelta(1), today + timedelta(goals.MAX_DAYS)),
        limits=(goals.MIN_MINUTES, goals.MAX_MINUTES),
        usual=goals.USUAL_MINUTES,
        named=blueprint and blueprint.title,
        **picker(history),
    )


@routes.post("/plan/date")
@with_history
def save(history: History) -> Reply:
    form = request.form
    on: Scope | ExamBlueprint | None = None
    if form.get("on") == "blueprint":
        on = named_blueprint() or abort(404, "Start mlexam serve with --blueprint for this.")
    elif form.get("on") != "same":
        on = picked(form)
    goals.set_goal(history, form.get("day", ""), form.get("minutes", 0, type=int), on)
    return go_to("plan.show")


@routes.post("/plan/remove")
@with_history
def remove(history: History) -> Reply:
    history.drop_goal()
    return go_to("app.home")


@routes.post("/plan/mock")
@with_history
def start_mock(history: History) -> Reply:
    round = plans.start_mock(history, named_blueprint(), secrets.token_hex(8), form_token())
    return go_to("app.show_round", round=round.id) if round else go_to("plan.show")
