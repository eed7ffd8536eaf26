"""The students who need a person's eye, and the submissions that are nobody's."""

from flask import Blueprint
from flask.typing import ResponseReturnValue as Reply

from mlexam.records.results import Result, Results
from mlexam.web.review.opened import desk, graded, standing
from mlexam.web.review.shell import Area, page

routes = Blueprint("flagged", __name__)


@routes.get("/flagged")
def index() -> Reply:
    results = graded().results
    return page(
        "flagged",
        flagged=students(results),
        noted=[row for row in results.rows if row.flags and not _is_flagged(row)],
        strays=[flag for flag in results.strays if not flag.note],
        submissions={one.source: one for one in results.submissions},
        missing=[row.student for row in results.rows if row.status == "missing"],
        sheets=desk().sheets(),
    )


def students(results: Results) -> list[Result]:
    return list(filter(_is_flagged, results.rows))


def _is_flagged(row: Result) -> bool:
    return row.status in ("needs-review", "duplicate")


def _waiting() -> int | None:
    if not (now := standing()):
        return None
    return len(students(now.results)) + sum(not flag.note for flag in now.results.strays)


area = Area("Needs review", routes, _waiting, "Settle what grading was not sure of.")
