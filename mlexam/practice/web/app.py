"""Puts the web app together."""

from pathlib import Path

from flask import Flask
from werkzeug.exceptions import HTTPException

from mlexam.errors import MlexamError
from mlexam.practice.web import guards
from mlexam.practice.web.pages import page
from mlexam.practice.web.routes import routes


def create_app(history: Path) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = guards.MAX_REQUEST_BYTES
    app.config["HISTORY"] = history
    app.before_request(guards.refuse_strangers)
    app.after_request(guards.add_headers)
    app.register_blueprint(routes)

    @app.errorhandler(MlexamError)
    def explain(error: MlexamError) -> tuple[str, int]:
        return page("error", title="That did not work", message=str(error)), 400

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[str, int]:
        return page("error", title=error.name, message=error.description), error.code or 500

    return app
