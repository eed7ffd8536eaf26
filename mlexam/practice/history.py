"""Reads and writes one owner's history. Callers put related writes in one `transaction`.

A hosted class keeps the same tables, so the SQL here must suit PostgreSQL as well as SQLite.
"""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TypeVar

from mlexam.practice import database
from mlexam.practice.database import Database, Row
from mlexam.practice.records import (
    Answered,
    Attempt,
    Draft,
    Goal,
    Kind,
    Outcome,
    Round,
    Scope,
    SelfMark,
    Task,
    Written,
    tally,
)
from mlexam.records import stored
from mlexam.records.base import Record
from mlexam.records.exam import Exam, Problem
from mlexam.system.home import data_folder

R = TypeVar("R", bound=Record)
Clock = Callable[[], float]
LOCAL = "local"  # the owner of what is done on one's own computer
_OWNED = "round IN (SELECT id FROM round WHERE owner = ?)"


def default_path() -> Path:
    return data_folder() / "history.sqlite"


@contextmanager
def open_history(
    path: Path | None = None, clock: Clock = time.time, owner: str = LOCAL
) -> Iterator["History"]:
    with database.connect(path or default_path()) as db:
        yield History(database.File(db), clock, owner)


class History:
    def __init__(self, db: Database, clock: Clock, owner: str) -> None:
        self._db, self._owner = db, owner
        self.now = clock

    def transaction(self) -> AbstractContextManager[None]:
        return self._db.transaction()

    def rounds(self) -> list[Round]:
        """Oldest first."""
        return self._rounds("ORDER BY id")

    def unfinished(self, kind: Kind) -> list[Round]:
        return self._rounds("AND kind = ? AND finished IS NULL ORDER BY id", kind)

    def round(self, id: int) -> Round | None:
        return next(iter(self._rounds("AND id = ?", id)), None)

    def add_round(
        self, seed: str, kind: Kind, scope: Scope, minutes: int, token: str | None = None
    ) -> Round:
        """A new round, or the one that has this token already. The default token is the seed."""
        token = token or seed
        self._db.execute(
            """INSERT INTO round (token, kind, scope, minutes, started, seed, owner)
               VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
            (token, kind, stored.as_json(scope), minutes, self.now(), seed, self._owner),
        )
        return self._rounds("AND token = ?", token)[0]

    def round_with(self, token: str) -> Round | None:
        return next(iter(self._rounds("AND token = ?", token)), None)

    def finish(self, round: Round) -> None:
        query = "UPDATE round SET finished = ? WHERE id = ? AND finished IS NULL"
        self._db.execute(query, (self.now(), round.id))

    def reopen(self, round: Round) -> None:
        self._db.execute("UPDATE round SET finished = NULL WHERE id = ?", (round.id,))

    def put_scope(self, round: Round, scope: Scope) -> None:
        query = "UPDATE round SET scope = ? WHERE id = ?"
        self._db.execute(query, (stored.as_json(scope), round.id))

    def syllabus(self) -> Scope | None:
        query = "SELECT scope FROM syllabus WHERE owner = ?"
        return self._record(Scope, query, self._owner)

    def put_syllabus(self, scope: Scope) -> None:
        self._put("syllabus", {"owner": self._owner}, scope=stored.as_json(scope))

    def goal(self) -> Goal | None:
        return self._record(Goal, "SELECT exam FROM goal WHERE owner = ?", self._owner)

    def put_goal(self, goal: Goal) -> None:
        self._put("goal", {"owner": self._owner}, exam=stored.as_json(goal))

    def drop_goal(self) -> None:
        self._db.execute("DELETE FROM goal WHERE owner = ?", (self._owner,))

    def sheet(self, round: Round) -> Exam | None:
        query = f"SELECT exam FROM sheet WHERE {_OWNED} AND round = ?"
        return self._record(Exam, query, self._owner, round.id)

    def put_sheet(self, round: Round, exam: Exam) -> None:
        """The first one stands."""
        query = "INSERT INTO sheet VALUES (?, ?) ON CONFLICT DO NOTHING"
        self._db.execute(query, (round.id, stored.as_json(exam)))

    def attempts(self, round: Round) -> list[Attempt]:
        return list(map(self._attempt, self._attempts("round = ? ORDER BY position", round.id)))

    def attempt(self, round: Round, position: int) -> Attempt | None:
        rows = self._attempts("round = ? AND position = ?", round.id, position)
        return self._attempt(rows[0]) if rows else None

    def add_attempt(self, round: Round, position: int, task: Task) -> Attempt:
        """A new attempt, or the one that has this position already."""
        problem = task.problem
        names = (problem.family, problem.topic, problem.title, task.reason)
        added = self._db.execute(
            """INSERT INTO attempt
                   (round, position, family, topic, title, reason, asked, started, problem)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
            (round.id, position, *names, task.asked, self.now(), stored.as_json(problem)),
        )
        (row,) = self._attempts("round = ? AND position = ?", round.id, position)
        if added.changed and task.place:
            self._put("place", {"attempt": row["id"]}, number=task.place)
        return self._attempt(row)

    def add_whole(self, round: Round, exam: Exam) -> list[Attempt]:
        """An attempt at each problem of an exam, or those that the round has already."""
        tasks = (Task(problem, len(problem.parts), "exam") for problem in exam.problems)
        return self.attempts(round) or [self.add_attempt(round, *t) for t in enumerate(tasks, 1)]

    def recent_problems(self, family: str, count: int) -> list[Problem]:
        rows = self._attempts("family = ? ORDER BY id DESC LIMIT ?", family, count)
        return [stored.from_json(row["problem"], Problem) for row in rows]

    def put_draft(self, attempt: Attempt, part: int, typed: str, at: float | None = None) -> None:
        self._put("draft", {"attempt": attempt.id, "part": part}, typed=typed, at=at or self.now())

    def put_hint(self, attempt: Attempt, part: int) -> None:
        query = "INSERT INTO hint VALUES (?, ?) ON CONFLICT DO NOTHING"
        self._db.execute(query, (attempt.id, part))

    def put_answer(self, attempt: Attempt, part: int, a: Answered) -> None:
        """Record a part's next try, in place of its draft. Only the first counts."""
        place = attempt.id, part
        texts = (a.typed, a.read_as, a.read_latex, a.verdict, str(a.score), str(a.max_score))
        self._db.execute(
            """INSERT INTO answer VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
                   (SELECT count(*) + 1 FROM answer WHERE attempt = ? AND part = ?))""",
            (*place, *texts, a.slip, a.message, json.dumps(a.tests), a.at, *place),
        )
        self._db.execute("DELETE FROM draft WHERE attempt = ? AND part = ?", place)

    def put_retry(self, attempt: Attempt, part: int) -> None:
        self._put("retry", {"attempt": attempt.id}, part=part)

    def end_retry(self, attempt: Attempt) -> None:
        query = "DELETE FROM draft WHERE attempt = ? AND part = ?"
        self._db.execute(query, (attempt.id, attempt.retrying))
        self._db.execute("DELETE FROM retry WHERE attempt = ?", (attempt.id,))

    def put_self_mark(self, attempt: Attempt, part: int, mark: SelfMark) -> None:
        place = {"attempt": attempt.id, "part": part}
        self._put("self_mark", place, lines=json.dumps(mark.lines), score=str(mark.score))

    def written(self) -> dict[int, Written]:
        """By round, for those in which a written part was answered."""
        query = f"""SELECT round, max_score, self_mark.score
                    FROM answer LEFT JOIN self_mark USING (attempt, part)
                        JOIN attempt ON answer.attempt = id
                    WHERE try = 1 AND verdict = 'written' AND {_OWNED}"""
        parts = defaultdict(list)
        for round, points, own in self._db.execute(query, (self._owner,)).rows:
            parts[round].append((Fraction(points), None if own is None else Fraction(own)))
        return {round: tally(found) for round, found in parts.items()}

    def outcomes(self) -> list[Outcome]:
        """Each problem that was set, oldest first. `exams.outcomes` adds the overdue mocks."""
        answers: dict[int, dict[int, Answered]] = defaultdict(dict)
        query = f"""SELECT answer.* FROM answer JOIN attempt ON attempt = id
                    WHERE try = 1 AND {_OWNED} ORDER BY attempt, part"""
        for row in self._db.execute(query, (self._owner,)).rows:
            answers[row["attempt"]][row["part"]] = _answered(row)
        query = f"""SELECT id, position, asked, round, family, topic, title, reason, started,
                        id IN (SELECT attempt FROM hint)
                    FROM attempt WHERE {_OWNED} ORDER BY id"""
        found = []
        for row in self._db.execute(query, (self._owner,)).rows:
            id, position, asked, round, family, topic, title, reason, started, hinted = row
            bare = Outcome(round, family, topic, title, reason, started, hinted, [], position)
            found.append(bare.given(answers[id], asked))
        return sorted(found, key=lambda outcome: outcome.at)

    def _record(self, record: type[R], query: str, *values: object) -> R | None:
        rows = self._db.execute(query, values).rows
        return stored.from_json(rows[0][0], record) if rows else None

    def _put(self, table: str, key: Mapping[str, object], **rest: object) -> None:
        """Add a row, or replace the one with this key."""
        row = {**key, **rest}
        self._db.execute(
            f"""INSERT INTO {table} ({", ".join(row)}) VALUES ({", ".join("?" * len(row))})
                ON CONFLICT ({", ".join(key)})
                DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in rest)}""",
            [*row.values()],
        )

    def _rounds(self, rest: str, *values: object) -> list[Round]:
        query = f"SELECT * FROM round WHERE owner = ? {rest}"
        return list(map(_round, self._db.execute(query, (self._owner, *values)).rows))

    def _attempts(self, rest: str, *values: object) -> Sequence[Row]:
        query = f"SELECT * FROM attempt WHERE {_OWNED} AND {rest}"
        return self._db.execute(query, (self._owner, *values)).rows

    def _attempt(self, row: Row) -> Attempt:
        def of(table: str) -> Sequence[Row]:
            return self._db.execute(f"SELECT * FROM {table} WHERE attempt = ?", (row["id"],)).rows

        problem = stored.from_json(row["problem"], Problem)
        place = next((one["number"] for one in of("place")), 0)
        return Attempt(
            id=row["id"],
            round=row["round"],
            position=row["position"],
            task=Task(problem, row["asked"], row["reason"], place),
            started=row["started"],
            answers={one["part"]: _answered(one) for one in of("answer") if one["try"] == 1},
            drafts={draft["part"]: Draft(draft["typed"], draft["at"]) for draft in of("draft")},
            hinted=frozenset(hint["part"] for hint in of("hint")),
            self_marks={one["part"]: _self_mark(one) for one in of("self_mark")},
            second_tries={one["part"]: _answered(one) for one in of("answer") if one["try"] == 2},
            retrying=next((one["part"] for one in of("retry")), None),
        )


def _round(row: Row) -> Round:
    id, token, kind, scope, minutes, started, finished, seed, _ = row
    return Round(id, token, kind, stored.from_json(scope, Scope), minutes, started, finished, seed)


def _self_mark(row: Row) -> SelfMark:
    return SelfMark((*json.loads(row["lines"]),), Fraction(row["score"]))


def _answered(row: Row) -> Answered:
    _, _, typed, read_as, latex, verdict, earned, most, slip, message, tests, at, _ = row
    points = Fraction(earned), Fraction(most)
    return Answered(
        typed, read_as, latex, verdict, *points, slip, message, (*json.loads(tests),), at
    )
