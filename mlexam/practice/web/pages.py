"""Renders the app's templates."""

import secrets
import time

from flask import url_for

from mlexam.practice import answering, progress, scopes
from mlexam.practice.records import REASONS, Answered, score
from mlexam.records.exam import Part
from mlexam.writers.html import ENV
from mlexam.writers.plain import plain


def page(name: str, **values: object) -> str:
    """Each page has a new `token`, by which a form that is sent twice is known for one."""
    template = ENV.get_template(f"app/{name}.html.jinja")
    return template.render(_HELPERS | values, token=secrets.token_hex(8), now=time.time())


def _advice(part: Part, answer: Answered) -> str | None:
    """The markup of the advice that an answer was given, so that its maths can be typeset."""
    return next((s.advice for s in part.slips if plain(s.advice) == answer.message), None)


_HELPERS: dict[str, object] = {
    "url_for": url_for,
    "scopes": scopes,
    "reasons": REASONS,
    "score": score,
    "local_time": progress.local_time,
    "advice": _advice,
    "preview": answering.preview,
}
