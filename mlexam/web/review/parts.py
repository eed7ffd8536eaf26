"""Each part, and each concept item, across the class."""

from collections import Counter

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.classroom.scripts import Attempt, same_answers, same_slips
from mlexam.web.review.opened import desk, graded, handwriting, standing
from mlexam.web.review.shell import Area, page

SHOWN = 12  # wrong answers, until all are asked for

routes = Blueprint("parts", __name__)


@routes.get("/parts")
def index() -> Reply:
    by_place: dict[str, list[Attempt]] = {id: [] for id, _ in desk().exam.parts()}
    by_item: dict[str, list[Attempt]] = {}
    for one in attempts():
        by_place[one.mark.id].append(one)
        if one.answered.item:
            by_item.setdefault(one.answered.item, []).append(one)
    # An item that is all that its place asks is found there.
    moved = {i: each for i, each in by_item.items() if len(_items(by_place[each[0].mark.id])) > 1}
    return page(
        "parts",
        exam=desk().exam,
        places=by_place,
        items=dict(sorted(moved.items())),
        items_of=_items,
        mean=_mean,
    )


@routes.get("/parts/<id>")
def part(id: str) -> Reply:
    ids = [name for name, _ in desk().exam.parts()]
    at = ids.index(id) if id in ids else abort(404)
    found = [one for one in attempts() if one.mark.id == id]
    around = {"previous": ids[at - 1] if at else None, "next": next(iter(ids[at + 1 :]), None)}
    return _page(found, id=id, item="", **around)


@routes.get("/item")
def item() -> Reply:
    name = request.args["item"]
    found = [one for one in attempts() if one.answered.item == name] or abort(404)
    return _page(found, id="", item=name, previous=None, next=None)


def attempts() -> list[Attempt]:
    return [one for script in graded().scripts.values() for one in script.attempts()]


def _page(found: list[Attempt], **values: object) -> Reply:
    answers = same_answers(found)
    return page(
        "part",
        attempts=found,
        handwriting=handwriting,
        mean=_mean(found),
        items=_items(found),
        answers=answers if "all" in request.args else answers[:SHOWN],
        more=0 if "all" in request.args else len(answers[SHOWN:]),
        slips=same_slips(found),
        unread=[one for one in found if "unreadable" in one.mark.causes],
        decisions=[d for d in desk().decisions() if _bears_on(d.value, found)],
        **values,
    )


def _bears_on(decision: object, found: list[Attempt]) -> bool:
    part, item = getattr(decision, "part", ""), getattr(decision, "item", "").casefold()
    return not hasattr(decision, "student") and any(
        part == one.mark.id
        or (item and item == one.answered.item.casefold())
        or getattr(decision, "problem", 0) == one.mark.problem
        for one in found
    )


def _items(found: list[Attempt]) -> Counter[str]:
    return Counter(one.answered.item for one in found if one.answered.item)


def _mean(found: list[Attempt]) -> float | None:
    """The share of the points, over the answers that have a mark that counts."""
    marks = [one.mark for one in found if one.mark.max_score and not one.mark.is_unmarked]
    return sum(float(m.score / m.max_score) for m in marks) / len(marks) if marks else None


area = Area("Parts", routes, lambda: 0 if standing() else None)
