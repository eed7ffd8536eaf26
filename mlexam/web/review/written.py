"""Marking written answers against their rubric, one part at a time."""

import secrets
from collections.abc import Mapping

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.api import rubric_marking
from mlexam.api.rubric_marking import Answer, cells, queue
from mlexam.classroom.questions import question
from mlexam.errors import InputError
from mlexam.records.items import explained_by
from mlexam.records.marks import format_points
from mlexam.web.frame import go_to
from mlexam.web.review.opened import desk, graded, handwriting, script, standing
from mlexam.web.review.shell import Area, page, say, showing_warnings
from mlexam.web.typed import lines

routes = Blueprint("written", __name__)


@routes.before_request
def refuse_other_parts() -> None:
    if request.view_args and request.view_args["id"] not in _ids():
        abort(404, "The exam has no such written part.")


@routes.get("/written")
def index() -> Reply:
    any_script = next(iter(graded().scripts.values()))
    parts = [(id, question(*any_script.asked(id)), queue(graded(), id)) for id in _ids()]
    return page("written", parts=parts, last=next(reversed(graded().reviewed), None))


@routes.post("/written")
def stop() -> Reply:
    """Writing every result takes too long to follow each answer, so it waits for a pause."""
    with showing_warnings():
        desk().publish()
    return go_to(".index")


@routes.get("/written/<id>")
def mark(id: str) -> Reply:
    if "student" not in request.args:
        answers = queue(graded(), id) or abort(404, "No answer to this part is here to be marked.")
        first = next((one for one in answers if one.waits), answers[0])
        return go_to(".mark", id=id, student=first.script.row.student.id)
    one = rubric_marking.answer(graded(), script(), id)
    copied = (claim.decision for claim in one.claims if claim.id == request.args.get("copy"))
    return _page(one, cells(next(copied, one.decision), one.part))


@routes.post("/written/<id>")
def save(id: str) -> Reply:
    student, form = script().row.student.id, request.form
    before = queue(graded(), id)
    typed = {name: lines(text) for name, text in form.items()}
    for line in form.getlist("ticked"):  # a number beside a line outweighs its tick
        typed[f"mark {line}"] = typed.get(f"mark {line}") or "x"
    try:
        rubric_marking.give(desk(), student, id, typed, form["form"][:32], form["shown"])
    except InputError as error:
        say(str(error), "warning")
        return _page(rubric_marking.answer(graded(), script(), id), typed), 409
    at = _place(before, student)
    for one in (one for one in (*before[at + 1 :], *before[: max(at, 0)]) if one.waits):
        return go_to(".mark", id=id, student=one.script.row.student.id)
    if at >= 0 and not before[at].waits and before[at + 1 :]:  # looking through them again
        return go_to(".mark", id=id, student=before[at + 1].script.row.student.id)
    say(f"Every answer to {id} has its mark.")
    return stop()


@routes.post("/written/undo")
def undo() -> Reply:
    if not (undone := rubric_marking.undo(desk(), request.form["form"])):
        say("That mark has been undone or changed already.")
        return go_to(".index")
    say(f"The mark of {format_points(undone.decision.score)} that this answer had is undone.")
    scripts = graded().scripts.items()
    student = next((name for name, one in scripts if one.who == undone.ref.who), None)
    return go_to(".mark", id=undone.ref.part, student=student)


@routes.get("/written/<id>/rubric")
def rubric(id: str) -> Reply:
    problem, part = next(iter(graded().scripts.values())).asked(id)
    return page("rubric", id=id, part=part, question=question(problem, part))


def _page(one: Answer, typed: Mapping[str, str]) -> str:
    id, answers = one.ref.part, queue(graded(), one.ref.part)
    at = _place(answers, one.script.row.student.id)
    problem, part = one.script.asked(id)
    before = explained_by(problem, part)
    earlier = [a for a in one.script.attempts() if a.part is before]
    return page(
        "marking",
        id=id,
        answer=one,
        written=handwriting(one.script.row.student.id, id, *(a.mark.id for a in earlier)),
        problem=problem,
        part=part,
        before=before,
        explained=next(iter(earlier), None),
        typed=typed,
        claims=[*{claim.id: claim for claim in reversed(one.claims)}.values()][::-1],
        done=sum(not other.waits for other in answers),
        count=len(answers),
        previous=answers[at - 1] if at > 0 else None,
        next=answers[at + 1] if answers[at + 1 :] else None,
        last=next(reversed(graded().reviewed), None),
        form=secrets.token_hex(8),
    )


def _place(answers: list[Answer], student: str) -> int:
    """-1 for someone who handed nothing in, and so is not among them."""
    return next((n for n, one in enumerate(answers) if one.script.row.student.id == student), -1)


def _ids() -> list[str]:
    return [id for id, part in desk().exam.parts() if part.is_written]


def _waiting() -> int | None:
    if not ((now := standing()) and _ids()):
        return None
    return sum(one.waits for id in _ids() for one in queue(now, id))


area = Area("Written", routes, _waiting, "Mark the written answers against their rubrics.")
