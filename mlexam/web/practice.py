"""The app's pages and actions. An action redirects to a page, and is safe to repeat."""

import secrets
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from flask import Blueprint, Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from mlexam.practice import answering, exams, progress, rounds
from mlexam.practice.history import History, open_history
from mlexam.practice.records import Attempt, Round, Scope, score
from mlexam.records.exam import MAX_PARTS, part_id
from mlexam.records.topics import COURSES, TOPICS
from mlexam.web.pages import page
from mlexam.writers.jinja import TEMPLATES

ASSETS = {
    "style.css": ("html", "text/css"),
    "scrollers.js": ("html", "text/javascript"),
    "app.css": ("app", "text/css"),
    "app.js": ("app", "text/javascript"),
    "maths.woff2": ("font", "font/woff2"),
}
ROUND = "/rounds/<int(max=999999999):round>"
ATTEMPT = f"{ROUND}/<int(max=999999999):attempt>"
PART = f"{ROUND}/<int(max=999999999):position>/<int(max={MAX_PARTS - 1}):index>"

routes = Blueprint("app", __name__)

View = Callable[..., Reply]


def with_history(view: View) -> View:
    """Give a view the history, and the round and the attempt that its address names."""

    @wraps(view)
    def opened(**named: Any) -> Reply:
        with open_history(current_app.config["HISTORY"]) as history:
            if "round" in named:
                named["round"] = history.round(named["round"]) or abort(404)
            if "attempt" in named:
                named["attempt"] = history.attempt(named["round"], named["attempt"]) or abort(404)
            try:
                return view(history, **named)
            except answering.NoSuchPart:
                abort(404)

    return opened


@routes.get("/assets/<name>")
def asset(name: str) -> Reply:
    folder, mimetype = ASSETS.get(name) or abort(404)
    response = Response((TEMPLATES / folder / name).read_bytes(), mimetype=mimetype)
    response.cache_control.max_age = 600
    return response


@routes.get("/")
@with_history
def home(history: History) -> Reply:
    scope, minutes = rounds.usual(history)
    return page(
        "home",
        scope=scope,
        minutes=minutes,
        open_rounds=rounds.unfinished(history, "mock") + rounds.unfinished(history, "practice"),
        summary=progress.summary(history),
        courses=COURSES,
        topics=TOPICS,
    )


@routes.get("/progress")
@with_history
def show_progress(history: History) -> Reply:
    return page("progress", summary=progress.summary(history))


@routes.post("/rounds")
@with_history
def start(history: History) -> Reply:
    form, course = request.form, request.form.get("course") or None
    # The page hides another course's topics, but they may still be ticked.
    hidden = {name for name, topic in TOPICS.items() if course and course not in topic.courses}
    topics = tuple(topic for topic in form.getlist("topic") if topic not in hidden)
    scope = Scope(course, topics, tuple(form.getlist("family")))
    if "once" in form:
        scope = rounds.side_trip(history, scope.topics, scope.families)
    begin = exams.start_mock if form.get("kind") == "mock" else rounds.start
    # The same form sent twice is one round.
    sent = " ".join(value for _, value in form.items(multi=True))
    token, minutes = f"web {sent}" if "token" in form else None, form.get("minutes", 0, type=int)
    return _to_round(begin(history, scope, minutes, secrets.token_hex(8), token))


@routes.get(ROUND)
@with_history
def show_round(history: History, round: Round) -> Reply:
    attempts = history.attempts(round)
    if round.finished is None and round.kind == "practice":
        return _to_attempt(round, attempts[-1] if attempts else rounds.advance(history, round, 0))
    if round.finished is None:
        unfinished = exams.unfinished_parts(attempts) if "review" in request.args else {}
        return page("mock", round=round, attempts=attempts, unfinished=unfinished)
    missed = [a.task.problem.topic for a in attempts if score(a.answers.values()).share < 1]
    return page(
        "results",
        round=round,
        attempts=attempts,
        total=score(answer for attempt in attempts for answer in attempt.answers.values()),
        missed=[topic for topic in missed if topic in TOPICS],
        late=exams.late_answers(round, attempts),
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
    return page("problem", round=round, attempt=attempt, used=used, unmarked=unmarked)


@routes.post(ATTEMPT)
@with_history
def move_on(history: History, round: Round, attempt: Attempt) -> Reply:
    if round.kind != "practice":
        abort(404)
    _keep_changes(history, round, attempt.position, range(attempt.task.asked))
    match request.form.get("action"):
        case "another":
            return _to_attempt(round, rounds.another(history, round, attempt))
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
    attempt = answering.submit(*place, None if action == "show" else _typed(position, index))
    if index not in attempt.answers:
        return _to_attempt(round, attempt, unmarked=1)
    if attempt.answers[index].verdict == "correct" and index not in attempt.drafts:
        return _to_attempt(round, attempt)
    return _to_attempt(round, attempt, _anchor=f"mark-{part_id(position, index)}")


@routes.post(f"{PART}/draft")
@with_history
def draft(history: History, round: Round, position: int, index: int) -> Reply:
    """Save what is being typed, and say how it reads."""
    typed, at = _typed(position, index), request.form.get("at", type=float)
    started = request.args.get("of", type=float)
    attempt = answering.keep_draft(history, round, position, index, typed, at, started)
    is_open = index not in attempt.answers
    shown = page("preview", attempt=attempt, index=index, typed=typed, is_open=is_open)
    return shown, 200 if is_open else 409


def _keep_changes(history: History, round: Round, position: int, parts: Iterable[int]) -> None:
    """A box that this tab has not touched must not undo what another tab saved."""
    for index in parts:
        name, typed = part_id(position, index), _typed(position, index)
        if typed != _lines(request.form.get(f"saved-{name}", "")):
            answering.keep_draft(history, round, position, index, typed)


def _typed(position: int, index: int) -> str:
    """A part's controls as one answer. A menu left empty keeps its place in the list."""
    values = [_lines(value) for value in request.form.getlist(part_id(position, index))]
    return ", ".join(value or "?" for value in values) if any(values) else ""


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _to_round(round: Round, **more: Any) -> Reply:
    return _to(url_for("app.show_round", round=round.id, **more))


def _to_attempt(round: Round, attempt: Attempt | None, **more: Any) -> Reply:
    if attempt is None:
        return _to_round(round)
    return _to(url_for("app.show_attempt", round=round.id, attempt=attempt.position, **more))


def _to(address: str) -> Reply:
    """The script goes there itself, since `fetch` hides a redirect's address."""
    return redirect(address, 200 if "X-Script" in request.headers else 303)
