"""Draws an exam from a blueprint."""

import warnings
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from mlexam.errors import MlexamWarning
from mlexam.exam.blueprint import Blueprint, course_blueprint
from mlexam.exam.planning import minutes_wanted, plan
from mlexam.problems import drawing
from mlexam.problems.authoring import Rng
from mlexam.records import key_file
from mlexam.records.exam import Credit, Exam, Problem
from mlexam.version import __version__

TIME_TOLERANCE = 0.1


def draw_exam(blueprint: Blueprint, seed: str, student: str = "") -> Exam:
    """Each problem has its own random stream, so adding a problem or a student changes no other."""
    course = course_blueprint(blueprint.course) if blueprint.course else Blueprint()
    slots = plan(replace(blueprint, mix=blueprint.mix or course.mix), seed)
    occurrences: Counter[str] = Counter()
    draws: list[drawing.Draw] = []
    for family, entry in slots:
        occurrences[family.id] += 1
        name = (family.id, occurrences[family.id])
        fixed = {
            **({"course": blueprint.course} if blueprint.course else {}),
            **course.options.get(family.id, {}),
            **blueprint.options.get(family.id, {}),
            **entry.options,
        }
        options = drawing.choose_options(family, Rng(seed, "options", *name), fixed)
        draws.append(drawing.draw(family, Rng(seed, "draw", student, *name), options, draws))

    problems = [_worth(d.problem, slot.entry.points) for d, slot in zip(draws, slots, strict=True)]
    needs_calculator = any(slot.family.calculator for slot in slots)
    return assemble(blueprint, problems, needs_calculator)


def assemble(blueprint: Blueprint, problems: Sequence[Problem], needs_calculator: bool) -> Exam:
    """The exam that holds these problems, with its code."""
    exam = Exam(
        format=key_file.FORMAT,
        release=__version__,
        code="0000-0000",
        title=blueprint.title,
        instructions=blueprint.instructions,
        minutes=_minutes(blueprint, sum(problem.minutes for problem in problems)),
        calculator=needs_calculator or blueprint.calculator is True,
        paper=blueprint.paper,
        credit=Credit(_fraction(blueprint.credit.carried), blueprint.credit.partial),
        problems=tuple(problems),
    )
    return key_file.with_code(exam)


def _minutes(blueprint: Blueprint, needed: int) -> int:
    wanted = minutes_wanted(blueprint)
    if wanted and abs(needed - wanted) > wanted * TIME_TOLERANCE:
        message = (
            f"These problems take {needed} minutes, which is as near to {wanted} as they come."
        )
        warnings.warn(message, MlexamWarning, stacklevel=2)
        return needed
    return wanted or blueprint.minutes or needed


def _worth(problem: Problem, points: float | None) -> Problem:
    if points is None:
        return problem
    factor = _fraction(points) / problem.points
    return replace(
        problem, parts=tuple(replace(p, points=p.points * factor) for p in problem.parts)
    )


def _fraction(value: float) -> Fraction:
    return Fraction(value).limit_denominator(1000)
