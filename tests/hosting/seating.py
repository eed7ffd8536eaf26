"""Makes a class in a host's folder, for students who will reach it over HTTP."""

import re
from html import unescape
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.hosting import accounts, assignments, courses, dealing
from mlexam.records.students import Student


class Seat(NamedTuple):
    sitting: int
    link: str


class Seated(NamedTuple):
    """`teacher` is the instructor's link."""

    assignment: int
    teacher: str
    seats: list[Seat]

    @property
    def address(self):
        return f"/assignments/{self.assignment}"


def seat(host, count, blueprint, kind="exam"):
    """The assignment is open, and every sheet is drawn."""
    with host.db() as db:
        teacher = accounts.operator_link(db, accounts.FIRST)
        course = courses.make(db, accounts.first_instructor(db), "ML", "UTC")
        listed = [Student(f"s{n}", f"Made-up student {n}") for n in range(count)]
        links = courses.new_links(db, courses.enrol(db, course, listed).added)
        made = assignments.make(db, course, kind, "Work")
        assignments.set_problems(db, made, blueprint)
        assignments.set_policy(db, made, made.title, replace(made.policy, releases_itself=False))
        assignments.publish(db, made)
        while made.wants_sheets:
            dealing.draw_some(db, made)
        seats = [Seat(one.id, links[one.member]) for one in assignments.class_of(db, made)]
        return Seated(made.id, teacher, seats)


def set_due(db, assignment, due):
    assignments.set_policy(db, assignment, assignment.title, replace(assignment.policy, due=due))


def seal(page):
    return re.search(r'name="csrf_token" value="([^"]+)"', page)[1]


def boxes(page):
    """The address at which each part's box is saved."""
    found = re.findall(r'data-draft="([^"]+/work/(\d+)/(\d+)/draft[^"]+)"', page)
    return {f"{number}{chr(ord('a') + int(i))}": unescape(address) for address, number, i in found}


def hand_in_address(page):
    return unescape(re.search(r'action="([^"]+/hand-in[^"]+)"', page)[1])
