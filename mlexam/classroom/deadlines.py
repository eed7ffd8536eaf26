"""The overrides' `[late]` and `[[allowance]]`: a due time, and each student's exceptions to it."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from fractions import Fraction
from math import ceil
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Meta

from mlexam.errors import unknown
from mlexam.records.term import Allowance, Deadline
from mlexam.system.toml_files import Fault, Section

MAX_MINUTES = 100_000

_PERCENT = re.compile(r"\s*(\d{1,3}(?:\.\d{1,4})?)\s*%\s*")
_TIME = "Write a date and a time, such as 2027-03-01 17:00:00."


class LateRule(Section, frozen=True):
    """`grace` is in minutes. `times` is a spreadsheet, for downloads whose files have none."""

    due: Any
    timezone: str = ""
    grace: Annotated[int, Meta(ge=0, le=MAX_MINUTES)] = 0
    per_day: Annotated[float, Meta(ge=0, le=1)] = 0
    days: Annotated[int, Meta(ge=0, le=1000)] | None = None
    day_first: bool | None = None
    times: str = ""

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None

    @property
    def deadline(self) -> Deadline:
        per_day = Fraction(self.per_day).limit_denominator(10_000)
        return Deadline(self.moment(self.due), timedelta(minutes=self.grace), per_day, self.days)

    def moment(self, value: object) -> datetime:
        """A time that the overrides give. A date alone means its last minute."""
        if isinstance(value, str):
            is_date = len(value.strip()) <= len("2027-03-01")
            value = (date if is_date else datetime).fromisoformat(value.strip())
        if not isinstance(value, date) or not 1970 < value.year < 3000:
            raise ValueError(value)
        found = value if isinstance(value, datetime) else datetime.combine(value, time(23, 59))
        return found if found.tzinfo else found.replace(tzinfo=self.zone)


class StudentRule(Section, frozen=True):
    """`extra_time` is minutes, or a percentage of the exam's. `handed_in` outweighs any stamp.

    Someone whose work is not all here is `pending`, and has no score whatever was handed in.
    """

    student: str
    due: Any = None
    extra_time: Annotated[int, Meta(ge=0, le=MAX_MINUTES)] | str = 0
    handed_in: Any = None
    excused: bool = False
    pending: bool = False

    def allowance(self, rule: LateRule, exam_minutes: int) -> Allowance:
        share = _PERCENT.fullmatch(str(self.extra_time))
        minutes = float(share[1]) * exam_minutes / 100 if share else int(self.extra_time)
        due = rule.moment(self.due) if self.due else None
        return Allowance(due, timedelta(minutes=ceil(round(minutes, 6))))


def faults(rule: LateRule | None, students: Sequence[StudentRule]) -> Iterator[Fault]:
    """Only the first is asked for, so each check can rely on those before it."""
    if rule and rule.timezone and rule.timezone not in (zones := available_timezones()):
        cause = unknown("time zone", rule.timezone, zones).partition(" Choose")[0]
        yield ("late", "timezone"), f"{cause} It is a name such as Europe/London."
    if rule and (cause := _time_fault(rule, rule.due)):
        yield ("late", "due"), cause
    seen = set()
    for index, one in enumerate(students):
        if one.student.casefold() in seen:
            yield ("allowance", index), f"{one.student} has two allowances. Join them into one."
        seen.add(one.student.casefold())
        if isinstance(one.extra_time, str) and not _PERCENT.fullmatch(one.extra_time):
            yield ("allowance", index, "extra_time"), 'Give minutes, such as 30, or "25%".'
        for key in (key for key in ("due", "handed_in", "extra_time") if getattr(one, key)):
            if not rule:
                yield ("allowance", index, key), "There is no due time. Give one under [late]."
            elif key != "extra_time" and (cause := _time_fault(rule, getattr(one, key))):
                yield ("allowance", index, key), cause


def _time_fault(rule: LateRule, value: object) -> str:
    try:
        has_zone = bool(rule.moment(value).tzinfo)
    except ValueError:
        return _TIME
    return "Give the class's timezone under [late]." if has_zone and not rule.timezone else ""
