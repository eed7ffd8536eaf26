"""What the areas of the review app share: navigation, the overview, and messages."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, cast

from flask import (
    Blueprint,
    Flask,
    current_app,
    flash,
    get_flashed_messages,
    request,
    session,
)
from flask.typing import ResponseReturnValue as Reply

from mlexam.errors import MlexamError, MlexamWarning
from mlexam.web.frame import new_app
from mlexam.writers.html import ENV

BASE = "review/base.html.jinja"
MAX_MESSAGES, MAX_MESSAGE = 5, 400  # what a cookie has room for


class Area(NamedTuple):
    """A blueprint whose first page is its view `index`.

    waiting  how many things wait there, or None to leave it out of the navigation
    to_do    what the overview says is to be done there. Without this, it is not a step
    panel    a template that ends the overview, and `values` gives what that needs
    """

    title: str
    routes: Blueprint
    waiting: Callable[[], int | None] = lambda: 0
    to_do: str = ""
    panel: str = ""
    values: Callable[[], dict[str, object]] = dict


def review_app(title: str, areas: Sequence[Area]) -> Flask:
    """The areas are in the order in which their work is best done."""
    app = new_app(_error_page)
    app.config.update(TITLE=title, AREAS=areas, MESSAGES=[])
    app.add_url_rule("/", "overview", _overview)
    for area in areas:
        app.register_blueprint(area.routes)
    return app


def page(template: str, /, **values: object) -> str:
    return render(f"review/{template}", values)


def render(path: str, values: dict[str, object]) -> str:
    """A template from any folder, under the navigation of the areas."""
    return _render(path, values, _open_areas())


def say(message: str, tone: str = "tip") -> None:
    """Show a message on the next page. The tone is `tip` or `warning`."""
    if current_app.secret_key:  # a hosted class has many people, each with a cookie
        flash(message[:MAX_MESSAGE], tone)
        # The last says what came of the form, so it is the earliest that make room.
        session["_flashes"] = [*dict.fromkeys(session["_flashes"])][-MAX_MESSAGES:]
    else:
        current_app.config["MESSAGES"].append((message, tone))


def messages() -> list[tuple[str, str]]:
    """Those that wait to be shown, which then no longer do."""
    if current_app.secret_key:
        flashed = cast(list[tuple[str, str]], get_flashed_messages(with_categories=True))
        return [(message, tone) for tone, message in flashed]
    waiting = [*dict.fromkeys(current_app.config["MESSAGES"])]
    current_app.config["MESSAGES"].clear()
    return waiting


@contextmanager
def showing_warnings() -> Iterator[None]:
    """Within this, a warning goes to the next page, since nobody is watching the terminal."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", MlexamWarning)
        warnings.showwarning = lambda message, *_, **__: say(str(message), "warning")
        yield


def _overview() -> Reply:
    panelled = [area for area in current_app.config["AREAS"] if area.panel]
    values = {name: value for area in panelled for name, value in area.values().items()}
    values["panels"] = [area.panel for area in panelled]
    return _render("review/overview", values, _open_areas())


def _open_areas() -> list[tuple[Area, int]]:
    counts = ((area, _count(area)) for area in current_app.config["AREAS"])
    return [(area, count) for area, count in counts if count is not None]


def _count(area: Area) -> int | None:
    """A fault in one area's files must not close the others. Its own pages show the cause."""
    try:
        return area.waiting()
    except MlexamError:
        return 0


def _error_page(title: str, message: str, status: int) -> str:
    areas = [] if status == 403 else _open_areas()
    values: dict[str, object] = {"base": BASE, "title": title, "message": message, "typed": ()}
    return _render("app/error", values, areas, is_private=status == 403)


def _render(
    template: str,
    values: dict[str, object],
    areas: Sequence[tuple[Area, int]],
    is_private: bool = False,
) -> str:
    """A stranger's site may be able to read its refusal, so that says nothing of the class."""
    return ENV.get_template(f"{template}.html.jinja").render(
        values,
        request=request,
        exam_title="" if is_private else current_app.config["TITLE"],
        areas=areas,
        messages=[] if is_private else messages(),
        signature=lambda entry: current_app.config["OPEN_REVIEW"]().signature(entry),
        status_of=lambda row: current_app.config["OPEN_REVIEW"]().status(row),
    )
