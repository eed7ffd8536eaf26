"""A course's students and staff, and their links."""

from collections.abc import Mapping

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue as Reply

from mlexam.classroom import roster
from mlexam.errors import InputError
from mlexam.hosting import accounts, courses, exporting, mail
from mlexam.hosting.tables import Member, Role
from mlexam.records.students import Student
from mlexam.web.frame import go_to
from mlexam.web.host.access import ID, course, db, host, member, member_with, needs
from mlexam.web.host.screens import download, explaining, page, whole_number
from mlexam.web.review.shell import say
from mlexam.writers.gradebooks import as_csv

ONE = f"/people/<{ID}:id>"
STAFF: dict[str, Role] = {"assistant": "assistant", "instructor": "instructor"}

routes = Blueprint("people", __name__)


@routes.get("/people")
@needs("instructor")
def index() -> Reply:
    members = courses.members(db(), course())
    return page("people", members=members, can_mail=bool(host().settings.mail))


@routes.post("/people/roster")
@needs("instructor", upload=roster.MAX_BYTES)
def add_roster() -> Reply:
    file = request.files.get("roster")
    with explaining():
        if not (file and file.filename):
            raise InputError("Choose a roster's file first.")
        listed = roster.parse_roster(file.read(), file.filename[:100])
        added, changed = courses.enrol(db(), course(), listed)
        say(f"Students added: {len(added)}. Students whose details changed: {changed}.")
    return go_to(".index")


@routes.post("/people")
@needs("instructor")
def add() -> Reply:
    form = request.form
    with explaining():
        name, email = accounts.one_line(form["name"], "A name"), form["email"].strip()
        if role := STAFF.get(form["role"]):
            return go_to(".show", id=courses.add_staff(db(), course(), name, email, role).id)
        id = accounts.one_line(
            form["id"].strip() or email, "A student's id, or else their address,"
        )
        if any(one.key == id.casefold() for one in courses.members(db(), course())):
            raise InputError(f"A student already has the id {id!r}.")
        student = Student(id, name, email and accounts.one_line(email, "An address"))
        for one in courses.enrol(db(), course(), [student], is_whole=False).added:
            return go_to(".show", id=one.id)
    return go_to(".index")


@routes.post("/people/links")
@needs("instructor")
def links() -> Reply:
    """For the students who have none, or for all of them."""
    everyone = request.form.get("whose") == "all"
    some = [one for one in courses.students(db(), course()) if everyone or not one.person.link]
    if not some:
        say("Every student has a link already. A link is shown only once, so replace any lost one.")
    elif request.form.get("by") == "mail":
        _mail(some)
    else:
        return download(_as_table(courses.new_links(db(), some)), course().title, "-links.csv")
    return go_to(".index")


@routes.get(ONE)
@needs("instructor")
def show(id: int) -> Reply:
    return _page(member_with(id))


@routes.post(f"{ONE}/link")
@needs("instructor")
def link(id: int) -> Reply:
    one = member_with(id)
    if not _has_our_link(one):
        abort(403, "Their link is not this course's to change.")
    if request.form["action"] == "revoke":
        courses.revoke(db(), one)
        say(f"{one.name} is signed out everywhere, and their link no longer works.")
    elif request.form["action"] == "mail":
        _mail([one])
    else:
        return _page(one, host().url + courses.new_links(db(), [one])[one])
    return go_to(".show", id=id)


@routes.post(ONE)
@needs("instructor")
def save(id: int) -> Reply:
    with explaining():
        percent = whole_number("percent", "Extra time", 0, courses.MAX_EXTRA_TIME, default=0)
        courses.amend(db(), member_with(id), request.form["name"], request.form["email"], percent)
        say("Saved.")
    return go_to(".show", id=id)


@routes.post(f"{ONE}/membership")
@needs("instructor")
def membership(id: int) -> Reply:
    with explaining():
        courses.set_active(db(), _other(id), request.form["action"] == "restore")
    return go_to(".show", id=id)


@routes.get(f"{ONE}/data")
@needs("instructor")
def data(id: int) -> Reply:
    one = member_with(id)
    return download(exporting.personal(db(), one), one.name, ".json")


@routes.post(f"{ONE}/erase")
@needs("instructor")
def erase(id: int) -> Reply:
    with explaining():
        one = _other(id)
        if request.form["id"].strip().casefold() != one.details.id.casefold():
            raise InputError(f"Nothing was erased. Type {one.details.id} to confirm it.")
        courses.erase(db(), one)
        say("They were erased, with all their work.")
        return go_to(".index")
    return go_to(".show", id=id)


def _other(id: int) -> Member:
    if id == member().id:
        raise InputError("Only another instructor can take you out of a course.")
    return member_with(id)


def _has_our_link(one: Member) -> bool:
    return one is not member() and courses.is_ours(db(), one)


def _page(one: Member, link: str = "") -> str:
    can_mail = bool(host().settings.mail and mail.address_of(one))
    return page("person", one=one, link=link, is_ours=_has_our_link(one), can_mail=can_mail)


def _mail(some: list[Member]) -> None:
    if not host().settings.mail:
        abort(400, "The operator has set no mail server.")
    count = mail.ask(db(), some)
    say(f"Links being sent: {count}.")
    if count < len(some):
        say(
            f"{len(some) - count} could not be sent: those students have no email address.",
            "warning",
        )


def _as_table(links: Mapping[Member, str]) -> str:
    """It starts with a byte order mark, by which Excel knows to keep the names' accents."""
    rows = (
        [m.details.id, m.name, mail.email_of(m.details), host().url + path]
        for m, path in links.items()
    )
    return "\ufeff" + as_csv(["id", "name", "email", "link"], rows)
