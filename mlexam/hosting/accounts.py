"""People, and the personal links that sign them in."""

import hashlib
import secrets

from sqlalchemy import select

from mlexam.errors import InputError
from mlexam.hosting.database import Db, keep_others_out
from mlexam.hosting.tables import Person

JOIN = "/join/"
FIRST = "Instructor"
MAX_NAME = 200


def new_person(name: str, makes_courses: bool = False) -> Person:
    return Person(name=name, makes_courses=makes_courses, stamp=secrets.token_hex(8))


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def new_link(person: Person, secret: str = "") -> str:
    """Its path. Only a hash is kept, so it cannot be shown again. Any earlier link is revoked."""
    secret = secret or new_secret()
    if person.link:
        revoke(person)
    person.link = hashed(secret)
    return JOIN + secret


def revoke(person: Person) -> None:
    """End their link, and every session that they have."""
    person.link, person.stamp = None, secrets.token_hex(8)


def holder(db: Db, secret: str) -> Person | None:
    return db.scalar(select(Person).where(Person.link == hashed(secret)))


def operator_link(db: Db, name: str) -> str:
    """A new link for the instructor with this name, who is added if there is none."""
    name = one_line(name, "A name")
    with db.writing():
        person = _instructor(db, name) or new_person(name, makes_courses=True)
        db.add(person)
        return new_link(person)


def first_link(db: Db) -> str | None:
    """That of the first instructor, if the host has none yet."""
    with db.writing():
        keep_others_out(db.connection())
        return None if first_instructor(db) else operator_link(db, FIRST)


def revoke_instructor(db: Db, name: str) -> None:
    with db.writing():
        if not (person := _instructor(db, one_line(name, "A name"))):
            names = db.scalars(select(Person.name).where(Person.makes_courses))
            raise InputError(f"No instructor is called {name!r}. There are: {', '.join(names)}.")
        revoke(person)


def first_instructor(db: Db) -> Person | None:
    return db.scalar(select(Person).where(Person.makes_courses).order_by(Person.id).limit(1))


def one_line(text: str, what: str) -> str:
    words = tidied(text)
    if not 1 <= len(words) <= MAX_NAME:
        raise InputError(f"{what} has 1 to {MAX_NAME} characters.")
    return words


def tidied(text: str) -> str:
    """Its printable words, with one space between each two."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _instructor(db: Db, name: str) -> Person | None:
    return db.scalar(select(Person).where(Person.makes_courses, Person.name == name))


def hashed(secret: str) -> str:
    """A secret of 256 random bits needs no salt, and no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
