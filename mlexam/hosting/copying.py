"""Copies a course for another term."""

import secrets
from datetime import date

from msgspec.structs import replace

from mlexam.errors import InputError, warn
from mlexam.hosting import courses, decisions
from mlexam.hosting.database import Db
from mlexam.hosting.policy import days_later, local
from mlexam.hosting.tables import Assignment, Course, Person

_KEPT = ("kind", "title", "beside", "has_banks", "sample", "minutes", "points")


def copy_course(db: Db, course: Course, person: Person, title: str, first_day: date) -> Course:
    """Its settings, and its assignments as drafts with new numbers. No student or work is copied.

    Every time moves by the days that take the first assignment's opening to `first_day`.
    """
    if not 2000 <= first_day.year < 2150:
        raise InputError(f"The year {first_day.year} is out of range.")
    listed, zone = courses.assignments(db, course), course.zone
    opens = min((local(one.policy.opens, zone).date() for one in listed), default=first_day)
    days = (first_day - opens).days
    with db.writing():
        made = courses.make(db, person, title, zone)
        made.practice, made.weights = course.practice, course.weights
        for one in listed:
            opening, due = (days_later(at, days, zone) for at in (one.policy.opens, one.policy.due))
            copy = Assignment(**{name: getattr(one, name) for name in _KEPT})
            copy.policy = replace(one.policy, opens=opening, due=due)
            copy.group, copy.course = replace(one.group, secret=secrets.token_hex(16)), made
            db.add(copy)
            if any(ruled.key == "key" for ruled in decisions.in_force(db, one)):
                warn(
                    f"A key of {one.title} was corrected by a regrade. Correct it in the copy too."
                )
    return made
