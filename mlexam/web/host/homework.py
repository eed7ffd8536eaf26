"""A problem of homework, which is checked a part at a time."""

from typing import NamedTuple

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply
from msgspec.structs import replace

from mlexam.hosting import homework, sittings
from mlexam.hosting.tables import Sitting
from mlexam.hosting.tries import Draw, Tries
from mlexam.practice.answering import tries_at
from mlexam.practice.records import Answered
from mlexam.records.exam import Part, part_id
from mlexam.records.items import explained_by
from mlexam.records.marks import format_points
from mlexam.web import typed
from mlexam.web.frame import go_to
from mlexam.web.host.access import assignment, db, needs
from mlexam.web.host.work import PART, PROBLEM, as_attempt, named_draw, own_page, started_sitting
from mlexam.web.review.shell import say

# By the decision, the weightiest first. Its comment could give the key away, so that waits.
NOTICES = {
    "dropped": "This part was dropped, so it no longer counts.",
    "full": "Everyone was given full marks for this part.",
    "corrected": "The right answer to this part was corrected.",
    "accepted": "Another answer to this part was accepted.",
    "credited": "A slip in this part was given credit.",
}

routes = Blueprint("homework", __name__)


class Shown(NamedTuple):
    """What a page may know of a part. `part` has its hint and its solution only if they are due."""

    part: Part
    told: list[Answered]
    best: Answered | None
    left: int
    is_closed: bool
    notice: str


@routes.get(PROBLEM)
@needs("member")
def show(number: int) -> Reply:
    sitting = _sitting()
    if not sittings.is_running(sitting, db().now()):
        return go_to("work.show")
    state = homework.state(db(), sitting, number)
    draws = state[number - 1] if number <= len(state) else abort(404)
    return own_page(
        "problem",
        sitting,
        attempt=as_attempt(sitting, draws[-1]),
        shown=_shown(draws[-1]),
        asking=draws[-1].next_part,
        score=draws[-1].score,
        earlier=max((one.score for one in draws[:-1]), default=None),
        draws_left=homework.draws_left(sitting, draws),
        unmarked="unmarked" in request.args,
    )


@routes.post(PART)
@needs("member")
def answer(number: int, index: int) -> Reply:
    sitting, name = _sitting(), part_id(number, index)
    draw, text = named_draw(sitting, number, index), typed.answer(name)
    seen = request.form.get("seen", -1, type=int)
    is_current = index == draw.next_part and seen == len(draw.parts[index].checked)
    if request.form.get("action") == "go-on":
        if is_current:
            homework.go_on(db(), sitting, draw, index)
    elif not homework.check(db(), sitting, draw, index, text, seen):
        if not sittings.is_running(sitting, db().now()):
            say("It closed before that answer arrived, so the answer does not count.", "warning")
        elif is_current:
            return go_to(".show", number=number, unmarked=1)
        elif text not in (one.text for one in draw.parts[index].checked):
            say("That part was answered in another tab, so this cost no try.", "warning")
    return go_to(".show", number=number, _anchor=f"mark-{name}")


@routes.post(f"{PROBLEM}/fresh")
@needs("member")
def fresh(number: int) -> Reply:
    sitting = _sitting()
    seen, draws = named_draw(sitting, number, 0), homework.state(db(), sitting, number)[number - 1]
    homework.redraw(db(), sitting, draws[: seen.draw + 1])
    return go_to(".show", number=number)


def _sitting() -> Sitting:
    return started_sitting() if assignment().kind == "homework" else abort(404)


def _shown(draw: Draw) -> list[Shown]:
    """The parts that have been reached. A written part's model answer waits for the release."""
    policy, found = assignment().policy, []
    problem = draw.mended
    explained = [explained_by(problem, part) for part in problem.parts]
    for part, tries in zip(problem.parts, draw.parts, strict=True):
        made = {one.slip for one in tries.told}
        slips = tuple(replace(one, value="", shown="") for one in part.slips if one.id in made)
        view = replace(part.as_asked(), hint=part.hint if policy.hints else "", slips=slips)
        if tries.is_closed and policy.shows_work and not part.is_written:
            work = () if any(part is one for one in explained) else part.work
            view = replace(view, shown=part.shown, work=work)
        # Someone who is midway when the tries are cut has one more.
        left = max(tries_at(part, policy.tries) - len(tries.checked), 1)
        found.append(Shown(view, tries.told, tries.best, left, tries.is_closed, _notice(tries)))
        if not tries.is_closed:
            break
    return found


def _notice(tries: Tries) -> str:
    """Why a mark is not what they were told."""
    if not tries.is_marked_again:
        return ""
    other = "The marking of this problem, or your answer to an earlier part, has changed."
    why = next((words for action, words in NOTICES.items() if action in tries.decided), other)
    then = max(one.told.answer.score for one in tries.checked if one.told)
    now = tries.best.score if tries.best else then
    change = f": it had earned {format_points(then)}" * (now != then)
    return f"{why} What you had answered was marked again{change}."
