"""Opens the SQLite file that holds the history."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec

from mlexam.errors import InputError
from mlexam.practice.records import Scope
from mlexam.records import stored

SCHEMA = 2
APPLICATION = int.from_bytes(b"mlex")
FIRST = {"round", "attempt", "draft", "hint", "answer"}  # a history without these is damaged
PATIENCE = 20  # seconds to wait for another process's write


class Row(Protocol):
    """Its values are had by their columns' names, or in order."""

    def __getitem__(self, column: int | str, /) -> Any: ...

    def __iter__(self) -> Iterator[Any]: ...


class Done(NamedTuple):
    """What a statement found, and how many rows it changed."""

    rows: Sequence[Row]
    changed: int


class Database(Protocol):
    """Where a history is kept. A statement has a `?` for each value."""

    def execute(self, statement: str, values: Sequence[object]) -> Done: ...

    def transaction(self) -> AbstractContextManager[None]: ...


class File(NamedTuple):
    db: sqlite3.Connection

    def execute(self, statement: str, values: Sequence[object]) -> Done:
        cursor = self.db.execute(statement, values)
        return Done(cursor.fetchall(), cursor.rowcount)

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.db)


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection, through which a fault of the file becomes an error that names it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: cannot make this folder: {error.strerror}.") from None
    try:
        with closing(sqlite3.connect(path, timeout=PATIENCE, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            _prepare(db, path)
            yield db
    except sqlite3.OperationalError as error:
        raise InputError(f"{path}: cannot use the practice history: {error}.") from None
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise  # our fault, and not the file's
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise InputError(
            f"{path}: this practice history is damaged ({error}). "
            "Restore it from a copy, or move it away to start afresh."
        ) from None


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, and with no other writer between what it reads and what it writes."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    if _upgrade(db):
        with transaction(db):
            if script := _upgrade(db):  # another process may have come first
                for statement in script.split(";\n"):  # executescript would end the transaction
                    db.execute(statement)
                for (scope,) in db.execute("SELECT scope FROM round").fetchall():
                    stored.from_json(scope, Scope)  # a history too damaged to use is left alone
                db.execute(f"PRAGMA application_id = {APPLICATION}")
                db.execute(f"PRAGMA user_version = {SCHEMA}")
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise InputError(f"{path}: this is not an mlexam practice history. Move it away.")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > SCHEMA:
        raise InputError(
            f"{path}: this practice history has schema {version}, from a newer mlexam. "
            f"This release reads up to schema {SCHEMA}, so upgrade mlexam."
        )


def _upgrade(db: sqlite3.Connection) -> str:
    """The script that makes the file a history of today's schema, if it is empty or older."""
    query = """SELECT application_id, user_version, (SELECT group_concat(name) FROM sqlite_master)
               FROM pragma_application_id, pragma_user_version"""
    application, version, tables = db.execute(query).fetchone()
    if (application, version) == (APPLICATION, 1):
        return _script("from-1").format(schema=_script("schema"))
    wanted = re.findall(r"CREATE TABLE IF NOT EXISTS (\w+)", _script("schema"))
    lacking = {*wanted} - {*(tables or "").split(",")}
    is_early = (application, version) == (APPLICATION, 2) and lacking and not lacking & FIRST
    return _script("schema") if is_early or not tables else ""


@cache
def _script(name: str) -> str:
    return (resources.files(__package__) / f"{name}.sql").read_text("utf-8")
