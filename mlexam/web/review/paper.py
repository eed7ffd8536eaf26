"""What the areas for paper share: the scans that are open, their pictures, and undoing."""

import secrets
from collections.abc import Callable
from typing import NamedTuple, NoReturn

from flask import Blueprint, Flask, Response, abort, current_app, g, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.classroom.overrides import Overrides
from mlexam.paper import crops, deciding
from mlexam.paper.scans import Scans, State
from mlexam.paper.scripts import Script
from mlexam.records.layout import NAME, NUMBER
from mlexam.records.scans import Lost, Named, Page, Placed, Said
from mlexam.system import files
from mlexam.web.frame import go_to
from mlexam.web.review import shell

MAX_PICTURE = 50 * files.MEGABYTE

routes = Blueprint("paper", __name__)


class Opened(NamedTuple):
    """`overrides` gives those that `grade` would apply now."""

    scans: Scans
    overrides: Callable[[], Overrides]


def add_to(app: Flask, opened: Opened) -> None:
    app.config["PAPER"] = opened
    app.register_blueprint(routes)


def opened() -> Opened:
    found: Opened = current_app.config["PAPER"]
    return found


def state() -> State:
    """As it stands, worked out once in a request."""
    if "paper" not in g:
        with shell.showing_warnings():
            g.paper = opened().scans.update(opened().overrides())
    found: State = g.paper
    return found


def count(waiting: Callable[[State], int]) -> Callable[[], int | None]:
    """For an `Area`, which is left out until something has been scanned."""
    return lambda: waiting(state()) if state().scripts or state().strays else None


def script_in_form() -> Script:
    return state().scripts.get(request.values.get("script", "")) or gone()


def page_with(key: str) -> Page:
    return opened().scans.pile.pages().get(key) or abort(404)


def gone() -> NoReturn:
    abort(409, "This has changed since the page was shown. Go back, and reload it.")


def record(did: Said | Named | Placed | Lost) -> None:
    opened().scans.pile.record(request.form["token"][:64], did)
    g.pop("paper", None)
    state()  # which writes the answer file


def page(template: str, **values: object) -> str:
    now = state()
    last = now.steps[-1] if now.steps else None
    return shell.page(
        template,
        state=now,
        token=lambda: secrets.token_hex(8),
        last=last and (last.token, deciding.described(now, last)),
        **values,
    )


@routes.post("/undo-paper")
def undo() -> Reply:
    step = next((one for one in state().steps if one.token == request.form.get("token")), None)
    if step is None:
        return go_to("overview")
    shell.say(f"Undone: {deciding.described(state(), step)}")
    opened().scans.pile.undo(step.token)
    if isinstance(step.did, Said):
        row = f"{step.did.script}-{step.did.entry}"
        return go_to("boxes.part", id=step.did.part, first=row)
    return go_to("names.index" if isinstance(step.did, Named) else "pages.index")


@routes.get("/scans/<key>.jpg")
def picture(key: str) -> Reply:
    """A whole page, or with `part` its boxes there, or with `entry` too one of those, outlined."""
    scans, page = opened().scans, page_with(key)
    part, entry = request.args.get("part"), request.args.get("entry", type=int)
    if not page.has_picture:
        abort(404)
    if part and page.tag:
        layout = scans.folder.boxes(page.tag.exam, page.tag.layout)
        parts = (NAME, NUMBER) if part == NAME else (part,)
        boxes = [
            b for b in layout.on(page.tag.page) if b.part in parts and entry in (None, b.entry)
        ]
        data = crops.crop(
            scans.pile,
            page,
            layout,
            boxes or abort(404),
            entry is not None,
            "working" in request.args,
        )
    else:
        data = files.read_bytes(scans.pile.picture(key), MAX_PICTURE)
    response = Response(data, mimetype="image/jpeg")
    response.headers["Cache-Control"] = "private, max-age=3600"  # a key's picture never changes
    return response
