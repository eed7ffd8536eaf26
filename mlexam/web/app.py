"""Puts the web app together."""

import re
from pathlib import Path

from flask import Flask, request
from werkzeug.exceptions import HTTPException

from mlexam.errors import MlexamError
from mlexam.web import guards
from mlexam.web.pages import page
from mlexam.web.practice import routes


def create_app(history: Path) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = guards.MAX_REQUEST_BYTES
    app.config["HISTORY"] = history
    app.before_request(guards.refuse_strangers)
    app.after_request(guards.add_headers)
    app.register_blueprint(routes)

    @app.errorhandler(MlexamError)
    def explain(error: MlexamError) -> tuple[str, int]:
        return _failure("That did not work", str(error), 400)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[str, int]:
        return _failure(error.name, error.description, error.code or 500)

    return app


def _failure(title: str, message: str | None, status: int) -> tuple[str, int]:
    """The page gives back what was typed, unless the request was refused unread."""
    sent = [] if status in (403, 413) else request.form.items(multi=True)
    typed = [(name, text) for name, text in sent if text and re.fullmatch(r"\d+[a-z]", name)]
    return page("error", title=title, message=message, typed=typed), status
