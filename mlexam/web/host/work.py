"""A student's own work on an assignment: starting it, sitting an exam, and seeing its marks.

No address here names a student, so nobody can ask for another's. Staff get a trial of their own.
"""

from collections.abc import Mapping
from fractions import Fraction

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue as Reply
from msgspec.structs import replace

from mlexam.classroom.mending import mended
from mlexam.classroom.overrides import Overrides
from mlexam.hosting import appeals, assignments, dealing, homework, marking, sittings
from mlexam.hosting.tables import Sitting
from mlexam.hosting.tries import Draw, progress
from mlexam.practice import exams
from mlexam.practice.records import Attempt, Draft, Task
from mlexam.records.exam import MAX_PARTS, MAX_PROBLEMS, Exam, part_id
from mlexam.records.marks import Marks
from mlexam.web import pages, typed
from mlexam.web.frame import go_to
from mlexam.web.host.access import assignment, db, member, needs
from mlexam.web.host.screens import page
from mlexam.web.review.shell import say
from mlexam.writers import wording

PROBLEM = f"/work/<int(min=1, max={MAX_PROBLEMS}):number>"
PART = f"{PROBLEM}/<int(max={MAX_PARTS - 1}):index>"

routes = Blueprint("work", __name__)


@routes.get("/work")
@needs("member")
def show() -> Reply:
    sitting, now = own_sitting(), db().now()
    if assignments.shown_to(sitting, now) != "nothing":
        return _marks(sitting)
    if not (sittings.is_running(sitting, now) and now < sitting.ends):
        return own_page(
            "before_and_after", sitting, has_ended=sitting.handed_in or now >= sitting.ends
        )
    state = homework.state(db(), sitting)
    if assignment().kind == "homework":
        rows = [_row(sitting, draws) for draws in state]
        return own_page("problems", sitting, rows=rows, total=_total(sitting, now))
    attempts = [as_attempt(sitting, draws[0]) for draws in state]
    unfinished = exams.unfinished_parts(attempts, False) if "review" in request.args else {}
    return own_page("exam", sitting, attempts=attempts, unfinished=unfinished)


@routes.post("/work/start")
@needs("member")
def start() -> Reply:
    sittings.start(db(), own_sitting())
    return go_to(".show")


@routes.post(f"{PART}/draft")
@needs("member")
def draft(number: int, index: int) -> Reply:
    """Save what is being typed, and say how it reads."""
    sitting = started_sitting()
    draw, name = named_draw(sitting, number, index), part_id(number, index)
    text, is_open = typed.answer(name), not draw.parts[index].is_closed
    values: dict[str, object] = {"index": index, "typed": text}
    if is_open:
        at = request.form.get("at", type=float)
        if not (is_open := sittings.keep(db(), sitting, name, text, at, draw.draw)):
            values["why"] = "This came after the end, so it does not count."
    shown = pages.page("preview", attempt=as_attempt(sitting, draw), is_open=is_open, **values)
    return shown, 200 if is_open else 409


@routes.post("/work/hand-in")
@needs("member")
def hand_in() -> Reply:
    """The page's clock sends this with no action. That only saves: there may be time left."""
    sitting, action = started_sitting(), request.form.get("action")
    if not (assignment().kind == "exam" or sitting.is_trial):
        abort(404)
    refuse_other_sheet(sitting)
    names = (name for name, _ in sitting.sheet.parts() if typed.is_changed(name))
    sittings.keep_all(db(), sitting, {name: typed.answer(name) for name in names})
    if action == "review":
        attempts = [as_attempt(sitting, draws[0]) for draws in homework.state(db(), sitting)]
        if exams.unfinished_parts(attempts):
            return go_to(".show", review=1)
    if action:
        sittings.hand_in(db(), sitting)
    return go_to(".show")


@routes.post("/work/request")
@needs("member")
def ask() -> Reply:
    sitting, part = own_sitting(), request.form["part"]
    if part not in dict(sitting.sheet.parts()):
        abort(404)
    appeals.ask(db(), sitting, part, request.form["text"])
    return go_to(".show", _anchor=f"part-{part}")


@routes.post("/work/again")
@needs("assistant")
def try_again() -> Reply:
    dealing.end_trial(db(), assignment(), member())
    say("This is a new sheet.")
    return go_to(".show")


def own_sitting() -> Sitting:
    return dealing.sitting_of(db(), assignment(), member())


def started_sitting() -> Sitting:
    found = dealing.find(db(), assignment(), member())
    return found if found and found.started is not None else abort(404, "Start it first.")


def refuse_other_sheet(sitting: Sitting) -> None:
    """A shared computer may still hold what someone else typed, and a trial may be a new one."""
    if request.args.get("of") != sitting.code:
        abort(404, "That was typed on another sheet. Reload the page.")


def named_draw(sitting: Sitting, number: int, index: int) -> Draw:
    """The numbers that the page showed. For an exam, it has nothing of what was typed."""
    refuse_other_sheet(sitting)
    is_exam, draw = assignment().kind == "exam", request.args.get("draw", 0, type=int)
    fresh = ([problem] for problem in sitting.sheet.problems)
    state = progress([*fresh], ()) if is_exam else homework.state(db(), sitting, number)
    draws = state[number - 1] if number <= len(state) else []
    return draws[draw] if 0 <= draw < len(draws) and index < len(draws[draw].parts) else abort(404)


def as_attempt(sitting: Sitting, draw: Draw) -> Attempt:
    """With every part open, so that no template is given a key. Its `round` is the draw."""
    drafts = {i: Draft(t.box.text, t.box.typed_at) for i, t in enumerate(draw.parts) if t.box}
    task = Task(draw.problem, len(draw.parts), "set")
    attempt = Attempt(0, draw.draw, draw.number, task, 0, {}, drafts, frozenset(), {}, {}, None)
    return attempt.as_sat(sitting.sheet)


def own_page(name: str, sitting: Sitting, /, **values: object) -> str:
    """The page is told of the sitting's times, and is not given its sheet."""

    def draft_address(attempt: Attempt, index: int) -> str:
        number, draw = attempt.position, attempt.round
        return url_for("work.draft", number=number, index=index, of=sitting.code, draw=draw)

    this = assignment()
    about: Mapping[str, object] = {
        "title": this.title,
        "kind": this.kind,
        "points": this.points,
        "minutes": this.limit + sittings.extra_minutes(sitting),
        "window": sittings.window(sitting),
        "draft_address": draft_address,
    }
    times = ("code", "started", "handed_in", "ends", "is_trial", "is_excused")
    own = {name: getattr(sitting, name) for name in times}
    around = pages.head(sitting.sheet, wording.rules)
    return page(name, **{**about, "own": own, **around, **values})


def _row(sitting: Sitting, draws: list[Draw]) -> dict[str, object]:
    last = draws[-1]
    return {
        "title": wording.title(last.number, as_attempt(sitting, last).task.problem),
        "points": last.problem.points,
        "score": max(one.score for one in draws) if any(d.is_touched for d in draws) else None,
        "closed": sum(one.is_closed for one in last.parts),
        "parts": len(last.parts),
        "is_marked_again": any(one.is_marked_again for one in last.parts),
        "has_written": any(part.is_written for part in last.problem.parts),
    }


def _total(sitting: Sitting, now: float) -> tuple[Fraction, Fraction] | None:
    """The score and the maximum as staff see them, where they may not be the parts' sum.

    It leaves out the marks that a person gave, which wait for the release.
    """
    overrides, late = homework.overrides_of(db(), sitting), sittings.window(sitting).late(now)
    if not ((late and late.share) or overrides.drop or overrides.full_marks):
        return None
    marks = marking.mark_sitting(db(), sitting, replace(overrides, mark=())).row.marks
    return (marks.score, marks.max_score) if marks else None


def _marks(sitting: Sitting) -> Reply:
    is_ready = sitting.is_over and (sitting.is_trial or (sitting.mark and not sitting.is_stale))
    if not is_ready:
        return page("waiting", done=0, of=0), 202, {"Refresh": "3"}
    marked = (
        sitting.mark.record if sitting.mark else marking.mark_sitting(db(), sitting, Overrides())
    )
    exam, marks = marked.exam or sitting.sheet, marking.current(sitting, marked).marks
    shows_solutions = assignments.shown_to(sitting, db().now()) == "solutions"
    if not shows_solutions:
        exam, marks = _without_keys(exam), marks and _without_feedback(marks)
    if not marks or sitting.is_excused:
        if sitting.started is None and (sample := assignment().sample):
            exam = mended(sample, homework.overrides_of(db(), sitting).mends).exam
        shown = exam if shows_solutions else None
        return own_page("unmarked", sitting, exam=shown, status=marked.row.status)
    return own_page(
        "marks",
        sitting,
        exam=exam,
        marks=marks,
        mark_of={mark.id: mark for mark in marks.parts},
        awaits_marker=not sitting.is_trial,
        is_provisional=not (sitting.is_trial or marks.is_final),
        handwriting=None,
        shows_solutions=shows_solutions,
        appeals=appeals.of_student(db(), sitting),
        can_ask=appeals.can_ask,
    )


def _without_keys(exam: Exam) -> Exam:
    asked = (
        replace(one, given={}, parts=tuple(part.as_asked() for part in one.parts))
        for one in exam.as_sat().problems
    )
    return replace(exam, problems=tuple(asked))


def _without_feedback(marks: Marks) -> Marks:
    bare = (replace(one, expected="", slip=None, message="", lines=()) for one in marks.parts)
    return replace(marks, parts=tuple(bare))
