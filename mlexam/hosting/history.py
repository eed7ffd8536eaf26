"""A member's practice, in the tables that a local history has."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

from sqlalchemy import Column, Double, ForeignKey, Integer, Text, UniqueConstraint, delete
from sqlalchemy import Table as Plain

from mlexam.hosting.database import Db
from mlexam.hosting.tables import Member, Table, storable
from mlexam.practice.database import Done
from mlexam.practice.history import History
from mlexam.practice.records import Scope


def _table(name: str, key: str, *more: Any, **columns: Any) -> Plain:
    """A column's type may be the name of the table that it refers to."""
    made = [
        Column(
            column,
            *(Integer, ForeignKey(f"{kind}.id", ondelete="CASCADE"))
            if isinstance(kind, str)
            else (kind,),
            primary_key=column in key.split(),
            nullable=column in ("finished", "slip"),
        )
        for column, kind in columns.items()
    ]
    return Plain(name, Table.metadata, *made, *more, sqlite_autoincrement=key == "id")


# These have the columns of practice/schema.sql, in its order.
_PART = {"attempt": "attempt", "part": Integer}
_MARKED = ("typed", "read_as", "read_latex", "verdict", "score", "max_score", "slip", "message")
ROUND = _table(
    "round",
    "id",
    UniqueConstraint("owner", "token"),
    id=Integer,
    **dict.fromkeys(("token", "kind", "scope"), Text),
    minutes=Integer,
    started=Double,
    finished=Double,
    seed=Text,
    owner=Text,
)
_table(
    "attempt",
    "id",
    UniqueConstraint("round", "position"),
    id=Integer,
    round="round",
    position=Integer,
    **dict.fromkeys(("family", "topic", "title", "reason"), Text),
    asked=Integer,
    started=Double,
    problem=Text,
)
_table("draft", "attempt part", **_PART, typed=Text, at=Double)
_table("hint", "attempt part", **_PART)
_table(
    "answer",
    "attempt part try",
    **_PART,
    **dict.fromkeys((*_MARKED, "tests"), Text),
    **{"at": Double, "try": Integer},
)
_table("retry", "attempt", **_PART)
_table("self_mark", "attempt part", **_PART, lines=Text, score=Text)
_table("sheet", "round", round="round", exam=Text)
_table("place", "attempt", attempt="attempt", number=Integer)
OWNED = (
    ROUND,
    _table("syllabus", "owner", owner=Text, scope=Text),
    _table("goal", "owner", owner=Text, exam=Text),
)


class _Row:
    def __init__(self, places: Mapping[str, int], values: Sequence[Any]) -> None:
        self._places, self._values = places, values

    def __getitem__(self, column: int | str) -> Any:
        return self._values[self._places[column] if isinstance(column, str) else column]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)


class _Database(NamedTuple):
    db: Db
    member: Member

    def execute(self, statement: str, values: Sequence[object]) -> Done:
        with nullcontext() if statement.startswith("SELECT") else self.db.writing():
            connection = self.db.connection()
            if connection.dialect.paramstyle != "qmark":
                statement = statement.replace("?", "%s")
            given = tuple(storable(v) if isinstance(v, str) else v for v in values)
            result = connection.exec_driver_sql(statement, given)
            if not result.returns_rows:
                return Done([], result.rowcount)
            places = {name: place for place, name in enumerate(result.keys())}
            return Done([_Row(places, row) for row in result], 0)

    def transaction(self) -> AbstractContextManager[None]:
        return self.db.writing(self.member)


class MemberHistory(History):
    """It is on the course's topics, until they choose their own."""

    def __init__(self, db: Db, member: Member) -> None:
        super().__init__(_Database(db, member), db.now, str(member.id))
        self._course = member.course

    def syllabus(self) -> Scope | None:
        return super().syllabus() or self._course.practice


def erase(db: Db, member: Member) -> None:
    for table in OWNED:
        db.execute(delete(table).where(table.c.owner == str(member.id)))
