"""Connects to SQLite or PostgreSQL, and brings the schema up to date."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Select, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from mlexam.errors import InputError
from mlexam.hosting.settings import DATABASE, Settings
from mlexam.hosting.tables import Table

K = TypeVar("K")
V = TypeVar("V")

MIGRATIONS = Path(__file__).parent / "migrations"
PATIENCE = 20  # seconds to wait for another process's write
_MIGRATING = int.from_bytes(b"mlex")  # names PostgreSQL's lock


class Db(Session):
    """Reads need nothing more. Every write is within `writing`, which is to be kept short."""

    def __init__(self, engine: Engine, clock: Callable[[], float]) -> None:
        super().__init__(engine, expire_on_commit=False)
        self.now = clock
        self._is_writing = False

    @contextmanager
    def writing(self, *rows: Table) -> Iterator[None]:
        """All or nothing. The rows are read again, and nobody else changes them until it ends.

        Lock a course before an assignment, and an assignment before a sitting.
        """
        if self._is_writing:
            self.flush()
            self._lock(rows)
            yield
            return
        assert not (self.new or self.dirty or self.deleted), "a change was made outside `writing`"
        self.commit()  # SQLite cannot safely turn a read into a write
        self._is_writing = True
        try:
            self.connection(execution_options={"writes": True})
            self._lock(rows)
            yield
            self.commit()
        except BaseException:
            self.rollback()
            raise
        finally:
            self._is_writing = False

    def pairs(self, query: Select[K, V]) -> dict[K, V]:
        return {row[0]: row[1] for row in self.execute(query)}

    def _lock(self, rows: tuple[Table, ...]) -> None:
        for row in rows:
            # This kind of lock still lets others add rows that refer to it.
            self.refresh(row, with_for_update={"key_share": True, "of": type(row)})


def address(folder: Path, settings: Settings) -> URL:
    if not settings.database:
        return URL.create("sqlite", database=str(folder.resolve() / DATABASE))
    try:
        return make_url(settings.database).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        raise InputError(f"{folder}: the address of its database cannot be read.") from None


def connect(url: URL) -> Engine:
    """An error never shows a statement's values, which may be answers."""
    if url.get_backend_name() != "sqlite":
        patient = {"connect_timeout": 5}
        return create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=patient)
    settings = {"timeout": PATIENCE, "isolation_level": None}
    engine = create_engine(url, hide_parameters=True, connect_args=settings)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


def migrate(engine: Engine, to: str = "head") -> None:
    """In one transaction, which other servers that are starting wait for."""
    from alembic import command  # slow to import
    from alembic.config import Config
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    known = {one.revision for one in ScriptDirectory.from_config(config).walk_revisions()}
    where = engine.url.render_as_string().removeprefix("sqlite:///").replace("+psycopg", "")
    try:
        with engine.execution_options(writes=True).begin() as connection:
            if engine.name == "postgresql":
                connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATING})"))
            found = MigrationContext.configure(connection).get_current_revision()
            if found and found not in known:
                raise InputError(
                    f"{where}: this database has schema {found}, from a newer mlexam. "
                    "Upgrade mlexam."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, to)
    except DBAPIError as error:
        cause = str(error.orig).strip().splitlines()[0]
        raise InputError(f"{where}: cannot use this database: {cause}") from None
