"""What the areas of the review app share: navigation, the overview, and messages."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from flask import Blueprint, Flask, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from mlexam.errors import MlexamError, MlexamWarning
from mlexam.web.frame import new_app
from mlexam.writers.html import ENV

BASE = "review/base.html.jinja"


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
    return _render(f"review/{template}", values, _open_areas())


def go_to(endpoint: str, /, **values: Any) -> Reply:
    """An action ends with this, so that reloading the page that follows does nothing twice."""
    return redirect(url_for(endpoint, **values), 303)


def say(message: str, tone: str = "tip") -> None:
    """Show a message on the next page. The tone is `tip` or `warning`."""
    current_app.config["MESSAGES"].append((message, tone))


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
    waiting = [] if is_private else current_app.config["MESSAGES"]
    messages = list(dict.fromkeys(waiting))
    waiting.clear()
    return ENV.get_template(f"{template}.html.jinja").render(
        values,
        url_for=url_for,
        request=request,
        exam_title="" if is_private else current_app.config["TITLE"],
        areas=areas,
        messages=messages,
    )
