"""Who is asking, and what they may see. A route that names no need is refused to everyone."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar, cast

from flask import abort, current_app, g, request, session
from flask_wtf.csrf import generate_csrf
from sqlalchemy import bindparam, select

from mlexam.hosting import assignments
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import contexts, standing
from mlexam.hosting.lti.tables import Context
from mlexam.hosting.policy import local
from mlexam.hosting.tables import Assignment, Course, Member, Person

V = TypeVar("V", bound=Callable[..., Any])

# A `maker` may make courses. The last three are in the course that the address names.
Need = Literal["anyone", "person", "maker", "member", "assistant", "instructor"]

ID = "int(min=1, max=999999999)"
COURSE, ASSIGNMENT = f"/courses/<{ID}:course_id>", f"/assignments/<{ID}:assignment_id>"
WAITED = "mlexam.waited"  # in a request's environment: the seconds that it waited for its turn
_PLACES = ("course_id", "assignment_id")
_RANKS = {"student": 0, "member": 0, "assistant": 1, "instructor": 2}
_MEMBER = select(Member).where(
    Member.person_id == bindparam("person"),
    Member.course_id == bindparam("course"),
    Member.is_active,
)


@dataclass
class Visit:
    """What every page knows of who is where."""

    person: Person | None = None
    member: Member | None = None
    course: Course | None = None
    assignment: Assignment | None = None

    def may(self, need: Need) -> bool:
        if need in _RANKS:
            return self.member is not None and _RANKS[self.member.role] >= _RANKS[need]
        if need == "anyone" or self.person is None:
            return need == "anyone"
        is_teaching = self.member is None or self.may("instructor")
        return need == "person" or (self.person.makes_courses and is_teaching)

    @cached_property
    def lms(self) -> Context | None:
        """The LMS's course, for an instructor."""
        if self.course and self.may("instructor"):
            return contexts.of_course(db(), self.course)
        return None

    def lms_troubles(self) -> list[str]:
        return standing.troubles(db(), self.lms) if self.lms else []

    def when(self, at: float) -> str:
        """On the course's clocks."""
        assert self.course
        time = local(at, self.course.zone)
        return f"{time:%a} {time.day} {time:%b %Y, %H:%M %Z}"

    def field(self, at: float | None) -> str:
        """As a form's box for a date and a time has it."""
        assert self.course
        return "" if at is None else f"{local(at, self.course.zone):%Y-%m-%dT%H:%M}"


def needs(need: Need, upload: int | None = None) -> Callable[[V], V]:
    """`upload` is the most bytes that the route takes, if that is more than usual."""

    def named(view: V) -> V:
        vars(view).update(need=need, upload=upload)
        return view

    return named


def need_of(endpoint: str) -> Need | None:
    """The screens that a hosted class shares have theirs by blueprint, in the app's `NEEDS`."""
    shared = current_app.config["NEEDS"].get(endpoint.partition(".")[0])
    return cast(Need | None, getattr(current_app.view_functions[endpoint], "need", shared))


def take_places(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """No view is given these. It asks for `course()` or `assignment()`."""
    g.places = {name: values.pop(name) for name in _PLACES if values and name in values}


def give_places(endpoint: str, values: dict[str, Any]) -> None:
    """A link is to the same course and assignment, unless it names another."""
    here = g.get("visit") or Visit()
    for name, row in zip(_PLACES, (here.course, here.assignment), strict=True):
        if row and current_app.url_map.is_endpoint_expecting(endpoint, name):
            values.setdefault(name, row.id)


def admit() -> None:
    """It reads nothing of the request's body, so that only those who are let in can send much."""
    g.visit, g.seal = Visit(), generate_csrf
    if not request.endpoint:
        return
    need = need_of(request.endpoint) or abort(403)
    if need != "anyone":
        g.visit.person = signed_in() or abort(401, "You are not signed in. Open your link again.")
        _locate(g.visit, g.places)
    if not g.visit.may(need):
        abort(403, "Your role in this course does not allow that.")
    if limit := getattr(current_app.view_functions[request.endpoint], "upload", None):
        request.max_content_length = limit
    if (request.content_length or 0) > (limit := request.max_content_length or 0):
        abort(413, f"That is more than the limit of {limit / 1e6:g} MB.")
    if g.visit.assignment:
        held().enter_context(assignments.families_of(g.visit.assignment))


def signed_in() -> Person | None:
    person = db().get(Person, session["person"]) if "person" in session else None
    return person if person and person.stamp == session.get("stamp") else None


def sign_in(person: Person) -> None:
    """Their other tabs go on working, and anyone else's do not."""
    if (session.get("person"), session.get("stamp")) != (person.id, person.stamp):
        session.clear()
        session.update(person=person.id, stamp=person.stamp)
    session.permanent = True


def _locate(visit: Visit, places: dict[str, int]) -> None:
    """To someone outside a course, or a student before it is published, a thing is not there."""
    assert visit.person
    if not places:
        return
    found = db().get(Assignment, places["assignment_id"]) if "assignment_id" in places else None
    course = found.course_id if found else places.get("course_id")
    member = db().scalar(_MEMBER, {"person": visit.person.id, "course": course})
    if not member or (found and member.role == "student" and not found.is_published):
        abort(404, f"There is no such page for {visit.person.name}, who is signed in here.")
    visit.member, visit.course, visit.assignment = member, member.course, found


def held() -> ExitStack:
    """What is entered here is left when the request ends."""
    return cast(ExitStack, g.setdefault("held", ExitStack()))


def host() -> Host:
    return cast(Host, current_app.config["HOST"])


def db() -> Db:
    if "db" not in g:
        g.db = held().enter_context(host().db())
        g.db.waited = request.environ.get(WAITED, 0)
    return cast(Db, g.db)


def visit() -> Visit:
    return cast(Visit, g.visit)


def person() -> Person:
    return visit().person or abort(401)


def member() -> Member:
    return visit().member or abort(404)


def course() -> Course:
    return visit().course or abort(404)


def assignment() -> Assignment:
    return visit().assignment or abort(404)


def member_with(id: int) -> Member:
    """Of this course."""
    found = db().get(Member, id)
    return found if found and found.course_id == course().id else abort(404)
