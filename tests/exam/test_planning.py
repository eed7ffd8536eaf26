import re
from statistics import mean

import pytest
from msgspec.structs import replace

from mlexam.errors import InputError, MlexamWarning
from mlexam.exam.blueprint import Blueprint, Mix, course_blueprint
from mlexam.exam.drawing import draw_exam
from mlexam.exam.planning import plan
from mlexam.families import registry
from mlexam.records.topics import COURSES


def plans(course, seeds=20, **changes):
    blueprint = replace(course_blueprint(course), **changes)
    return [[slot.family for slot in plan(blueprint, str(seed))] for seed in range(seeds)]


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize("minutes", [10, 20, 50, 90, 180])
def test_a_course_fills_the_minutes_asked_for_with_its_own_families(course, minutes):
    for families in plans(course, minutes=minutes):
        assert sum(family.minutes for family in families) == pytest.approx(minutes, rel=0.1)
        assert all(course in family.courses for family in families)


@pytest.mark.parametrize("course", COURSES)
def test_a_midterm_mixes_styles_and_topics_and_repeats_no_family(course):
    for families in plans(course):
        assert {family.style for family in families} == {"calculation", "figure", "concept"}
        assert len({family.topic for family in families}) >= 6
        assert len({family.id for family in families}) == len(families)


@pytest.mark.parametrize("mix", [Mix(0.5, 0.5), Mix(0.7, 0.3), Mix(0.8, 0.2)])
def test_a_mix_that_adds_up_to_1_leaves_no_time_for_calculations(mix):
    for families in plans("applied", seeds=5, topics=("knn",), count=6, mix=mix):
        assert {family.style for family in families} == {"concept", "figure"}


@pytest.mark.parametrize("course", COURSES)
def test_every_family_of_a_course_turns_up(course):
    seen = {family.id for families in plans(course, seeds=300) for family in families}
    assert seen == {family.id for family in registry.select(course)}


def test_about_two_fifths_of_the_applied_marks_are_for_concepts_and_figures():
    def share(exam):
        others = [p for p in exam.problems if registry.load(p.family).style != "calculation"]
        return float(sum(problem.points for problem in others) / exam.points)

    shares = [share(draw_exam(course_blueprint("applied"), str(seed))) for seed in range(8)]
    assert mean(shares) == pytest.approx(0.4, abs=0.05)
    assert shares == pytest.approx([0.4] * 8, abs=0.12)


def test_a_time_that_cannot_be_met_is_said_and_the_sheet_prints_the_real_one():
    with pytest.warns(MlexamWarning, match="as near to 2 as they come"):
        exam = draw_exam(Blueprint(families=("normal-equations",), minutes=2), "1")
    assert exam.minutes == registry.load("normal-equations").minutes


@pytest.mark.parametrize("course", ["applied", "standard"])
@pytest.mark.parametrize("seed", ["1", "2", "3"])
def test_two_concept_problems_of_every_topic_share_a_sheet_and_no_idea(seed, course):
    names = tuple(f.id for f in registry.select(course) if f.id.endswith("-concepts"))
    exam = draw_exam(Blueprint(course=course, families=names * 2), seed)
    ideas = re.findall(r"'idea': '([^']+)'", str([problem.given for problem in exam.problems]))
    assert len(set(ideas)) == len(ideas) == 5 * 2 * len(names)


def test_more_problems_than_a_bank_can_fill_are_refused():
    with pytest.raises(InputError, match="too few different questions"):
        draw_exam(Blueprint(families=("robust-concepts",), count=12), "1")
