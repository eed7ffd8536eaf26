"""A student's request that a part be looked at again, and the reply."""

from sqlalchemy import select
from sqlalchemy.orm import contains_eager

from mlexam.errors import InputError
from mlexam.hosting import assignments
from mlexam.hosting.database import Db
from mlexam.hosting.tables import Appeal, Assignment, Member, Sitting

MAX_TEXT = 2000
MAX_OF_A_PART = 3


def of_student(db: Db, sitting: Sitting) -> list[Appeal]:
    query = select(Appeal).where(Appeal.sitting_id == sitting.id)
    return list(db.scalars(query.order_by(Appeal.id)))


def of_class(db: Db, assignment: Assignment) -> list[Appeal]:
    """Oldest first."""
    query = select(Appeal).join(Appeal.sitting).join(Sitting.member)
    query = query.options(contains_eager(Appeal.sitting).contains_eager(Sitting.member))
    own = Sitting.assignment_id == assignment.id, Member.is_active
    return list(db.scalars(query.where(*own).order_by(Appeal.id)))


def can_ask(earlier: list[Appeal]) -> bool:
    """Given those on the part so far."""
    return len(earlier) < MAX_OF_A_PART and all(one.reply for one in earlier)


def ask(db: Db, sitting: Sitting, part: str, text: str) -> None:
    """Sending it again adds nothing."""
    text = _checked(text, "Say what should be looked at")
    with db.writing(sitting):
        if sitting.is_trial or assignments.shown_to(sitting, db.now()) == "nothing":
            raise InputError("A student can ask about a part once its mark is released.")
        earlier = [one for one in of_student(db, sitting) if one.part == part]
        if any(one.text == text for one in earlier):
            return
        if not can_ask(earlier):
            raise InputError(
                f"A part takes one request at a time, and {MAX_OF_A_PART} in all. You wrote: {text}"
            )
        db.add(Appeal(sitting_id=sitting.id, part=part, text=text, at=db.now()))


def reply(db: Db, appeal: Appeal, text: str, author: str) -> None:
    text = _checked(text, "Write a reply")
    with db.writing(appeal):
        if appeal.reply not in ("", text):
            raise InputError(f"{appeal.replied_by} has just replied to this. You wrote: {text}")
        appeal.reply, appeal.replied_by, appeal.replied_at = text, author, db.now()


def _checked(text: str, what: str) -> str:
    text = "\n".join(text.strip().splitlines())
    if not 1 <= len(text) <= MAX_TEXT:
        raise InputError(f"{what}, in at most {MAX_TEXT:,} characters.")
    return text
