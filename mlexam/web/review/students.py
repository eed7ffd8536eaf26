"""One student's script, with its marks."""

from flask import Blueprint
from flask.typing import ResponseReturnValue as Reply

from mlexam.classroom.submissions import Submission
from mlexam.records.results import Result
from mlexam.web.review import flagged
from mlexam.web.review.opened import desk, graded, handwriting, script
from mlexam.web.review.shell import page

routes = Blueprint("students", __name__)


@routes.get("/student")
def show() -> Reply:
    now, theirs = graded(), script()
    row = theirs.row
    case = now.cases[row.student.id]
    sources = dict(case.seen)
    submissions = [one for one in now.results.submissions if one.source in sources]
    # Someone who is flagged is gone through with the others who are.
    peers = flagged.students(now.results)
    peers = peers if (is_flagged := row in peers) else list(now.results.rows)
    at = peers.index(row)
    own = now.overrides.about(row.student.id)
    return page(
        "student",
        script=theirs,
        row=row,
        written=handwriting(row.student.id, *(mark.id for mark in row.parts)),
        is_flagged=is_flagged,
        previous=peers[at - 1] if at else None,
        next=peers[at + 1] if peers[at + 1 :] else None,
        submissions=submissions,
        rivals=[one.source for one in case.own or case.disputed],
        differences=_differences(submissions, row),
        attempts={one.mark.id: one for one in theirs.attempts()},
        is_reviewed=bool(own.reviewed),
        can_carry=theirs.is_withheld and not own.carry,
        decisions=[one for one in desk().decisions() if one.is_about(row.student.id)],
        sheets=desk().sheets(),
    )


def _differences(submissions: list[Submission], row: Result) -> dict[str, list[str]]:
    """By part, what each submission has, wherever they are not all the same."""
    files = [one.answers.answers for one in submissions if one.answers]
    typed = {m.id: [f[m.id].text if m.id in f else "" for f in files] for m in row.parts}
    return {id: texts for id, texts in typed.items() if len(set(texts)) > 1}
