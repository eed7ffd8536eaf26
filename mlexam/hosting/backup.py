"""A whole host in one zip file, which is the same for SQLite and PostgreSQL.

Tables are read as the database has them, and not through their classes, so that a backup changes
nothing and an older one goes back into the schema that it came from.
"""

import json
import os
import secrets
import shutil
import tempfile
import zlib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec
from sqlalchemy import Connection, MetaData, inspect, select, text
from sqlalchemy import Table as Plain
from sqlalchemy.exc import DataError, IntegrityError

from mlexam.errors import InputError
from mlexam.hosting import database, jobs, settings  # noqa: F401  `jobs` brings in every table
from mlexam.hosting.settings import FAMILIES, SECRET, SETTINGS
from mlexam.hosting.tables import Table
from mlexam.records.base import Record
from mlexam.version import __version__

FORMAT = 1
CONTENTS = "backup.json"
BATCH = 200  # rows in memory at once
# The lost server went on giving out ids, which are still in addresses and open tabs. New ones
# skip those, by a distance that differs each time, since one backup may be restored twice.
SKIPPED = range(1_000_000, 5_000_000)

_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


class Held(Record, frozen=True):
    """A table. `last_id` is the highest that it has given out, if it numbers its rows."""

    columns: tuple[str, ...]
    rows: int
    last_id: int | None


class Contents(Record, frozen=True):
    format: int
    release: str
    schema: str
    files: tuple[str, ...]
    tables: dict[str, Held]


def back_up(folder: Path, path: Path) -> Contents:
    """Of one moment, though the server may be running."""
    found = settings.load(folder)
    if path.exists():
        raise InputError(f"{path}: this is there already. Name a new file.")
    engine = database.connect(database.address(folder, found))
    with (
        _new_file(path) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=3, strict_timestamps=False) as archive,
        database.snapshot(engine) as connection,
    ):
        if not (schema := database.schema_of(connection)):
            raise InputError(f"{folder}: its database is empty, so there is nothing to back up.")
        names = (SETTINGS, SECRET, *_families(folder))
        for name in names:
            archive.write(folder / name, f"files/{name}")
        tables = {str(one.name): _write(connection, one, archive) for one in _tables(connection)}
        contents = Contents(FORMAT, __version__, schema, names, tables)
        archive.writestr(CONTENTS, msgspec.json.encode(contents))
    return contents


def restore(path: Path, folder: Path, url: str | None, address: str | None) -> Contents:
    """Whole or not at all. With no `address` it goes into SQLite, wherever it came from."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder}: this holds something. Restore into a new or an empty folder.")
    with path.open("rb") as file, _new_folder(folder) as draft:
        try:
            with ZipFile(file) as archive:
                contents = _contents(path, archive)
                _unpack(archive, contents, draft)
                settings.repoint(draft, url, address)
                engine = database.connect(database.address(draft, settings.load(draft)))
                with database.altering(engine) as connection:
                    _fill(connection, archive, contents)
        except (*_DAMAGE, DataError, IntegrityError):
            raise InputError(f"{path}: this is damaged, or is not an mlexam backup.") from None
    return contents


def _families(folder: Path) -> Iterator[str]:
    for parent, _, names in os.walk(folder / FAMILIES, followlinks=True):
        paths = (Path(parent, name) for name in sorted(names) if not name.endswith(".pyc"))
        yield from (path.relative_to(folder).as_posix() for path in paths if path.is_file())


def _tables(connection: Connection) -> list[Plain]:
    """Each comes after those that it refers to. The queue's are not among them."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in Table.metadata.tables)
    return found.sorted_tables


def _write(connection: Connection, table: Plain, archive: ZipFile) -> Held:
    query, count = select(table).order_by(*table.primary_key).execution_options(yield_per=BATCH), 0
    encoder = json.JSONEncoder(default=lambda data: b64encode(data).decode())
    with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
        for rows in connection.execute(query).partitions():
            file.write("".join(f"{encoder.encode(tuple(row))}\n" for row in rows).encode())
            count += len(rows)
    return Held(tuple(map(str, table.columns.keys())), count, _last_id(connection, table))


def _contents(path: Path, archive: ZipFile) -> Contents:
    data = archive.read(CONTENTS)
    version = msgspec.json.decode(data, type=dict[str, Any])["format"]
    contents = msgspec.json.decode(data, type=Contents) if version == FORMAT else None
    if not contents or contents.schema not in database.schemas():
        raise InputError(f"{path}: this backup is from a newer mlexam. Upgrade mlexam.")
    return contents


def _unpack(archive: ZipFile, contents: Contents, folder: Path) -> None:
    (folder / FAMILIES).mkdir()
    for name in {SETTINGS, SECRET, *contents.files}:
        path = (folder / name).resolve()
        if name not in (SETTINGS, SECRET) and (folder / FAMILIES).resolve() not in path.parents:
            raise ValueError(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(f"files/{name}") as packed, path.open("xb") as file:
            shutil.copyfileobj(packed, file)


def _fill(connection: Connection, archive: ZipFile, contents: Contents) -> None:
    if inspect(connection).get_table_names():
        where = database.name_of(connection.engine)
        raise InputError(f"{where}: this database holds tables. Restore into an empty one.")
    database.upgrade(connection, contents.schema)
    tables = _tables(connection)
    if {table.name for table in tables} != contents.tables.keys():
        raise ValueError("other tables")
    for table in tables:
        held, count = contents.tables[table.name], 0
        kinds = tuple(table.columns[name].type.python_type | None for name in held.columns)
        with archive.open(f"tables/{table.name}.jsonl") as file:
            while lines := list(islice(file, BATCH)):
                rows = (msgspec.convert(json.loads(line), tuple[kinds]) for line in lines)  # type: ignore[valid-type]
                named = [dict(zip(held.columns, row, strict=True)) for row in rows]
                connection.execute(table.insert(), named)
                count += len(lines)
        if count != held.rows:
            raise ValueError("other rows")
        if held.last_id is not None:
            _set_last_id(connection, table, held.last_id + secrets.choice(SKIPPED))
    database.upgrade(connection, "head")


def _last_id(connection: Connection, table: Plain) -> int | None:
    if (column := Table.metadata.tables[table.name].autoincrement_column) is None:
        return None
    query = "SELECT seq FROM sqlite_sequence WHERE name = :name"
    if connection.engine.name == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, :column))"
    return connection.scalar(text(query), {"name": table.name, "column": column.name}) or 0


def _set_last_id(connection: Connection, table: Plain, last: int) -> None:
    values = {"name": table.name, "column": table.primary_key.columns[0].name, "last": last}
    statements = ["SELECT setval(pg_get_serial_sequence(:name, :column), :last)"]
    if connection.engine.name == "sqlite":
        statements = [
            "DELETE FROM sqlite_sequence WHERE name = :name",
            "INSERT INTO sqlite_sequence VALUES (:name, :last)",
        ]
    for statement in statements:
        connection.execute(text(statement), values)


@contextmanager
def _new_file(path: Path) -> Iterator[Path]:
    """Only its owner can read it, and it is on the disk before it has its name."""
    try:
        with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as scratch:
            (draft := Path(scratch, path.name)).touch(0o600)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            path.touch(0o600, exist_ok=False)
            draft.replace(path)
    except OSError as error:
        is_ours = not error.filename or f".{path.name}." in str(error.filename)
        raise InputError(f"{path if is_ours else error.filename}: {error.strerror}.") from None


@contextmanager
def _new_folder(folder: Path) -> Iterator[Path]:
    """The settings arrive last, so one that is not whole cannot be served."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        folder.chmod(0o700)
        with tempfile.TemporaryDirectory(prefix="restoring-", dir=folder) as draft:
            yield Path(draft)
            for path in sorted(Path(draft).iterdir(), key=lambda path: path.name == SETTINGS):
                path.rename(folder / path.name)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise
