"""The way in from an LMS.

Only the LMS may frame these pages, and they need no cookie there. Someone is signed in only in a
window of its own, by a browser that began the launch or pressed the button in the LMS's frame.
"""

import secrets

from flask import Blueprint, Response, abort, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue as Reply
from msgspec.structs import replace

from mlexam.errors import InputError, MlexamError
from mlexam.hosting import courses
from mlexam.hosting.lti import contexts, keys, launching, people, placing, registering, tickets
from mlexam.hosting.lti.launching import Verified
from mlexam.hosting.lti.tables import Context, Registration
from mlexam.hosting.lti.tickets import Step
from mlexam.hosting.platforms import origin
from mlexam.hosting.tables import Assignment, Member
from mlexam.web import guards, pages
from mlexam.web.frame import REFUSED, go_to
from mlexam.web.host import access
from mlexam.web.host.access import db, host, needs
from mlexam.web.host.screens import explaining, first_day, page
from mlexam.web.review.shell import say

routes = Blueprint("lti", __name__)


class Arrival(Step, frozen=True):
    """Who is to be signed in, and where. For a course that is not set up, there is only `came`."""

    member: int | None = None
    assignment: int | None = None
    is_lost: bool = False
    came: Verified | None = None


class InWindow(Step, frozen=True):
    """Only the browser that has the cookie `browser` may use this."""

    arrival: Arrival
    browser: str


class Choice(Step, frozen=True):
    came: Verified


class Registering(Step, frozen=True):
    id: int


@routes.get(launching.KEYS)
@needs("anyone")
def key_set() -> Reply:
    return keys.published(db())


@routes.get("/lti/canvas.json")
@needs("anyone")
def canvas() -> Reply:
    return registering.for_canvas(host())


@routes.get("/lti/register")
@needs("anyone")
def register() -> Reply:
    url, token = (
        request.args.get(name, "") for name in ("openid_configuration", "registration_token")
    )
    asked = Registering(registering.ask(host(), db(), url, token))
    return go_to(".registered", ticket=tickets.issue(db(), asked))


@routes.get("/lti/register/<ticket>")
@needs("anyone")
def registered(ticket: str) -> Reply:
    asked = db().get(Registration, tickets.read(db(), Registering, ticket).id) or abort(404)
    if asked.fault:
        raise InputError(f"mlexam could not register itself. {asked.fault}")
    g.framers = [origin(asked.url)]
    shown = _framed("registered", client_id=asked.client_id)
    return shown if asked.client_id else (shown, 202, {"Refresh": "2"})


@routes.route(launching.LOGIN, methods=["GET", "POST"])
@needs("anyone")
def login() -> Reply:
    browser = secrets.token_hex(16)
    return _with_cookie(launching.begin(host(), db(), request.values, browser), browser)


@routes.post(launching.LAUNCH)
@needs("anyone")
def launch() -> Reply:
    came, browser = launching.finish(host(), db(), request.form)
    user, context = came.launch.user, contexts.find(db(), came)
    is_picking = came.launch.kind == "LtiDeepLinkingRequest"
    if not user.role:
        raise InputError(
            "This is for the course's students, assistants and instructors. "
            "To see what a student does, an instructor can try an assignment as one."
        )
    if is_picking:
        placing.picking(host(), came)
    if not context and user.role != "instructor":
        raise InputError("This course has not been set up yet. Its instructor must open it first.")
    arrival = _arrival(context, came) if context else Arrival(came=came)
    if request.headers.get("Sec-Fetch-Dest") == "document" and not (is_picking and context):
        return redirect(_window(arrival, browser), 303)
    g.framers = came.platform(host()).origins
    ticket = tickets.issue(db(), arrival, arrival.member)
    if is_picking and context:
        listed = [one for one in courses.assignments(db(), context.course) if one.points]
        choice = tickets.issue(db(), Choice(came), arrival.member)
        return _framed("pick", ticket=ticket, choice=choice, assignments=listed)
    title = context.course.title if context else ""
    return _framed(
        "open", ticket=ticket, title=title, name=user.details.name, is_picking=is_picking
    )


@routes.post("/lti/open")
@needs("anyone")
def open_window() -> Reply:
    arrival, browser = tickets.spend(db(), Arrival, _posted_ticket()), secrets.token_hex(16)
    return _with_cookie(_window(arrival, browser), browser)


@routes.post("/lti/place")
@needs("anyone")
def place() -> Reply:
    came = tickets.spend(db(), Choice, _posted_ticket()).came
    context = contexts.find(db(), came) or abort(404)
    people.admit(db(), context, came.launch.user)
    listed = {str(one.id): one for one in courses.assignments(db(), context.course)}
    chosen = listed.get(id := request.form.get("assignment", ""))
    if id and not (chosen and chosen.points):
        raise InputError("That assignment is no longer there. Choose again from the LMS.")
    g.framers = came.platform(host()).origins
    signed = placing.reply(host(), db(), came, context.course, chosen)
    return _framed("reply", signed=signed, to=placing.picking(host(), came).deep_link_return_url)


@routes.get("/lti/enter/<ticket>")
@needs("anyone")
def enter(ticket: str) -> Reply:
    """Unlike the LMS's post, this brings the session, so that the person's other tabs go on."""
    if came := _in_window(ticket).came:
        taught = contexts.taught(db(), came, access.signed_in())
        free = [one for one in taught if not contexts.of_course(db(), one)]
        return page(
            "lti_set_up",
            title=came.context.title or "",
            taught=taught,
            free=free,
            zones=courses.zones(),
        )
    return _signed_in(tickets.spend(db(), InWindow, ticket).arrival)


@routes.post("/lti/enter/<ticket>")
@needs("anyone")
def set_up(ticket: str) -> Reply:
    came, form = _in_window(ticket).came or abort(404), request.form
    taught = {str(one.id): one for one in contexts.taught(db(), came, access.signed_in())}
    with explaining(), db().writing():
        tickets.spend(db(), InWindow, ticket)
        if form["action"] == "make":
            context = contexts.make(db(), came, form["title"], form["zone"])
        elif not (course := taught.get(form["course"])):
            raise InputError("Nothing shows that you teach that course.")
        elif form["action"] == "link":
            context = contexts.link(db(), came, course)
        else:
            context = contexts.copy(db(), came, course, form["title"], first_day())
        return _signed_in(replace(_arrival(context, came), assignment=None, is_lost=False))
    return go_to(".enter", ticket=ticket)


# The LMS's own posts cannot have our seal, and a frame has no session. Each spends a ticket.
UNSEALED = (login, launch, open_window, place)


@routes.errorhandler(MlexamError)
def refuse(error: MlexamError) -> Reply:
    """It has nothing to press, so any site may show it, as one that is not registered must."""
    g.framers = ["*"]
    about = {"title": REFUSED, "message": str(error), "typed": ()}
    return pages.page("error", base="host/lti_frame.html.jinja", is_framed=True, **about), 400


@routes.after_request
def let_frame(response: Response) -> Response:
    if sites := " ".join(g.get("framers", ())):
        posts = "'self'" if sites == "*" else f"'self' {sites}"
        response.headers["Content-Security-Policy"] = guards.policy(posts, sites)
    return response


def _framed(name: str, /, **values: object) -> str:
    """It must not touch the session, which a request from another site comes without."""
    return pages.render(f"host/lti_{name}", values)


def _arrival(context: Context, came: Verified) -> Arrival:
    contexts.note(db(), context, came)
    member = people.admit(db(), context, came.launch.user)
    link = placing.placed(db(), context, came.launch)
    return (
        Arrival(member.id, link.assignment_id, not link.assignment_id)
        if link
        else Arrival(member.id)
    )


def _window(arrival: Arrival, browser: str) -> str:
    return url_for(".enter", ticket=tickets.issue(db(), InWindow(arrival, browser), arrival.member))


def _cookie(browser: str) -> str:
    """Each launch has its own, since someone may open two links at once."""
    return f"mlexam-launch-{browser[:8]}"


def _with_cookie(address: str, browser: str) -> Response:
    response = make_response(redirect(address, 303))
    response.set_cookie(
        _cookie(browser),
        browser,
        max_age=tickets.LASTS,
        path="/lti/enter",
        secure=host().url.startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response


def _in_window(ticket: str) -> Arrival:
    """Or else someone could have another's browser finish their launch, and work in their name."""
    step = tickets.read(db(), InWindow, ticket)
    if request.cookies.get(_cookie(step.browser)) != step.browser:
        raise InputError(
            "This browser did not begin the launch, or keeps no cookies for this site. "
            "Open it again from the LMS."
        )
    return step.arrival


def _posted_ticket() -> str:
    if origin(request.headers.get("Origin", host().url)) != origin(host().url):
        raise InputError("That form is from another site. Open it again from the LMS.")
    return request.form.get("ticket", "")


def _signed_in(arrival: Arrival) -> Reply:
    member = db().get_one(Member, arrival.member)
    access.sign_in(member.person)
    found = db().get(Assignment, arrival.assignment) if arrival.assignment else None
    if found and member.role != "student":
        return go_to("overview", assignment_id=found.id)
    if found and found.is_published:
        return go_to("work.show", assignment_id=found.id)
    if arrival.is_lost and member.role == "instructor":
        return go_to("lms.index", course_id=member.course_id)
    if found or arrival.is_lost:
        say("The assignment that you followed a link to is not ready yet.", "warning")
    return go_to("courses.show", course_id=member.course_id)
