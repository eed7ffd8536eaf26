"""The course and the topics that a student has chosen, which all their practice follows."""

from msgspec.structs import replace

from mlexam.practice import scopes
from mlexam.practice.history import History
from mlexam.practice.records import Round, Scope
from mlexam.records.topics import FIRST_COURSES, STANDARD

DEFAULT_MINUTES = 20
CHOICES: tuple[str | None, ...] = (STANDARD, *FIRST_COURSES, None)  # None is the first two together


def choose(history: History, course: str | None, topics: tuple[str, ...]) -> Scope:
    """With no topics, or all of them, it is the whole course, and gains any that are added."""
    scopes.blueprint(Scope(course, topics))
    ticked = scopes.topics(Scope(course, topics))
    chosen = Scope(course, () if ticked == scopes.topics(Scope(course)) else tuple(ticked))
    with history.transaction():
        history.put_syllabus(chosen)
        for round in history.unfinished("practice"):
            if round.scope.is_usual:
                history.put_scope(round, chosen)
    return chosen


def offered(history: History) -> Scope:
    """What is ticked when the student comes to choose. A side trip says nothing of their course."""
    has_usual = history.syllabus() or any(map(_is_usual, history.rounds()))
    return usual(history)[0] if has_usual else Scope(STANDARD)


def usual(history: History) -> tuple[Scope, int]:
    """What a round is on, and for how long. Until the student chooses, the last round says."""
    chosen = history.syllabus()
    if chosen and chosen.topics:  # a topic of someone's own families may have gone with them
        chosen = replace(chosen, topics=tuple(scopes.topics(chosen)))
    for round in reversed(history.rounds()):
        if _is_usual(round):
            minutes = round.minutes if round.kind == "practice" else DEFAULT_MINUTES
            return chosen or round.scope, minutes
    return chosen or Scope(), DEFAULT_MINUTES


def scope_for(history: History, asked: Scope) -> Scope:
    """Asking for nothing gives the usual. Once the student has chosen, all else is a side trip.

    A side trip is in the usual course, unless it names another or that course lacks some of it.
    """
    scope = usual(history)[0]
    if asked == Scope():
        return scope
    if not asked.once and history.syllabus() is None:
        return asked
    offered = {name for f in scopes.pool(Scope(scope.course)) for name in (f.id, f.topic)}
    course = scope.course if offered >= {*asked.topics, *asked.families} else None
    return replace(asked, course=asked.course or course, once=True)


def _is_usual(round: Round) -> bool:
    return round.kind != "exam" and round.scope.is_usual
