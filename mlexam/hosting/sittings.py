"""One student's time on an assignment, and what they type in it. The server's clock decides."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import ceil

from sqlalchemy import bindparam, func, insert, select

from mlexam.answers.limits import MAX_WRITTEN_CHARACTERS
from mlexam.errors import InputError
from mlexam.hosting import policy
from mlexam.hosting.database import Db
from mlexam.hosting.policy import GRACE, MINUTE, NEVER, Window
from mlexam.hosting.tables import Response, Sitting, storable

MAX_TEXT = MAX_WRITTEN_CHARACTERS
MAX_DRAFTS = 10_000  # of one part, which would be one a second for nearly three hours

# Saving a draft is most of a server's work, and making a statement costs more than running it.
_HERE = Response.sitting_id == bindparam("sitting_id"), Response.part == bindparam("part")
_CHANGES = select(func.count()).where(*_HERE).correlate(None).scalar_subquery()
_LAST = (
    select(Response.text, Response.typed_at, _CHANGES.label("changes"))
    .where(*_HERE, Response.draw == bindparam("draw"), Response.act.in_(("draft", "try")))
    .order_by(Response.id.desc())
    .limit(1)
)
_ADD = insert(Response)


def extra_minutes(sitting: Sitting) -> int:
    assignment = sitting.assignment
    if assignment.kind != "exam":
        return 0
    return sitting.extra + ceil(assignment.limit * sitting.extra_percent / 100)


def window(sitting: Sitting) -> Window:
    """Extra time moves the due time too, or starting with everyone else would lose it."""
    assignment = sitting.assignment
    if sitting.is_trial:
        return Window(0, NEVER, NEVER, assignment.policy)
    due = (sitting.due or assignment.policy.due) + MINUTE * extra_minutes(sitting)
    return policy.window(assignment.kind, assignment.policy, due)


def last_moment(sitting: Sitting) -> float:
    """Whatever arrives after this does not count."""
    return sitting.handed_in or sitting.ends + GRACE * (sitting.assignment.kind == "exam")


def has_ended(sitting: Sitting, now: float) -> bool:
    return sitting.handed_in is not None or now >= last_moment(sitting)


def is_running(sitting: Sitting, now: float) -> bool:
    return sitting.started is not None and not has_ended(sitting, now)


def retime(db: Db, sitting: Sitting) -> None:
    """After any change to its times. The caller holds its lock."""
    ends = window(sitting).closes
    if sitting.assignment.kind == "exam":
        if sitting.started is not None:
            allowed = sitting.assignment.limit + extra_minutes(sitting)
            ends = min(ends, sitting.started + MINUTE * allowed)
        ends = max(ends, sitting.until or 0)
    before, sitting.ends = (sitting.ends, sitting.is_over), ends
    sitting.is_over = has_ended(sitting, db.now())
    if before != (sitting.ends, sitting.is_over) and (before[1] or sitting.is_over):
        changed(sitting)


def changed(sitting: Sitting) -> None:
    """Its marks are to be worked out again. A trial's are not stored."""
    sitting.edits += 1
    sitting.is_stale = not sitting.is_trial


def start(db: Db, sitting: Sitting) -> None:
    """Unless it has been started already, or is not open."""
    with _timing(db, sitting):
        if sitting.started is None and window(sitting).opens <= db.now() < sitting.ends:
            sitting.started = db.now()
            retime(db, sitting)


def keep(
    db: Db, sitting: Sitting, part: str, text: str, typed_at: float | None = None, draw: int = 0
) -> bool:
    """Save what stands in a part's box, and say whether that was in time. It is kept either way.

    Sending it again adds nothing, and nor does a draft that was held up behind a newer one.
    """
    if len(text) > MAX_TEXT:
        raise InputError(f"An answer has at most {MAX_TEXT:,} characters.")
    arrived = db.now() - db.waited  # a busy server must not make an answer late
    with db.writing(sitting):
        now, text = db.now(), storable(text)
        typed_at = typed_at if typed_at is not None and typed_at < now else now
        is_in_time = arrived < last_moment(sitting)
        place = {"sitting_id": sitting.id, "part": part, "draw": draw}
        last = db.connection().execute(_LAST, place).first()
        if text != (last.text if last else "") and not (last and typed_at < last.typed_at <= now):
            if last and last.changes >= MAX_DRAFTS:
                raise InputError(f"This part has been changed {MAX_DRAFTS:,} times, the limit.")
            said = {"act": "draft", "text": text, "at": arrived, "typed_at": typed_at}
            db.connection().execute(_ADD, place | said)
            if sitting.is_over and is_in_time:  # the worker came first
                changed(sitting)
        return is_in_time


def keep_all(db: Db, sitting: Sitting, typed: Mapping[str, str]) -> None:
    if typed:
        with db.writing():
            for part, text in typed.items():
                keep(db, sitting, part, text)


def hand_in(db: Db, sitting: Sitting) -> None:
    """Once its time is up there is nothing to do, so that extra time can still be given."""
    with _timing(db, sitting):
        if is_running(sitting, db.now()) and db.now() < sitting.ends:
            sitting.handed_in = db.now()
            retime(db, sitting)


def responses(db: Db, sitting: Sitting, until: float = NEVER) -> list[Response]:
    """Oldest first, without the drafts that a later one replaced."""
    own = Response.sitting_id == sitting.id, Response.at <= until
    drafts = select(func.max(Response.id)).where(*own, Response.act == "draft")
    latest = Response.id.in_(drafts.group_by(Response.part, Response.draw))
    query = select(Response).where(*own, (Response.act != "draft") | latest)
    return list(db.scalars(query.order_by(Response.id)))


def too_late(db: Db, sitting: Sitting) -> list[Response]:
    """For each part, the last thing that arrived after the end."""
    return [one for one in responses(db, sitting) if one.at > last_moment(sitting)]


def allow(db: Db, sitting: Sitting, due: float | None, extra: int, is_excused: bool) -> None:
    with _timing(db, sitting):
        if (due, extra, is_excused) != (sitting.due, sitting.extra, sitting.is_excused):
            sitting.due, sitting.extra, sitting.is_excused = due, extra, is_excused
            retime(db, sitting)
            changed(sitting)


def reopen(db: Db, sitting: Sitting, minutes: int) -> None:
    """Let someone go on with an exam for at least so long from now, even if they handed it in."""
    with _timing(db, sitting):
        was_late = any(
            window(sitting).late(one.at) for one in responses(db, sitting, last_moment(sitting))
        )
        sitting.handed_in, sitting.until = None, db.now() + MINUTE * minutes
        if not was_late and sitting.until > window(sitting).due:  # or this time would be late
            sitting.due = sitting.until
        retime(db, sitting)


@contextmanager
def _timing(db: Db, sitting: Sitting) -> Iterator[None]:
    """With all that its times come from read again, or a change to that just now would be lost."""
    with db.writing(sitting):
        db.refresh(sitting.assignment, ["policy"])
        yield
