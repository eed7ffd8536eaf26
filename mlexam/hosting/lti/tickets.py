"""A launch's steps, kept on the server because a frame may have no cookies."""

from collections.abc import Iterable
from typing import TypeVar

import msgspec
from sqlalchemy import ColumnElement, delete, select

from mlexam.errors import InputError
from mlexam.hosting import accounts
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.lti.tables import Ticket


class Step(msgspec.Struct, frozen=True):
    """What a ticket holds. A ticket for one kind of step is no use for another."""


S = TypeVar("S", bound=Step)

LASTS = 3600  # seconds


def issue(db: Db, step: Step, member_id: int | None = None, lasts: float = LASTS) -> str:
    """Its secret. It is erased with its member."""
    secret = accounts.new_secret()
    ticket = Ticket(digest=accounts.hashed(secret), purpose=type(step).__name__)
    ticket.holds, ticket.member_id = msgspec.json.encode(step).decode(), member_id
    ticket.expires = db.now() + lasts
    with db.writing():
        db.add(ticket)
    return secret


def read(db: Db, kind: type[S], secret: str) -> S:
    return _step(kind, db.scalar(select(Ticket.holds).where(_good(db, kind, secret))))


def spend(db: Db, kind: type[S], secret: str) -> S:
    """Of two who try at once, one is refused."""
    with db.writing():
        held = db.scalar(delete(Ticket).where(_good(db, kind, secret)).returning(Ticket.holds))
    return _step(kind, held)


def due(db: Db) -> Iterable[int]:
    """They are swept away together, a while after the first has expired."""
    old = select(Ticket.digest).where(Ticket.expires < db.now() - 600).limit(1)
    return [0] if db.scalar(old) else []


def sweep(host: Host, db: Db, _: int) -> None:
    with db.writing():
        db.execute(delete(Ticket).where(Ticket.expires < db.now()))


def _good(db: Db, kind: type[Step], secret: str) -> ColumnElement[bool]:
    own = (Ticket.digest == accounts.hashed(secret)) & (Ticket.purpose == kind.__name__)
    return own & (Ticket.expires > db.now())


def _step(kind: type[S], held: str | None) -> S:
    if held is None:
        raise InputError("This launch has been used, or has expired. Open it again from the LMS.")
    return msgspec.json.decode(held, type=kind)
