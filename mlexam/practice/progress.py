"""The summary that `mlexam progress` prints. Keys may be added to it, and never removed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any

from mlexam.families import registry
from mlexam.grader.results import json_number
from mlexam.practice import exams, scopes, syllabus
from mlexam.practice.history import History
from mlexam.practice.learner import Learner
from mlexam.practice.records import Outcome, Scope, Written, tally, total, unpenalised
from mlexam.records.topics import topic_title

_WRITTEN = ("self_score", "self_max_score", "unmarked")


def summary(history: History, course: str | None = None) -> dict[str, Any]:
    """With no course it follows the student's choice, and lists other topics apart.

    Before they have chosen, it has all that was tried and the rest of the course last practised.
    """
    chosen = None if course else history.syllabus()
    scope = chosen or Scope(course or syllabus.usual(history)[0].course)
    topics, families = scopes.topics(scope), {family.id for family in scopes.pool(scope)}
    everything = [o for o in exams.outcomes(history) if not course or o.topic in topics]
    outcomes = [outcome for outcome in everything if outcome.answers]
    learner, written = Learner(outcomes, history.now()), history.written()
    by_topic: dict[str, list[Outcome]] = defaultdict(list, {topic: [] for topic in topics})
    by_round = defaultdict(list)
    for outcome in learner.marked:
        by_topic[outcome.topic].append(outcome)
    sat = {outcome.round for outcome in outcomes}
    for outcome in everything:
        if outcome.round in sat:
            by_round[outcome.round].append(outcome)

    def due(outcomes: Sequence[Outcome]) -> list[str]:
        met = {outcome.family for outcome in outcomes}
        return sorted(filter(learner.is_due, met & (families if chosen else {*registry.ids()})))

    rows = [
        {
            "topic": topic,
            "title": topic_title(topic),
            "mastery": round(learner.mastery(topic), 3) if tried else None,
            **_totals(tried),
            "due": due(tried),
        }
        for topic, tried in by_topic.items()
    ]
    shown = len(topics) if chosen else len(rows)
    return {
        **_totals(outcomes),
        "chosen": chosen and {"course": chosen.course, "topics": [*chosen.topics]},
        "due": due(learner.marked),
        "topics": rows[:shown],
        "other_topics": rows[shown:],
        "rounds": [
            {
                "id": r.id,
                "kind": r.kind,
                "started": local_time(r.started),
                **_round_totals(by_round[r.id], written.get(r.id, tally(()))),
            }
            for r in history.rounds()
            if r.id in sat or (r.id in written and not course)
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
            if not chosen or habit.family in families
        ],
    }


def _totals(outcomes: Sequence[Outcome]) -> dict[str, int | float]:
    earned, most = unpenalised(answer for outcome in outcomes for answer in outcome.answers)
    return {"problems": len(outcomes), "score": json_number(earned), "max_score": json_number(most)}


def _round_totals(outcomes: Sequence[Outcome], written: Written) -> dict[str, int | float]:
    """A round has the score that it was given, with any penalties, out of all that it set."""
    earned, most = total(answer for outcome in outcomes for answer in outcome.answers)
    points = (earned, most + sum(outcome.forgone for outcome in outcomes), *written)
    return {"problems": sum(bool(outcome.answers) for outcome in outcomes)} | dict(
        zip(("score", "max_score", *_WRITTEN), map(json_number, points), strict=True)
    )


def written_in(round: Mapping[str, Any]) -> Written:
    """Those of one of the summary's rounds."""
    return Written(*(Fraction(round[name]) for name in _WRITTEN))


def local_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")
