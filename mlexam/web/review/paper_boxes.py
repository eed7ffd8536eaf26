"""The boxes that a person must read, a part at a time."""

from collections import Counter
from typing import NamedTuple

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.errors import InputError
from mlexam.paper import deciding, rule
from mlexam.paper.scans import as_marked
from mlexam.paper.scripts import Entry, Script
from mlexam.records.exam import Part
from mlexam.records.marks import format_points
from mlexam.web.frame import go_to
from mlexam.web.review import paper
from mlexam.web.review.shell import Area
from mlexam.writers import wording

MAX_ROWS = 25

routes = Blueprint("boxes", __name__)


class Row(NamedTuple):
    """`scored` is what the whole part would score with this entry as it is read."""

    script: Script
    cell: rule.Cell
    part: Part
    scored: dict[str, str]


@routes.get("/boxes")
def index() -> Reply:
    counts = _waiting()
    if waiting := next((id for id, count in counts.items() if count), None):
        return go_to(".part", id=waiting)
    return paper.page("boxes", id="", counts=counts, rows=[], shows_all=False, more=0)


@routes.get("/boxes/<id>")
def part(id: str) -> Reply:
    """With `all`, the settled boxes too, from that place on."""
    state, counts, start = paper.state(), _waiting(), request.args.get("all", type=int)
    if id not in counts:
        abort(404)
    if start is None:
        found = [(script, entry) for script, entry in state.waiting() if entry.part == id]
        first = request.args.get("first")
        found.sort(key=lambda one: f"{one[0].key}-{one[1].place}" != first)
    else:
        scripts = state.scripts.values()
        found = [(s, e) for s in scripts for e in s.entries.get(id, ()) if e.page][max(start, 0) :]
    rows = [_row(*one) for one in found[:MAX_ROWS]]
    more = len(found) > MAX_ROWS and start is not None and start + MAX_ROWS
    shows_key = paper.opened().scans.folder.store is not None  # or a student could copy it
    return paper.page(
        "boxes",
        id=id,
        counts=counts,
        rows=rows,
        shows_all=start is not None,
        more=more,
        shows_key=shows_key,
    )


@routes.route("/boxes/<id>/reading", methods=["GET", "POST"])
def reading(id: str) -> Reply:
    """GET says what a text would score, and POST records it too."""
    script, place = paper.script_in_form(), request.values.get("entry", type=int)
    entries = (one for one in script.entries.get(id, ()) if one.place == place and one.page)
    entry = next(entries, None)
    if not (id in _waiting() and entry and entry.page and entry.page.key == request.values["page"]):
        paper.gone()
    sitting, wants_json = _sitting(script, id), request.accept_mimetypes.best == "application/json"
    try:
        said = deciding.said(script, entry, sitting.parts[id].form, request.values["text"])
    except InputError as error:
        if wants_json:
            return {"tone": "unreadable", "score": str(error)}, 422
        raise
    score = _score(sitting, entry, {entry.place: said.text})
    if request.method == "POST":
        paper.record(said)
        score["did"] = deciding.described(paper.state(), paper.state().steps[-1])
    return score if wants_json else go_to(".index")


def _waiting() -> dict[str, int]:
    """For each part that is read."""
    folder = paper.opened().scans.folder
    counts = Counter(entry.part for _, entry in paper.state().waiting())
    return {
        id: counts[id] for id, one in folder.exam(folder.first_code).parts() if not one.is_written
    }


def _sitting(script: Script, id: str) -> rule.Sitting:
    scans, overrides = paper.opened()
    return rule.Sitting(as_marked(scans.folder, script.code, overrides()), int(id[:-1]), script)


def _row(script: Script, entry: Entry) -> Row:
    sitting = _sitting(script, entry.part)
    part = sitting.parts[entry.part]
    return Row(script, rule.cell(part, entry), part, _score(sitting, entry, {}))


def _score(sitting: rule.Sitting, entry: Entry, changed: dict[int, str]) -> dict[str, str]:
    """A part with a box that nobody has made out has no score yet."""
    mark, cells = sitting.marks(entry.part, changed)[entry.part], sitting.cells[entry.part]
    most = format_points(mark.max_score)
    if unread := {one.entry.place for one in cells if one.is_unread} - changed.keys():
        words = "Not read yet" if entry.place in unread else "Another of its boxes is not read yet"
        return {"tone": "unreadable", "score": f"{words}: pending / {most}"}
    tone, _, words = wording.outcome(mark)
    return {"tone": tone, "score": f"{words}: {format_points(mark.score)} / {most}"}


area = Area(
    "Boxes",
    routes,
    paper.count(lambda state: sum(1 for _ in state.waiting())),
    "Confirm or correct each reading that would not earn full marks, or that is in doubt.",
)
