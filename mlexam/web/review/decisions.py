"""The list of decisions, and the before and after that is shown before one is saved."""

import re

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply

from mlexam.api.reviewing import Preview
from mlexam.classroom.entries import Entry
from mlexam.classroom.overrides import Accept
from mlexam.errors import InputError
from mlexam.web import typed
from mlexam.web.frame import REFUSED
from mlexam.web.review.opened import desk, graded, standing
from mlexam.web.review.proposals import KINDS, Proposal
from mlexam.web.review.shell import BASE, Area, page, render, say, showing_warnings

routes = Blueprint("decisions", __name__)


@routes.get("/decisions")
def index() -> Reply:
    groups: dict[object, list[Entry]] = {}
    for entry in desk().decisions():  # one answer from many students is one decision
        one = entry.value
        key = (one.part, one.answer, one.comment) if isinstance(one, Accept) else entry.id
        groups.setdefault(key, []).append(entry)
    return page(
        "decisions",
        groups=list(groups.values()),
        path=desk().where_decided(),
        overrides=graded().overrides,
    )


@routes.get("/decide/<kind>")
def preview(kind: str) -> Reply:
    """The comment starts as that of the decision which this would replace."""
    proposal = _proposal(kind)
    earlier = proposal.edit.within(desk().decisions()).removed if proposal.edit.added else ()
    comment = next((entry.comment for entry in earlier), "")
    return _page(proposal, desk().preview(proposal.edit.with_comment(comment)), comment)


@routes.post("/decide/<kind>")
def save(kind: str) -> Reply:
    proposal = _proposal(kind)
    comment = typed.lines(request.form.get("comment", ""))
    with showing_warnings():
        done = desk().decide(proposal.edit.with_comment(comment), request.form["shown"])
    if done.is_empty:
        say("That has been decided already, and nothing was changed.")
    elif done.id != request.form["shown"]:
        say(
            "Things have changed since that was shown, so it was not saved. Look again.",
            "warning",
        )
        return _page(proposal, done, comment), 409
    else:
        count = len(done.shifts)
        say(f"Saved. It changed the results of {count} student{'s' * (count != 1)}.")
    return redirect(_back(), 303)


@routes.errorhandler(InputError)
def refuse(error: InputError) -> Reply:
    """A mistyped mark should not cost someone their place."""
    back = _back() if "back" in request.args else url_for("overview")
    about = {"title": REFUSED, "message": str(error), "typed": ()}
    return render("app/error", {"base": BASE, "back": back, **about}), 400


def _proposal(kind: str) -> Proposal:
    return (KINDS.get(kind) or abort(404))()


def _page(proposal: Proposal, shown: Preview, comment: str) -> str:
    takes_comment = any(hasattr(entry.value, "comment") for entry in proposal.edit.added)
    return page(
        "preview",
        preview=shown,
        notes=proposal.notes,
        comment=comment if takes_comment else None,
        back=_back(),
    )


def _back() -> str:
    """Only ever a page of this app."""
    back = request.args.get("back", "")
    return back if re.fullmatch(r"/[a-z][!-~]*", back) else url_for(".index")


area = Area("Decisions", routes, lambda: 0 if standing() else None)
