"""The app's pages and actions. An action redirects to a page, and is safe to repeat."""

import secrets
from collections.abc import Iterable
from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.practice import (
    answering,
    blueprints,
    exams,
    guidance,
    mistakes,
    plans,
    progress,
    rounds,
    scopes,
    syllabus,
)
from mlexam.practice.history import History
from mlexam.practice.records import Attempt, Kind, Round, Scope, total
from mlexam.records.exam import MAX_PARTS, part_id
from mlexam.web import papers, typed
from mlexam.web.frame import go_to, to
from mlexam.web.opened import form_token, named_blueprint, with_history
from mlexam.web.pages import head, page
from mlexam.web.picking import picked, picker

ROUND = "/rounds/<int(max=999999999):round>"
ATTEMPT = f"{ROUND}/<int(max=999999999):attempt>"
PART = f"{ROUND}/<int(max=999999999):position>/<int(max={MAX_PARTS - 1}):index>"

routes = Blueprint("app", __name__)


@routes.get("/")
@with_history
def home(history: History) -> Reply:
    blueprint, plan = named_blueprint(), plans.plan(history)
    is_new = not (history.syllabus() or history.rounds())  # so choosing topics is the next step
    return page(
        "home",
        plan=plan,
        step=None if is_new else guidance.next_step(history, plan),
        minutes=syllabus.usual(history)[1],
        open_rounds=history.unfinished("mock") + history.unfinished("practice"),
        summary=progress.summary(history),
        papers=[(exam, papers.address(exam.code)) for exam in papers.unmarked(history)],
        blueprint=blueprint and blueprints.scope_of(blueprint),
        **picker(history),
    )


@routes.get("/topics")
@with_history
def show_topics(history: History) -> Reply:
    return page("topics", **picker(history))


@routes.post("/topics")
@with_history
def choose_topics(history: History) -> Reply:
    _choose(history)
    return go_to("app.home")


@routes.get("/progress")
@with_history
def show_progress(history: History) -> Reply:
    step = guidance.next_step(history, plans.plan(history))
    return page("progress", summary=progress.summary(history), step=step)


@routes.post("/rounds")
@with_history
def start(history: History) -> Reply:
    form, seed = request.form, secrets.token_hex(8)
    kind: Kind = "mock" if form.get("kind") == "mock" else "practice"
    token, minutes = form_token(), form.get("minutes", 0, type=int)
    is_on_paper = form.get("kind") == "paper"
    if "blueprint" in form:
        blueprint = named_blueprint() or abort(404, "Start mlexam serve with --blueprint for this.")
        if is_on_paper:
            return to(papers.start(blueprint, token or seed))
        return _to_round(blueprints.start(history, blueprint, kind, seed, token))
    if "choose" in form:
        scope = _choose(history)
    else:
        topics, families = tuple(form.getlist("topic")), tuple(form.getlist("family"))
        asked = Scope(form.get("course") or None, topics, families, once="once" in form)
        scope = syllabus.scope_for(history, asked)
    if is_on_paper:
        return to(papers.start(scopes.blueprint(scope, minutes), token or seed))
    begin = exams.start_mock if kind == "mock" else rounds.start
    round = begin(history, scope, minutes, seed, token)
    return _to_round(round, asked=minutes if exams.is_short(round, minutes) else None)


@routes.get(ROUND)
@with_history
def show_round(history: History, round: Round) -> Reply:
    attempts = history.attempts(round)
    if round.finished is None and round.kind == "practice":
        return _to_attempt(round, attempts[-1] if attempts else rounds.advance(history, round, 0))
    around = head(sheet := history.sheet(round))
    if round.finished is None:
        attempts = [attempt.as_sat(sheet) for attempt in attempts]
        unfinished = exams.unfinished_parts(attempts) if "review" in request.args else {}
        asked = request.args.get("asked", 0, type=int)
        short = exams.why_short(round, asked) if exams.is_short(round, asked) else ""
        return page(
            "mock", round=round, attempts=attempts, unfinished=unfinished, short=short, **around
        )
    blueprint, sat = named_blueprint(), (o for o in history.outcomes() if o.round == round.id)
    return page(
        "results",
        round=round,
        attempts=attempts,
        total=total(answer for attempt in attempts for answer in attempt.answers.values()),
        repair=mistakes.repair(history, sat) if round.kind != "practice" else None,
        late=exams.late_answers(round, attempts),
        can_repeat=blueprint is not None and blueprints.scope_of(blueprint) == round.scope,
        **around,
    )


@routes.post(f"{ROUND}/hand-in")
@with_history
def hand_in(history: History, round: Round) -> Reply:
    if round.kind != "mock":
        abort(404)
    for attempt in history.attempts(round):
        _keep_changes(history, round, attempt.position, range(attempt.task.asked))
    if request.form.get("action") == "review" and exams.unfinished_parts(history.attempts(round)):
        return _to_round(round, review=1)
    exams.hand_in(history, round)
    return _to_round(round)


@routes.get(ATTEMPT)
@with_history
def show_attempt(history: History, round: Round, attempt: Attempt) -> Reply:
    if round.kind != "practice":
        return _to_round(round)
    used, unmarked = rounds.minutes_used(history.attempts(round)), "unmarked" in request.args
    sheet, task, asking = history.sheet(round), attempt.task, attempt.next_part
    marking = request.args.get("marking", type=int)
    return page(
        "problem",
        round=round,
        attempt=attempt,
        used=used,
        unmarked=unmarked,
        marking=marking if marking in attempt.to_mark else None,
        has_hint=asking is not None and bool(task.parts[asking].hint),
        has_another=asking is None and rounds.has_another(round, task, named_blueprint()),
        section=sheet and blueprints.section_of(sheet, task),
        **head(sheet),
    )


@routes.post(ATTEMPT)
@with_history
def move_on(history: History, round: Round, attempt: Attempt) -> Reply:
    if round.kind != "practice":
        abort(404)
    _keep_changes(history, round, attempt.position, range(attempt.task.asked))
    match request.form.get("action"):
        case "another":
            return _to_attempt(round, rounds.another(history, round, attempt, named_blueprint()))
        case "finish":
            history.finish(round)
            return _to_round(round)
    return _to_attempt(round, rounds.advance(history, round, attempt.position))


@routes.post(PART)
@with_history
def answer(history: History, round: Round, position: int, index: int) -> Reply:
    if round.kind != "practice":
        abort(404)
    place, action = (history, round, position, index), request.form.get("action")
    _keep_changes(history, round, position, [index])
    if action == "hint":
        return _to_attempt(round, answering.take_hint(*place))
    text = None if action == "show" else typed.answer(part_id(position, index))
    attempt = answering.submit(*place, text)
    is_first_miss = attempt.retrying == index and "again" not in request.form
    if attempt.is_open(index) and not is_first_miss:
        return _to_attempt(round, attempt, unmarked=1)
    if index in attempt.to_mark:
        return _to_attempt(
            round, attempt, marking=index, _anchor=f"mark-{part_id(position, index)}"
        )
    if attempt.answers[index].verdict == "correct" and index not in attempt.drafts:
        return _to_attempt(round, attempt)
    return _to_attempt(round, attempt, _anchor=f"mark-{part_id(position, index)}")


@routes.post(f"{ROUND}/self-marks")
@with_history
def mark_own(history: History, round: Round) -> Reply:
    """Save the part whose button was pressed, and any other whose ticks were changed."""
    form, pressed, last = request.form, request.form.get("part"), None
    for attempt in history.attempts(round):
        for index in attempt.answers:
            name = part_id(attempt.position, index)
            lines = form.getlist(f"earned-{name}", type=int)
            if name == pressed or " ".join(map(str, lines)) != form.get(f"was-{name}", ""):
                answering.mark_own(history, round, attempt.position, index, lines)
            last = attempt if name == pressed else last
    if last is None:
        abort(404)
    if round.kind == "practice":
        return _to_attempt(round, last)
    return _to_round(round, _anchor=f"mark-{pressed}")


@routes.post(f"{PART}/draft")
@with_history
def draft(history: History, round: Round, position: int, index: int) -> Reply:
    """Save what is being typed, and say how it reads."""
    text, at = typed.answer(part_id(position, index)), request.form.get("at", type=float)
    started = request.args.get("of", type=float)
    attempt = answering.keep_draft(history, round, position, index, text, at, started)
    is_open = attempt.is_open(index)
    shown = page("preview", attempt=attempt, index=index, typed=text, is_open=is_open)
    return shown, 200 if is_open else 409


def _choose(history: History) -> Scope:
    scope = picked(request.form)
    return syllabus.choose(history, scope.course, scope.topics)


def _keep_changes(history: History, round: Round, position: int, parts: Iterable[int]) -> None:
    for index in parts:
        if typed.is_changed(name := part_id(position, index)):
            answering.keep_draft(history, round, position, index, typed.answer(name))


def _to_round(round: Round, **more: Any) -> Reply:
    return go_to("app.show_round", round=round.id, **more)


def _to_attempt(round: Round, attempt: Attempt | None, **more: Any) -> Reply:
    if attempt is None:
        return _to_round(round)
    return go_to("app.show_attempt", round=round.id, attempt=attempt.position, **more)
