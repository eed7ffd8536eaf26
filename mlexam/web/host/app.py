"""Puts the hosted class together, with the practice and review screens within it."""

import time
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta

from flask import Flask, Response, abort, g, request, session
from flask.typing import ResponseReturnValue as Reply
from flask_limiter import Limiter
from flask_wtf.csrf import CSRFError, CSRFProtect
from sqlalchemy import select
from sqlalchemy.exc import InterfaceError, OperationalError
from werkzeug.exceptions import ClientDisconnected

from mlexam.hosting import logs, settings
from mlexam.hosting.history import MemberHistory
from mlexam.hosting.host import Host
from mlexam.hosting.marking import NotReady
from mlexam.hosting.review import HostedReview
from mlexam.hosting.tables import Assignment, Sitting
from mlexam.practice.history import History
from mlexam.web import pages
from mlexam.web.app import PRACTICE, typed_in
from mlexam.web.frame import REFUSED, new_app
from mlexam.web.host import (
    access,
    appeals,
    assignments,
    builder,
    courses,
    entrance,
    gradebook,
    homework,
    lti,
    lti_course,
    people,
    policy,
    shaping,
    students,
    work,
)
from mlexam.web.host.access import ASSIGNMENT, COURSE, db
from mlexam.web.host.screens import page
from mlexam.web.review import decisions, flagged, parts, written
from mlexam.web.review import students as scripts

SIGNED_IN_FOR = timedelta(days=180)
# In each process. No limit goes by address: a class may share one, and links cannot be guessed.
OF_A_PERSON = "1200 per minute"

REVIEW = (flagged.routes, written.routes, parts.routes, decisions.routes, scripts.routes)
AREAS = (builder.area, policy.area, students.area, flagged.area, written.area, appeals.area)


def host_app(host: Host) -> Flask:
    app = new_app(_error_page, access.admit)
    app.config.update(
        HOST=host,
        SECRET_KEY=settings.secret(host.folder),
        SESSION_COOKIE_NAME="mlexam",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=host.url.startswith("https:"),
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=SIGNED_IN_FOR,
        WTF_CSRF_TIME_LIMIT=None,  # a page may stay open for days
        WTF_CSRF_SSL_STRICT=False,  # the token is enough, and some browsers send no referrer
        NEEDS={"asset": "anyone"}
        | {screens.name: "member" for screens in PRACTICE}
        | {screens.name: "assistant" for screens in REVIEW},
        # What the shared screens ask of their app:
        AREAS=(*AREAS, parts.area, decisions.area),
        TITLE="",
        OPEN_REVIEW=_review,
        OPEN_HISTORY=_history,
        HISTORY=None,
        BLUEPRINT=None,
    )
    app.url_value_preprocessor(access.take_places)
    app.url_defaults(access.give_places)
    _guard(app)
    app.register_blueprint(entrance.routes)
    app.register_blueprint(lti.routes)
    for screens in (courses.routes, people.routes, gradebook.routes, lti_course.routes):
        app.register_blueprint(screens, url_prefix=COURSE)
    for screens in PRACTICE:
        app.register_blueprint(screens, url_prefix=f"{COURSE}/practice")
    own = (
        assignments.routes,
        builder.routes,
        shaping.routes,
        policy.routes,
        students.routes,
        appeals.routes,
    )
    for screens in (*own, work.routes, homework.routes, *REVIEW):
        app.register_blueprint(screens, url_prefix=ASSIGNMENT)
    app.add_url_rule(f"{ASSIGNMENT}/", "overview", assignments.overview)
    app.register_error_handler(NotReady, _wait)
    app.register_error_handler(CSRFError, _forged)
    app.register_error_handler(Exception, _failed)
    app.after_request(_log)
    app.teardown_request(lambda _: access.held().close())
    return app


def _guard(app: Flask) -> None:
    app.before_request_funcs[None].insert(0, lambda: setattr(g, "began", time.monotonic()))
    Limiter(
        lambda: str(session.get("person")),
        app=app,
        application_limits=[OF_A_PERSON],
        application_limits_exempt_when=lambda: "person" not in session,
        storage_uri="memory://",
    )
    seals = CSRFProtect(app)
    for view in lti.UNSEALED:
        seals.exempt(view)


def _review() -> HostedReview:
    if "review" not in g:
        g.review = HostedReview(db(), access.assignment(), access.member().name)
    review: HostedReview = g.review
    return review


def _history() -> AbstractContextManager[History]:
    """Practice shows worked solutions of the same families, so it is closed during an exam."""
    if not access.course().practice:
        abort(404, "This course has no practice.")
    own = Sitting.member_id == access.member().id, ~Sitting.is_trial, Assignment.kind == "exam"
    running = Sitting.started.is_not(None), ~Sitting.is_over, Sitting.ends > db().now()
    if db().scalar(select(Sitting.id).join(Assignment).where(*own, *running).limit(1)):
        abort(403, "Practice is closed while you are sitting an exam.")
    return nullcontext(MemberHistory(db(), access.member()))


def _wait(error: NotReady) -> Reply:
    if request.method != "GET":
        return _error_page("Not saved", f"{error} Go back, and try again in a moment.", 409), 409
    return page("waiting", done=error.done, of=error.of), 202, {"Refresh": "2"}


def _forged(_: CSRFError) -> Reply:
    cause = "That form is not from a page of your present visit. Reload the page, and try again."
    return _error_page(REFUSED, cause, 400), 400


def _failed(error: Exception) -> Reply:
    logs.failure(f"{request.method} {request.url_rule}", error)
    g.visit = access.Visit()  # the page must not need the database
    if isinstance(error, OperationalError | InterfaceError):
        cause = "The database is not answering. Nothing that was saved is lost. Try again soon."
        return _error_page("Not available", cause, 503), 503
    return _error_page(REFUSED, "This is a fault in mlexam. It is in the log.", 500), 500


def _error_page(title: str, message: str, status: int) -> str:
    try:
        typed = [] if status in (401, 429) else typed_in(status)
    except ClientDisconnected:
        typed = []
    values = {"base": "host/base.html.jinja", "request": request, "messages": ()}
    return pages.render("app/error", values | {"title": title, "message": message, "typed": typed})


def _log(response: Response) -> Response:
    """By the route and not the path, which may hold a link."""
    taken = 1000 * (time.monotonic() - g.get("began", time.monotonic()))
    who, places = session.get("person", "-"), " ".join(map(str, g.get("places", {}).values()))
    if request.endpoint not in ("asset", "entrance.health"):
        said = request.method, request.endpoint, places or "-", response.status_code, who, taken
        logs.log.info("%s %s %s %d person=%s %.0fms", *said)
    return response
