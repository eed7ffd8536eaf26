"""Connects to SQLite or PostgreSQL, and brings the schema up to date."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Select, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError
from sqlalchemy.orm import Session

from mlexam.errors import InputError
from mlexam.hosting.settings import DATABASE, Settings
from mlexam.hosting.tables import Table

if TYPE_CHECKING:
    from alembic.config import Config

K = TypeVar("K")
V = TypeVar("V")

MIGRATIONS = Path(__file__).parent / "migrations"
PATIENCE = 20  # seconds to wait for another process's write
_STARTING = int.from_bytes(b"mlex")  # names PostgreSQL's lock


class Db(Session):
    """Reads need nothing more. Every write is within `writing`, which is to be kept short."""

    def __init__(self, engine: Engine, clock: Callable[[], float]) -> None:
        super().__init__(engine, expire_on_commit=False)
        self.now = clock
        self.waited = 0.0  # seconds, for which its request was kept waiting by others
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
    with altering(engine) as connection:
        upgrade(connection, to)


def upgrade(connection: Connection, to: str) -> None:
    from alembic import command  # slow to import

    schema_of(connection)
    command.upgrade(_config(connection), to)


def schemas() -> set[str]:
    """Those that this release knows."""
    from alembic.script import ScriptDirectory

    return {one.revision for one in ScriptDirectory.from_config(_config()).walk_revisions()}


def schema_of(connection: Connection) -> str | None:
    from alembic.runtime.migration import MigrationContext

    found = MigrationContext.configure(connection).get_current_revision()
    if found and found not in schemas():
        raise InputError(
            f"{name_of(connection.engine)}: this database has schema {found}, from a newer "
            "mlexam. Upgrade mlexam."
        )
    return found


def altering(engine: Engine) -> AbstractContextManager[Connection]:
    """One transaction, which other servers that are starting wait for."""
    return _transaction(engine, writes=True)


def snapshot(engine: Engine) -> AbstractContextManager[Connection]:
    """All that is read within it is of one moment, and it holds no writer up."""
    if engine.name == "sqlite":
        return _transaction(engine)
    return _transaction(engine, isolation_level="REPEATABLE READ")


def keep_others_out(connection: Connection) -> None:
    """For a write that has no row to lock. SQLite has one writer at a time anyway."""
    if connection.engine.name == "postgresql":
        connection.execute(text(f"SELECT pg_advisory_xact_lock({_STARTING})"))


def name_of(engine: Engine) -> str:
    """With no password, which may also be among an address's options."""
    url = engine.url
    if engine.name == "sqlite":
        return str(url.database)
    return str(URL.create("postgresql", url.username, None, url.host, url.port, url.database))


@contextmanager
def _transaction(engine: Engine, **options: Any) -> Iterator[Connection]:
    try:
        with engine.execution_options(**options).begin() as connection:
            if options.get("writes"):
                keep_others_out(connection)
            yield connection
    except (DataError, IntegrityError):  # the fault is in what was written
        raise
    except DBAPIError as error:
        cause = str(error.orig).strip().partition("\n")[0]
        raise InputError(f"{name_of(engine)}: cannot use this database: {cause}") from None
    finally:
        engine.dispose()


def _config(connection: Connection | None = None) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
