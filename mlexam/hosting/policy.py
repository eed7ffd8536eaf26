"""When an assignment may be worked, and how. Times are seconds since 1970."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from mlexam.classroom.lateness import lateness
from mlexam.errors import InputError
from mlexam.records.base import Record
from mlexam.records.marks import Late
from mlexam.records.term import Allowance, Deadline

Kind = Literal["homework", "exam"]
Release = Literal["nothing", "marks", "solutions"]

MINUTE, DAY = 60, 86_400
GRACE = 10  # seconds for an exam's last answers to arrive
MAX_TRIES, MAX_DRAWS, MAX_LATE_DAYS = 20, 10, 365
NEVER = 32e9


class Policy(Record, frozen=True):
    """Work is taken for `late_days` after it is due, and each day begun costs `per_day` of it.

    minutes         an exam's time limit, unless that is its blueprint's
    tries           how often each part of homework may be checked
    draws           how many sets of numbers each problem of homework has, of which the best counts
    hints           whether homework offers its hints
    shows_work      whether homework shows a part's solution as soon as that part is closed
    releases_itself whether marks and solutions are released once everyone's time is over
    """

    opens: float
    due: float
    late_days: int = 0
    per_day: Fraction = Fraction(0)
    minutes: int | None = None
    tries: int = 3
    draws: int = 1
    hints: bool = True
    shows_work: bool = False
    releases_itself: bool = False


class Window(NamedTuple):
    """One student's times. Nothing is taken once it `closes`."""

    opens: float
    due: float
    closes: float
    policy: Policy

    def late(self, at: float) -> Late | None:
        due, when = (datetime.fromtimestamp(time, UTC) for time in (self.due, at))
        rule = Deadline(due, timedelta(0), self.policy.per_day, self.policy.late_days)
        return lateness(rule, Allowance(), when)


def window(kind: Kind, policy: Policy, due: float) -> Window:
    """Homework that is due at 23:59 is taken until that minute ends. An exam stops on the dot."""
    last_minute = MINUTE if kind == "homework" else 0
    return Window(policy.opens, due, due + policy.late_days * DAY + last_minute, policy)


def moment(text: str, zone: str, what: str) -> float:
    """A date and a time on the clocks of a zone, which must show it exactly once.

    >>> moment("2027-03-28T01:30", "Europe/London", "Due")
    Traceback (most recent call last):
    mlexam.errors.InputError: Due: the clocks skip 01:30 on that day in Europe/London. Choose \
another time.
    """
    try:
        time = datetime.strptime(text.strip().replace(" ", "T")[:16], "%Y-%m-%dT%H:%M")
    except ValueError:
        raise InputError(f"{what}: give a date and a time, such as 2027-03-01 17:00.") from None
    if not 2000 <= time.year < 2200:
        raise InputError(f"{what}: the year {time.year} is out of range.")
    first, second = (time.replace(tzinfo=ZoneInfo(zone), fold=f).timestamp() for f in (0, 1))
    if first != second:
        does = "repeat" if first < second else "skip"
        raise InputError(
            f"{what}: the clocks {does} {time:%H:%M} on that day in {zone}. Choose another time."
        )
    return first


def local(at: float, zone: str) -> datetime:
    return datetime.fromtimestamp(at, ZoneInfo(zone))


def utc(at: float | None) -> str | None:
    """As a person's data give a time, if there is one."""
    return datetime.fromtimestamp(at, UTC).isoformat() if at else None


def days_later(at: float, days: int, zone: str) -> float:
    """The same time on the zone's clocks, whether or not they change between."""
    return (local(at, zone) + timedelta(days)).timestamp()
