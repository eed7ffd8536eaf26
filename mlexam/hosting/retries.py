"""What an instructor should know before a decision takes marks from homework."""

from collections.abc import Iterator, Sequence

from mlexam.classroom.changes import Shift
from mlexam.hosting import sittings
from mlexam.hosting.tables import Sitting

MAX_NAMES = 5
_GIVE_TIME = "You can give them a later due time under Students."


def cautions(everyone: Sequence[Sitting], shifts: Sequence[Shift], now: float) -> Iterator[str]:
    """Someone who was told that an answer was right had no reason to try again in time."""
    lowered = {shift.student.id for shift in shifts if _loses_a_checked_mark(shift)}
    late, closed = [], []
    for one in everyone:
        if one.assignment.kind == "homework" and one.member.details.id in lowered:
            if sittings.has_ended(one, now):
                closed.append(one.member.name)
            elif (lateness := sittings.window(one).late(now)) and lateness.share:
                late.append(one.member.name)
    for names, why in ((late, "another try would be late"), (closed, "their time is over")):
        if names:
            yield f"These students lose marks, and {why}: {_some(names)}. {_GIVE_TIME}"


def _loses_a_checked_mark(shift: Shift) -> bool:
    """Not one that a person set or gave, or that was dropped, which no try could win back."""
    if not (shift.before and shift.after) or shift.after.status == "excused":
        return False
    return any(
        now.score < then.score
        and now.verdict != "written"
        and {"set", "dropped"}.isdisjoint((*then.causes, *now.causes))
        for then, now in zip(shift.before.parts, shift.after.parts, strict=False)
    )


def _some(names: Sequence[str]) -> str:
    more = len(names) - MAX_NAMES
    return "; ".join(names[:MAX_NAMES]) + f"; and {more} more" * (more > 0)
