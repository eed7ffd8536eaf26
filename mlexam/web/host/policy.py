"""The form for an assignment's policy."""

from fractions import Fraction

from flask import Blueprint, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.exam.blueprint import MAX_MINUTES
from mlexam.hosting import assignments
from mlexam.hosting.policy import MAX_DRAWS, MAX_LATE_DAYS, MAX_TRIES, Policy, moment
from mlexam.web.frame import go_to
from mlexam.web.host.access import assignment, course, db, needs, visit
from mlexam.web.host.screens import explaining, staff_page, whole_number
from mlexam.web.review.shell import Area, say

TICKS = ("hints", "shows_work", "releases_itself")

routes = Blueprint("policy", __name__)


@routes.get("/policy")
@needs("instructor")
def index() -> Reply:
    policy = assignment().policy
    typed = {name: getattr(policy, name) for name in (*TICKS, "late_days", "tries", "draws")}
    typed |= {name: visit().field(getattr(policy, name)) for name in ("opens", "due")}
    typed |= {"minutes": policy.minutes or "", "per_day": round(100 * policy.per_day)}
    return staff_page(
        "policy", assignment=assignment(), typed=typed | {"title": assignment().title}
    )


@routes.post("/policy")
@needs("instructor")
def save() -> Reply:
    with explaining():
        assignments.set_policy(db(), assignment(), request.form["title"], _policy())
        say("The policy is saved.")
        return go_to("overview")
    return staff_page("policy", assignment=assignment(), typed=request.form), 400


def time_in(name: str, what: str, was: float | None) -> float:
    """A time that is left as it was is kept, even in the hour that the clocks repeat."""
    text = request.form[name]
    return was if was and text == visit().field(was) else moment(text, course().zone, what)


def _policy() -> Policy:
    was = assignment().policy
    hints, shows_work, releases_itself = (name in request.form for name in TICKS)
    return Policy(
        opens=time_in("opens", "Opens", was.opens),
        due=time_in("due", "Due", was.due),
        late_days=whole_number("late_days", "Days of late work", 0, MAX_LATE_DAYS, default=0),
        per_day=Fraction(whole_number("per_day", "Late penalty", 0, 100, default=0), 100),
        minutes=whole_number("minutes", "Time limit", 1, MAX_MINUTES, default=0) or None,
        tries=whole_number("tries", "Tries", 1, MAX_TRIES, default=was.tries),
        draws=whole_number("draws", "Sets of numbers", 1, MAX_DRAWS, default=was.draws),
        hints=hints,
        shows_work=shows_work,
        releases_itself=releases_itself,
    )


area = Area("Policy", routes, lambda: 0 if visit().may("instructor") else None)
