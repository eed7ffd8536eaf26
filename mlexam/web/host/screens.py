"""What the hosted class's views share: pages, forms and downloads."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from io import BytesIO

from flask import Response, request, send_file

from mlexam.classroom.store import file_name
from mlexam.errors import InputError
from mlexam.web import pages
from mlexam.web.host.access import db
from mlexam.web.review import shell


def page(name: str, /, **values: object) -> str:
    """A page of the course, or of a student's work."""
    shared = {"request": request, "messages": shell.messages(), "now": db().now()}
    return pages.render(f"host/{name}", shared | values)


def staff_page(name: str, /, **values: object) -> str:
    """A page of an assignment, under the navigation of its areas."""
    return shell.render(f"host/{name}", {"now": db().now()} | values)


@contextmanager
def explaining() -> Iterator[None]:
    """Within this, a refusal or a warning is shown on the page that follows."""
    try:
        with shell.showing_warnings():
            yield
    except InputError as error:
        shell.say(str(error), "warning")


def whole_number(name: str, what: str, least: int, most: int, default: int | None = None) -> int:
    """A field of the form. With a `default`, it may be left empty."""
    text = request.form.get(name, "").strip().removesuffix("%").strip()
    if not text and default is not None:
        return default
    if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
        raise InputError(f"{what}: give a whole number from {least} to {most:,}.")
    return int(text)


def first_day() -> date:
    """That of a course which is being copied."""
    if not (day := request.form.get("first_day", type=date.fromisoformat)):
        raise InputError("Give the first day as a date, such as 2027-09-20.")
    return day


def download(data: bytes | str, title: str, ending: str) -> Response:
    stem = file_name("-".join(title.split())[:60]).partition("~")[0]
    content = BytesIO(data.encode() if isinstance(data, str) else data)
    return send_file(content, as_attachment=True, download_name=stem + ending)
