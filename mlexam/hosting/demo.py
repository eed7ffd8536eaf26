"""A course with made-up students and their made-up work, so that every screen shows something."""

import math
import random
from dataclasses import replace
from fractions import Fraction

from msgspec import structs
from sqlalchemy import select

from mlexam.api import rubric_marking
from mlexam.errors import caught
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.entries import Entry, PartEntry, RubricEntry
from mlexam.hosting import (
    accounts,
    appeals,
    assignments,
    courses,
    dealing,
    homework,
    jobs,
    marking,
    sittings,
)
from mlexam.hosting.database import Db
from mlexam.hosting.host import Host
from mlexam.hosting.policy import DAY, MINUTE, Kind, Policy
from mlexam.hosting.review import HostedReview
from mlexam.hosting.tables import Assignment, Course, Sitting
from mlexam.records.exam import Part
from mlexam.records.students import Student

STUDENTS = 8
WHY = Entry(
    title="Why hold data out?",
    minutes=4,
    parts=(
        PartEntry(
            prompt="Why is a model's error on its training data a poor guide to new data?",
            solution="It was fitted to those very points, noise and all, so it tends to do "
            "better on them than on points that it has not seen.",
            rubric=(
                RubricEntry("Says that the model was fitted to the training points.", 1),
                RubricEntry("Says that the training error tends to be too low.", 1),
            ),
        ),
    ),
)
WRITTEN = (
    "The model was fitted to those points, so the error there tends to be too low.",
    "Because of overfitting.",
    "The training set is too small.",
)


class _Clock:
    def __init__(self, now: float) -> None:
        self.now = now

    def __call__(self) -> float:
        return self.now


def add_demo(host: Host) -> None:
    """For the first instructor, unless it is there already. Its past is played on its own clock."""
    today = host.clock() // MINUTE * MINUTE
    clock, rng = _Clock(today - 20 * DAY), random.Random(1)
    host = replace(host, clock=clock)
    with host.db() as db, caught():
        person = accounts.first_instructor(db)
        if not person or db.scalar(select(Course.id).where(Course.is_demo)):
            return
        course = courses.make(db, person, "Demo course", "UTC")
        with db.writing(course):
            course.is_demo = True
        numbers = range(1, STUDENTS + 1)
        courses.enrol(db, course, [Student(f"demo-{n}", f"Made-up student {n}") for n in numbers])

        def run(kind: Kind, title: str, ago: int, *problems: Entry) -> Assignment:
            clock.now = today - ago * DAY
            made = assignments.make(db, course, kind, title)
            assignments.set_problems(db, made, Blueprint(title=title, problems=problems))
            late = {"late_days": 2, "per_day": Fraction(1, 10), "draws": 2, "releases_itself": True}
            policy = Policy(clock.now, clock.now + 7 * DAY, tries=2)
            policy = structs.replace(policy, **late) if kind == "homework" else policy
            assignments.set_policy(db, made, title, policy)
            assignments.publish(db, made)
            while made.wants_sheets:
                dealing.draw_some(db, made)
            for sitting in assignments.class_of(db, made)[: -3 if ago < 7 else -1]:
                clock.now += MINUTE
                _work(db, sitting, rng)
            return made

        first = run("homework", "Homework 1", 20, *_of("bayes-rule", "confusion-matrix"))
        quiz = run("exam", "Quiz 1", 10, *_of("normal-equations", "knn-vote"), WHY)
        run("homework", "Homework 2", 2, *_of("kmeans-step", "tree-split"))
        clock.now = today
        db.commit()
        jobs.finish(host, ("mark", "release"))
        _mark_most(db, quiz)
        db.refresh(first)
        for sitting in assignments.class_of(db, first):
            parts = sitting.mark.record.row.parts if sitting.mark else ()
            if lost := next((part.id for part in parts if part.score < part.max_score), None):
                appeals.ask(
                    db, sitting, lost, "Could you look at this again? My method seems right."
                )
                break


def _mark_most(db: Db, quiz: Assignment) -> None:
    """A few written answers are left for the instructor to mark."""
    marking.bring_up_to_date(db, quiz, math.inf)
    review = HostedReview(db, quiz, "Made-up assistant")
    for one in rubric_marking.queue(review.graded(), "3a")[:-3]:
        earned = len(WRITTEN) - 1 - WRITTEN.index(one.mark.typed) if one.mark else 0
        student, ticks = one.script.row.student.id, {f"mark {n + 1}": "x" for n in range(earned)}
        rubric_marking.give(review, student, "3a", ticks, student, one.state)
        marking.bring_up_to_date(db, quiz, math.inf)


def _of(*families: str) -> list[Entry]:
    return [Entry(family=family) for family in families]


def _work(db: Db, sitting: Sitting, rng: random.Random) -> None:
    sittings.start(db, sitting)
    if sitting.assignment.kind == "exam":
        sittings.keep_all(db, sitting, {id: _typed(p, rng) for id, p in sitting.sheet.parts()})
        sittings.hand_in(db, sitting)
        return
    for number in range(len(sitting.sheet.problems)):
        while (index := (draw := homework.state(db, sitting)[number][0]).next_part) is not None:
            text, seen = _typed(draw.problem.parts[index], rng), len(draw.parts[index].checked)
            if not homework.check(db, sitting, draw, index, text, seen):
                homework.go_on(db, sitting, draw, index)


def _typed(part: Part, rng: random.Random) -> str:
    if part.is_written:
        return rng.choice(WRITTEN)
    return rng.choice(part.slips).value if part.slips and rng.random() < 0.35 else part.expected
