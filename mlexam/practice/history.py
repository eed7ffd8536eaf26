"""Reads and writes the practice history. Callers put related writes in one `transaction`."""

import json
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from pathlib import Path

from mlexam.home import data_folder
from mlexam.practice import database
from mlexam.practice.records import Answered, Attempt, Draft, Kind, Outcome, Round, Scope, Task
from mlexam.records import stored
from mlexam.records.exam import Problem

Clock = Callable[[], float]


def default_path() -> Path:
    return data_folder() / "history.sqlite"


@contextmanager
def open_history(path: Path | None = None, clock: Clock = time.time) -> Iterator["History"]:
    with database.connect(path or default_path()) as db:
        yield History(db, clock)


class History:
    def __init__(self, db: sqlite3.Connection, clock: Clock) -> None:
        self._db = db
        self.now = clock

    def transaction(self) -> AbstractContextManager[None]:
        return database.transaction(self._db)

    def rounds(self) -> list[Round]:
        """Oldest first."""
        return [_round(row) for row in self._db.execute("SELECT * FROM round ORDER BY id")]

    def round(self, id: int) -> Round | None:
        row = self._db.execute("SELECT * FROM round WHERE id = ?", (id,)).fetchone()
        return _round(row) if row else None

    def add_round(self, token: str, kind: Kind, scope: Scope, minutes: int) -> Round:
        """A new round, or the one that has this token already."""
        self._db.execute(
            "INSERT OR IGNORE INTO round (token, kind, scope, minutes, started) "
            "VALUES (?, ?, ?, ?, ?)",
            (token, kind, stored.as_json(scope), minutes, self.now()),
        )
        return _round(self._db.execute("SELECT * FROM round WHERE token = ?", (token,)).fetchone())

    def finish(self, round: Round) -> None:
        query = "UPDATE round SET finished = ? WHERE id = ? AND finished IS NULL"
        self._db.execute(query, (self.now(), round.id))

    def reopen(self, round: Round) -> None:
        self._db.execute("UPDATE round SET finished = NULL WHERE id = ?", (round.id,))

    def attempts(self, round: Round) -> list[Attempt]:
        query = "SELECT * FROM attempt WHERE round = ? ORDER BY position"
        return [self._attempt(row) for row in self._db.execute(query, (round.id,)).fetchall()]

    def attempt(self, round: Round, position: int) -> Attempt | None:
        query = "SELECT * FROM attempt WHERE round = ? AND position = ?"
        row = self._db.execute(query, (round.id, position)).fetchone()
        return self._attempt(row) if row else None

    def add_attempt(self, round: Round, position: int, task: Task) -> Attempt:
        """A new attempt, or the one that has this position already."""
        problem = task.problem
        names = (problem.family, problem.topic, problem.title, task.reason)
        self._db.execute(
            "INSERT OR IGNORE INTO attempt VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (round.id, position, *names, task.asked, self.now(), stored.as_json(problem)),
        )
        attempt = self.attempt(round, position)
        assert attempt is not None
        return attempt

    def recent_problems(self, family: str, count: int) -> list[Problem]:
        query = "SELECT problem FROM attempt WHERE family = ? ORDER BY id DESC LIMIT ?"
        return [
            stored.from_json(row[0], Problem) for row in self._db.execute(query, (family, count))
        ]

    def put_draft(self, attempt: Attempt, part: int, typed: str, at: float | None = None) -> None:
        query = "INSERT OR REPLACE INTO draft VALUES (?, ?, ?, ?)"
        self._db.execute(query, (attempt.id, part, typed, at or self.now()))

    def put_hint(self, attempt: Attempt, part: int) -> None:
        self._db.execute("INSERT OR IGNORE INTO hint VALUES (?, ?)", (attempt.id, part))

    def put_answer(self, attempt: Attempt, part: int, a: Answered) -> None:
        """Record an answer, in place of its draft."""
        texts = (a.typed, a.read_as, a.read_latex, a.verdict, str(a.score), str(a.max_score))
        self._db.execute(
            "INSERT OR REPLACE INTO answer VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (attempt.id, part, *texts, a.slip, a.message, json.dumps(a.tests), a.at),
        )
        self._db.execute("DELETE FROM draft WHERE attempt = ? AND part = ?", (attempt.id, part))

    def outcomes(self) -> list[Outcome]:
        """Each problem met, oldest first. An exam in which nothing was answered says nothing."""
        answers = defaultdict(list)
        for row in self._db.execute("SELECT * FROM answer ORDER BY attempt, part"):
            answers[row["attempt"]].append(_answered(row))
        rows = self._db.execute(
            """SELECT id, round, family, topic, title, reason, started,
                   id IN (SELECT attempt FROM hint)
               FROM attempt
               WHERE reason != 'exam' OR round IN (
                   SELECT round FROM attempt JOIN answer ON attempt = id WHERE verdict != 'blank')
               ORDER BY id"""
        )
        found = []
        for id, round, family, topic, title, reason, started, hinted in rows:
            at = max((answer.at for answer in answers[id]), default=started)
            found.append(Outcome(round, family, topic, title, reason, at, hinted, answers[id]))
        return sorted(found, key=lambda outcome: outcome.at)

    def _attempt(self, row: sqlite3.Row) -> Attempt:
        def of(table: str) -> sqlite3.Cursor:
            return self._db.execute(f"SELECT * FROM {table} WHERE attempt = ?", (row["id"],))

        return Attempt(
            id=row["id"],
            round=row["round"],
            position=row["position"],
            task=Task(stored.from_json(row["problem"], Problem), row["asked"], row["reason"]),
            started=row["started"],
            answers={answer["part"]: _answered(answer) for answer in of("answer")},
            drafts={draft["part"]: Draft(draft["typed"], draft["at"]) for draft in of("draft")},
            hinted=frozenset(hint["part"] for hint in of("hint")),
        )


def _round(row: sqlite3.Row) -> Round:
    id, token, kind, scope, minutes, started, finished = row
    return Round(id, token, kind, stored.from_json(scope, Scope), minutes, started, finished)


def _answered(row: sqlite3.Row) -> Answered:
    _, _, typed, read_as, latex, verdict, earned, most, slip, message, tests, at = row
    points = Fraction(earned), Fraction(most)
    return Answered(
        typed, read_as, latex, verdict, *points, slip, message, (*json.loads(tests),), at
    )
