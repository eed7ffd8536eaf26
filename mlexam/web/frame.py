"""What every app is built on: the guards, the assets and the error pages."""

from collections.abc import Callable, Iterable
from contextvars import copy_context
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from mlexam.errors import MlexamError
from mlexam.web import guards
from mlexam.writers.html import ENV
from mlexam.writers.jinja import TEMPLATES

ASSETS = {
    "style.css": ("html", "text/css"),
    "scrollers.js": ("html", "text/javascript"),
    "app.css": ("app", "text/css"),
    "app.js": ("app", "text/javascript"),
    "methods.css": ("app", "text/css"),
    "entry.js": ("app", "text/javascript"),
    "study.css": ("app", "text/css"),
    "review.css": ("review", "text/css"),
    "paper.css": ("review", "text/css"),
    "paper.js": ("review", "text/javascript"),
    "whole.js": ("review", "text/javascript"),
    "keys.js": ("review", "text/javascript"),
    "rubric.js": ("review", "text/javascript"),
    "host.css": ("host", "text/css"),
    "catalogue.js": ("host", "text/javascript"),
    "lti.js": ("host", "text/javascript"),
    "people.js": ("host", "text/javascript"),
    "zone.js": ("host", "text/javascript"),
    "maths.woff2": ("font", "font/woff2"),
}


REFUSED = "That did not work"


class _App(Flask):
    """Serves in the context that it was made in, where a blueprint's families are in use."""

    def __init__(self) -> None:
        super().__init__(__name__, static_folder=None)
        self._context = copy_context()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._context.copy().run(self.wsgi_app, environ, start_response)


def _seal() -> Markup:
    """The field by which a hosted class knows its own forms. Every form that posts has one."""
    field = Markup('<input type="hidden" name="csrf_token" value="{}">')
    return field.format(g.seal()) if "seal" in g else Markup()


# Only a request to a hosted class has a `visit`, which says who is where.
ENV.globals.update(url_for=url_for, seal=_seal, visit=lambda: g.get("visit"))


def new_app(
    error_page: Callable[[str, str, int], str], guard: Callable[[], None] = guards.refuse_strangers
) -> Flask:
    """`error_page` is given a title, the cause and the status."""
    app = _App()
    app.config["MAX_CONTENT_LENGTH"] = guards.MAX_REQUEST_BYTES
    app.before_request(guard)
    app.after_request(guards.add_headers)

    @app.get("/assets/<name>")
    def asset(name: str) -> Response:
        folder, mimetype = ASSETS.get(name) or abort(404)
        response = Response((TEMPLATES / folder / name).read_bytes(), mimetype=mimetype)
        response.cache_control.max_age = 600
        return response

    @app.errorhandler(MlexamError)
    def explain(error: MlexamError) -> tuple[str, int]:
        return error_page(REFUSED, str(error), 400), 400

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[str, int]:
        status = error.code or 500
        return error_page(error.name, error.description or "", status), status

    return app


def to(address: str) -> Reply:
    """The script goes there itself, since `fetch` hides a redirect's address."""
    return redirect(address, 200 if "X-Script" in request.headers else 303)


def go_to(endpoint: str, /, **values: Any) -> Reply:
    """An action ends with this, so that reloading the page that follows does nothing twice."""
    return to(url_for(endpoint, **values))
