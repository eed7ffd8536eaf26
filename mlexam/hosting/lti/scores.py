"""Sends released marks to the LMS. What is owed is read from the marks, so no change is missed."""

import math
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from fractions import Fraction
from typing import Any

import msgspec
from sqlalchemy import Select, func, select, update

from mlexam.errors import InputError
from mlexam.hosting import assignments, gradebook
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti import placing, services
from mlexam.hosting.lti.calls import Failed
from mlexam.hosting.lti.services import Service
from mlexam.hosting.lti.tables import FIRST_WAIT, Column, Context, Identity, Placement, Sent
from mlexam.hosting.tables import Assignment, Mark, Member, Sitting

SCORE = "application/vnd.ims.lis.v1.score+json"
COLUMNS = "application/vnd.ims.lis.v2.lineitemcontainer+json"
NOT_PLACED = "It has no column in the LMS's gradebook. Place it there, and open its link once."
TURN = 5  # seconds
SETTLED = ("final", "missing")
IS_FINAL = Sitting.is_over & Mark.standing.in_(SETTLED)

_OF_ONE_STUDENT = (400, 409, 422)  # any other failure would be the next student's too


class _Item(msgspec.Struct):
    id: str
    resourceId: str | None = None
    tag: str | None = None


def owed(*columns: Any) -> Select[*tuple[Any, ...]]:
    """The sittings whose mark the LMS may have, and lacks."""
    is_settled = IS_FINAL & ~Sitting.is_excused
    is_to_clear = Sitting.is_excused & Sent.sitting_id.is_not(None)
    return (
        select(*columns)
        .select_from(Context)
        .join(Assignment, Assignment.course_id == Context.course_id)
        .join(Sitting, Sitting.assignment_id == Assignment.id)
        .join(Mark, Mark.sitting_id == Sitting.id)
        .join(Member, Member.id == Sitting.member_id)
        .join(Identity, Identity.member_id == Member.id)
        .outerjoin(Sent, Sent.sitting_id == Sitting.id)
        .outerjoin(Column, Column.assignment_id == Assignment.id)
        .where(Assignment.release != "nothing", ~Assignment.is_stale, Member.is_active)
        .where(~Sitting.is_trial, ~Sitting.is_stale, is_settled | is_to_clear)
        .where(func.coalesce(Sent.basis, "") != Mark.basis)
    )


def due(db: Db) -> Iterable[int]:
    return db.scalars(_ready(db, Assignment.id).distinct())


def retry(db: Db, context: Context) -> None:
    own = select(Identity.id).where(Identity.context_id == context.id)
    with db.writing(context):
        db.execute(update(Column).where(Column.context_id == context.id).values(retry_at=0))
        db.execute(
            update(Sent).where(Sent.identity_id.in_(own), Sent.fault != "").values(retry_at=0)
        )


def send(host: Host, db: Db, id: int) -> None:
    """Those who have failed least go first, so that one student cannot hold up the rest."""
    stop = time.monotonic() + TURN
    query = _ready(db, Sitting.id).where(Assignment.id == id)
    left = db.scalars(query.order_by(func.coalesce(Sent.failures, 0), Sitting.id)).all()
    context = db.scalar(_ready(db, Context).where(Assignment.id == id).limit(1))
    if not context:
        return None
    with db.writing(context):
        column = placing.column_of(db, context, id)
    try:
        if not column.url:
            return _find_column(host, db, context, column)
        service = Service(host, db, context, services.SCORES)
        for sitting_id in left:
            _send_one(db, service, context, column, sitting_id)
            if time.monotonic() > stop:
                break
    except InputError as error:
        with db.writing(context, column):
            column.failed(str(error), db.now())


def _ready(db: Db, *columns: Any) -> Select[*tuple[Any, ...]]:
    waits = (func.coalesce(table.retry_at, 0) <= db.now() for table in (Sent, Column))
    return owed(*columns).where(*waits)


def _find_column(host: Host, db: Db, context: Context, column: Column) -> None:
    """For an assignment that was placed, and whose link nobody has followed."""
    if not context.columns_url:
        raise Failed("The LMS has not offered its gradebook. Its administrator can allow that.")
    tag = placing.tag(db.get_one(Assignment, column.assignment_id))
    pages = Service(host, db, context, services.COLUMNS).pages(context.columns_url, COLUMNS)
    items = (item for page in pages for item in page.read(list[_Item]))
    found = {item.id for item in items if tag in (item.resourceId, item.tag)}
    with db.writing(context, column):
        others = Placement.context_id == context.id, Placement.tag != tag
        found -= {*db.scalars(select(Placement.column_url).where(*others))}
        if column.url:
            return
        if len(found) > 1:
            raise Failed("It is in the LMS more than once. Open the link that is to get the marks.")
        if not found:
            raise Failed(NOT_PLACED)
        placing.use_column(db, column, found.pop())


def _send_one(db: Db, service: Service, context: Context, column: Column, id: int) -> None:
    with db.writing(context, column):
        db.expire_all()  # the mark is read as it is now
        row = db.execute(_ready(db, Sitting, Identity, Mark.basis).where(Sitting.id == id)).first()
        if not (row and (url := column.url)):
            return
        sitting, identity, basis = row
        sent = db.get(Sent, id) or Sent(sitting_id=id, identity_id=identity.id, share="", stamp=0)
        db.add(sent)
        held, share = sent.share, _share(sitting, db.now())
        sent.retry_at = db.now() + FIRST_WAIT  # which keeps other workers off
        if share is None:
            return
        if share == held:  # so a mark that was changed by hand in the LMS stays
            sent.basis = basis
            sent.clear()
            return
        # Moodle wants each score later than the last, by whole seconds.
        sent.share, sent.stamp = None, max(db.now(), math.floor(sent.stamp) + 1)
        score = _score(identity.subject, share, sitting.assignment.points, stamp := sent.stamp)
    failure = None
    try:
        service.post(_scores_url(url), SCORE, score)
    except Failed as error:
        failure = error
    with db.writing(context, column):
        # Meanwhile the student may have been erased, or the marks given another column.
        if after := db.scalar(select(Sent).where(Sent.sitting_id == id, Sent.stamp == stamp)):
            if failure:
                after.share = held if 400 <= (failure.status or 0) < 500 else None
                after.failed(str(failure), db.now())
            else:
                after.share, after.basis = share, basis
                after.clear()
        if failure and failure.status == 404 and column.url == url:
            column.url = ""  # it was deleted, and may have been placed again
        if not failure or failure.status in _OF_ONE_STUDENT:
            column.clear()
            return
    raise failure


def _share(sitting: Sitting, now: float) -> str | None:
    """Empty to take back the mark of someone who was excused, and None if nothing may be sent."""
    outcome = gradebook.outcome(sitting)
    if outcome.standing == "excused":
        return ""
    is_shown = assignments.shown_to(sitting, now) != "nothing"
    return str(outcome.share) if is_shown and outcome.standing in SETTLED else None


def _score(subject: str, share: str, points: Fraction, at: float) -> dict[str, object]:
    """Without Canvas's own field, each post would spend one of the student's attempts there."""
    score: dict[str, object] = {
        "userId": subject,
        "timestamp": datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds"),
        "activityProgress": "Completed" if share else "Initialized",
        "gradingProgress": "FullyGraded" if share else "NotReady",
        "https://canvas.instructure.com/lti/submission": {"new_submission": False},
    }
    if share:
        score |= {"scoreGiven": float(Fraction(share) * points), "scoreMaximum": float(points)}
    return score


def _scores_url(column: str) -> str:
    """
    >>> _scores_url("https://moodle.example.edu/2/lineitems/7/lineitem?type_id=1")
    'https://moodle.example.edu/2/lineitems/7/lineitem/scores?type_id=1'
    """
    path, mark, query = column.partition("?")
    return f"{path.rstrip('/')}/scores{mark}{query}"
