"""Puts an assignment into the LMS by deep linking, and finds the one that a link there means."""

import secrets

from sqlalchemy import delete, select, update

from mlexam.errors import InputError
from mlexam.hosting import courses
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import claims, keys
from mlexam.hosting.lti.claims import DEEP, LTI, Launch, Picking
from mlexam.hosting.lti.launching import LAUNCH, Verified
from mlexam.hosting.lti.tables import Column, Context, Placement, Sent
from mlexam.hosting.platforms import origin
from mlexam.hosting.tables import Assignment, Course, Sitting
from mlexam.records.decisions import fingerprint

PARAMETER = "assignment"
_LINK = "ltiResourceLink"


def tag(assignment: Assignment) -> str:
    """A copy has the same, so last term's link finds this term's assignment and never its own."""
    return fingerprint("lti", assignment.group.seed)


def picking(host: Host, came: Verified) -> Picking:
    asked = came.launch.picking
    assert asked
    if came.launch.user.role != "instructor":
        raise InputError("Only an instructor can place an assignment.")
    if _LINK not in asked.accept_types:
        raise InputError("The LMS takes no link here. Add it as an assignment or an activity.")
    if (site := origin(asked.deep_link_return_url)) not in came.platform(host).origins:
        raise InputError(
            f"The LMS asks for the reply at {site or 'no web site'}. "
            "The server's operator can add that to the LMS's sites in the settings."
        )
    return asked


def reply(host: Host, db: Db, came: Verified, course: Course, chosen: Assignment | None) -> str:
    """A token for a link to the assignment, or else to the whole course.

    It gives no dates, or the LMS would shut out a student who has an extension.
    """
    asked = picking(host, came)
    item: dict[str, object] = {"type": _LINK, "url": host.url + LAUNCH}
    item["title"] = (chosen or course).title
    if chosen:
        item["custom"] = {PARAMETER: (name := tag(chosen))}
        if asked.accept_lineitem is not False:
            column = {"label": chosen.title, "resourceId": name, "tag": name}
            item["lineItem"] = column | {"scoreMaximum": float(chosen.points)}
    message = {
        "iss": came.client_id,
        "aud": came.issuer,
        "nonce": secrets.token_hex(16),
        f"{LTI}message_type": "LtiDeepLinkingResponse",
        f"{LTI}version": claims.VERSION,
        f"{LTI}deployment_id": came.launch.deployment,
        f"{DEEP}content_items": [item],
    }
    return keys.sign(db, message | ({} if asked.data is None else {f"{DEEP}data": asked.data}))


def placed(db: Db, context: Context, launch: Launch) -> Placement | None:
    """The link that was followed, unless it is to the whole course."""
    wanted = claims.words(str((launch.custom or {}).get(PARAMETER) or ""))
    if not (launch.link and wanted):
        return None
    own = Placement.context_id == context.id, Placement.name == launch.link.id
    query = select(Placement).where(*own).execution_options(populate_existing=True)
    url = (launch.grades and launch.grades.lineitem) or ""
    one, is_instructor = db.scalar(query), launch.user.role == "instructor"
    if one and (one.tag, one.column_url) == (wanted, url) and one.assignment_id:
        column = db.get(Column, one.assignment_id)
        if not url or (column and column.url and (column.url == url or not is_instructor)):
            return one
    same = [it.id for it in courses.assignments(db, context.course) if tag(it) == wanted]
    with db.writing(context):
        one = db.scalar(query) or Placement(context_id=context.id, name=launch.link.id)
        if one.tag != wanted or not one.assignment_id:
            one.assignment_id = same[0] if len(same) == 1 else None
        one.tag, one.column_url, one.title = wanted, url, claims.words(launch.link.title)
        db.add(one)
        _take_column(db, context, one, may_move=is_instructor)
    return one


def point(db: Db, context: Context, id: int, assignment: Assignment | None) -> None:
    """The instructor's word on what a link means. With no assignment, it is forgotten."""
    with db.writing(context):
        one = db.get(Placement, id)
        if not one or one.context_id != context.id or one.assignment_id:
            raise InputError("That has been settled already.")
        if assignment:
            one.assignment_id = assignment.id
            _take_column(db, context, one, may_move=True)
        else:
            db.delete(one)


def column_of(db: Db, context: Context, assignment_id: int) -> Column:
    """The caller holds the context's lock."""
    if not (column := db.get(Column, assignment_id, populate_existing=True)):
        db.add(column := Column(assignment_id=assignment_id, context_id=context.id, url=""))
        db.flush()
    return column


def use_column(db: Db, column: Column, url: str) -> None:
    """Every mark is then sent to it afresh."""
    own = select(Sitting.id).where(Sitting.assignment_id == column.assignment_id)
    db.execute(delete(Sent).where(Sent.sitting_id.in_(own)))
    column.url = url
    column.clear()


def _take_column(db: Db, context: Context, one: Placement, may_move: bool) -> None:
    """A link can be changed to another assignment, whose column it then is."""
    if not one.column_url:
        return
    same = Column.context_id == context.id, Column.url == one.column_url
    others = Column.assignment_id != (one.assignment_id or 0)
    db.execute(update(Column).where(*same, others).values(url=""))
    if one.assignment_id:
        column = column_of(db, context, one.assignment_id)
        if column.url != one.column_url and (may_move or not column.url):
            use_column(db, column, one.column_url)
