"""The summary that `mlexam progress` prints. Keys may be added to it, and never removed."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from mlexam.grader.results import json_number
from mlexam.practice import rounds, scopes
from mlexam.practice.history import History
from mlexam.practice.learner import Learner
from mlexam.practice.records import Outcome, Scope, score


def summary(history: History, course: str | None = None) -> dict[str, Any]:
    """With no course: all that was tried, and the rest of the course last practised."""
    pool = scopes.pool(Scope(course or rounds.usual(history)[0].course))
    topics = dict.fromkeys(family.topic for family in pool)
    outcomes = [o for o in history.outcomes() if course is None or o.topic in topics]
    learner = Learner(outcomes, history.now())
    by_topic: dict[str, list[Outcome]] = defaultdict(list, {topic: [] for topic in topics})
    by_round = defaultdict(list)
    for outcome in learner.marked:
        by_topic[outcome.topic].append(outcome)
        by_round[outcome.round].append(outcome)

    def due(outcomes: Sequence[Outcome]) -> list[str]:
        return sorted(filter(learner.is_due, {outcome.family for outcome in outcomes}))

    return {
        **_totals(learner.marked),
        "due": due(learner.marked),
        "topics": [
            {
                "topic": topic,
                "title": scopes.topic_title(topic),
                "mastery": round(learner.mastery(topic), 3) if tried else None,
                **_totals(tried),
                "due": due(tried),
            }
            for topic, tried in by_topic.items()
        ],
        "rounds": [
            {
                "id": r.id,
                "kind": r.kind,
                "started": local_time(r.started),
                **_totals(by_round[r.id]),
            }
            for r in history.rounds()
            if r.id in by_round
        ],
        "slips": [
            {
                "family": habit.family,
                "title": habit.title,
                "slip": habit.slip,
                "advice": habit.advice,
                "count": habit.count,
                "open": habit.is_open,
            }
            for habit in learner.recurring()
        ],
    }


def _totals(outcomes: Sequence[Outcome]) -> dict[str, int | float]:
    earned, most = score(answer for outcome in outcomes for answer in outcome.answers)
    return {"problems": len(outcomes), "score": json_number(earned), "max_score": json_number(most)}


def local_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")
