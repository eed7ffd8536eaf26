"""An assignment's overrides, which are rows where a class's folder has a file."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import msgspec
from sqlalchemy import select

from mlexam.classroom.entries import AGAIN, Entry, entries, table_of
from mlexam.classroom.overrides import Overrides, OverridesFile
from mlexam.errors import InputError
from mlexam.hosting.database import Db
from mlexam.hosting.records import Ruled
from mlexam.hosting.tables import Assignment, Decided, Sitting
from mlexam.system import toml_files


def rows(db: Db, assignment: Assignment) -> list[Decided]:
    """Those that have not been undone, oldest first."""
    own = Decided.assignment_id == assignment.id, Decided.undone_at.is_(None)
    return list(db.scalars(select(Decided).where(*own).order_by(Decided.id)))


def in_force(db: Db, assignment: Assignment) -> list[Ruled]:
    return list(map(as_ruled, rows(db, assignment)))


def ever_made(db: Db, assignment: Assignment) -> list[Decided]:
    """With those that were undone, oldest first."""
    own = Decided.assignment_id == assignment.id
    return list(db.scalars(select(Decided).where(own).order_by(Decided.id)))


def as_ruled(row: Decided) -> Ruled:
    return Ruled(row.key, row.value, row.sitting_id, row.made_on)


def ruled(entry: Entry, sittings: Sequence[Sitting]) -> Ruled:
    given = entry.value if isinstance(entry.value, str) else table_of(entry.value)
    value = msgspec.json.encode(given).decode()
    about = next((one for one in sittings if entry.is_about(one.member.details.id)), None)
    made = Ruled(entry.key, value, about.id, about.edits) if about else Ruled(entry.key, value)
    try:
        entry_of(made)
    except msgspec.ValidationError as error:
        raise InputError(toml_files.explained(str(error), OverridesFile)[1]) from None
    return made


@lru_cache(maxsize=4096)
def entry_of(one: Ruled) -> Entry:
    value = msgspec.json.decode(one.value)
    if one.key == AGAIN:
        return Entry(AGAIN, value)
    return entries(msgspec.convert({one.key: [value]}, OverridesFile))[0]


def overrides_of(decided: Iterable[Ruled]) -> Overrides:
    found: dict[str, tuple[object, ...]] = {}
    for key, value in (entry_of(one) for one in decided if one.key != AGAIN):
        found[key] = (*found.get(key, ()), value)
    return msgspec.structs.replace(Overrides(), **found)


def of_class(decided: Sequence[Ruled], sittings: Sequence[Sitting]) -> list[Ruled]:
    """Without those about students who have left."""
    present = {None, *(sitting.id for sitting in sittings)}
    return [one for one in decided if one.sitting in present]
