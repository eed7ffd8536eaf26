"""The history and the blueprint that the practice app has open."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from flask import abort, current_app, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.exam.blueprint import Blueprint as ExamBlueprint
from mlexam.practice import (
    answering,
)
from mlexam.records.decisions import fingerprint

View = Callable[..., Reply]


def with_history(view: View) -> View:
    """Give a view the history, and the round and the attempt that its address names."""

    @wraps(view)
    def opened(**named: Any) -> Reply:
        with current_app.config["OPEN_HISTORY"]() as history:
            if "round" in named:
                named["round"] = history.round(named["round"]) or abort(404)
            if "attempt" in named:
                named["attempt"] = history.attempt(named["round"], named["attempt"]) or abort(404)
            try:
                return view(history, **named)
            except answering.NoSuchPart:
                abort(404)

    return opened


def named_blueprint() -> ExamBlueprint | None:
    """The one named on the command line. No request can name another."""
    return cast(ExamBlueprint | None, current_app.config["BLUEPRINT"])


def form_token() -> str | None:
    """The same form sent twice is one round."""
    sent = (value for _, value in request.form.items(multi=True))
    return f"web {fingerprint(*sent)}" if "token" in request.form else None
