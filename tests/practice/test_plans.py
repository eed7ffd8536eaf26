"""An exam date, and the plan that leads to it."""

import re
from collections import Counter
from datetime import datetime, time, timedelta

import pytest

from mlexam.errors import InputError
from mlexam.exam import planning
from mlexam.exam.blueprint import Blueprint
from mlexam.practice import answering, exams, goals, guidance, plans, rounds, scopes
from mlexam.practice.agenda import agenda
from mlexam.practice.history import open_history
from mlexam.practice.records import Scope
from tests.practice.candidates import holds, simulate
from tests.practice.instructors import MIDTERM
from tests.practice.students import HOUR, play
from tests.running import load_blueprint, refusal, run

TWO_TOPICS = Scope("standard", ("trees", "retrieval"))


def in_days(history, days):
    return str(goals.today(history) + timedelta(days))


def test_simulated_students_are_covered_or_warned_and_their_ranges_hold():
    results = [simulate(seed, 25) for seed in range(8)]
    assert {result.was_promised for result in results} == {True, False}
    for result in results:
        assert (result.fewest_meetings >= 2) == result.was_promised
        assert result.minutes_over <= 0
        assert result.mock_days == [6, 8]
    seed, enough = next((seed, r.enough) for seed, r in enumerate(results) if r.enough)
    assert [simulate(seed, enough - less).fewest_meetings for less in (0, 1)] == [2, 1]
    pairs = [(r.expected, r.score) for r in results]
    pairs += [(r.halfway, r.score_halfway) for r in results if r.halfway]
    assert sum(holds(*pair) for pair in pairs) >= 0.8 * len(pairs)
    # Or else a range could hold by saying nothing.
    assert min(r.expected.high for r in results) <= max(r.expected.low for r in results)


def test_following_the_next_step_meets_what_the_days_say(history):
    history.now.time = datetime.combine(goals.today(history), time(9)).timestamp()
    goals.set_goal(history, in_days(history, 4), 10, TWO_TOPICS)
    assert "10 minutes a day is not enough" in plans.plan(history).coverage()
    goals.set_goal(history, in_days(history, 4), plans.plan(history).enough(), None)
    first, met = plans.plan(history), Counter()
    assert (first.short(), first.expected(), len(first.standings()["unseen"])) == ([], None, 6)
    assert [bool(day.mock) for day in first.days] == [False, False, True, False]
    for day in first.days:
        step = guidance.next_step(history, plans.plan(history))
        if step.is_mock:
            round = plans.start_mock(history, None, "mock")
            attempts = history.attempts(round)
            for one in attempts:
                answering.keep_draft(history, round, one.position, 0, one.task.parts[0].expected)
            exams.hand_in(history, round)
            assert plans.start_mock(history, None, "again") is None
        else:
            attempts = play(history, TWO_TOPICS, step.minutes, str(day.date), lambda topic: 1)
        families = [attempt.task.problem.family for attempt in attempts]
        assert families[: len(day.owed)] == [family.id for family in day.owed]
        met.update(families)
        history.now.time += 24 * HOUR
    last = plans.plan(history)
    assert min(met[family.id] for family in last.pool) == 2
    assert (last.countdown, last.standings()["unseen"]) == ("Your exam is today", [])
    assert last.standings()["ready"]
    assert last.expected().low > 40
    history.now.time += 24 * HOUR
    assert plans.plan(history) is None


def test_a_missed_mock_moves_and_lost_days_are_reported(history):
    goals.set_goal(history, in_days(history, 10), 15, TWO_TOPICS)
    assert not plans.plan(history).short()
    history.now.time += 7 * 24 * HOUR
    plan = plans.plan(history)
    assert [bool(day.mock) for day in plan.days] == [True, True, False]
    assert f"{plan.enough()} minutes a day would be enough" in plan.coverage()


@pytest.mark.parametrize(
    "blueprint",
    [Blueprint(course="applied", topics=("knn",), families=("ridge",)), load_blueprint(MIDTERM)],
)
def test_a_plan_for_a_blueprint_has_every_family_that_it_can_set(history, blueprint):
    goals.set_goal(history, in_days(history, 10), 30, blueprint)
    planned = {family.id for family in plans.plan(history).pool}
    slots = (slot for seed in range(12) for slot in planning.plan(blueprint, str(seed)))
    assert {slot.family.id for slot in slots if slot.family} <= planned
    assert len(planned) < len(scopes.pool(history.syllabus()))


def test_the_mock_is_the_instructors_exam_once_nothing_is_owed(history):
    blueprint = Blueprint(families=("vector-ops",), title="Quiz")
    goals.set_goal(history, in_days(history, 1), 60, blueprint)
    attempts = play(history, history.syllabus(), 12, "round", lambda topic: 1)
    assert [attempt.task.problem.family for attempt in attempts][:2] == ["vector-ops"] * 2
    assert plans.start_mock(history, blueprint, "mock").scope.title == "Quiz"


@pytest.mark.parametrize(
    ("days", "minutes", "words"),
    [(0, 30, "after today"), (367, 30, "within a year"), (5, 9, "10 to 600"), (5, 601, "to 600")],
)
def test_a_goal_that_cannot_be_planned_is_refused(history, days, minutes, words):
    with pytest.raises(InputError, match=words):
        goals.set_goal(history, in_days(history, days), minutes, TWO_TOPICS)
    assert history.goal() is history.syllabus() is None


def test_the_terminal_sets_follows_shows_and_removes_a_date(history):
    assert "year-month-day" in refusal("practice --exam-date soon")
    run("practice --exam-date none --mock", status=2)
    said = run(f"practice --exam-date {in_days(history, 2)} --minutes 25 --topic knn").stdout
    assert "25 minutes a day is not enough" in said
    played = run("practice --no-figures").stdout
    assert "In the plan for your exam · 25 min left" in played
    assert "9 families are unseen" in run("progress").stdout
    with open_history(owner="other") as other:
        assert other.goal() is None
    run("practice --exam-date none")
    assert "Your exam" not in run("progress").stdout


def test_the_outlook_counts_down_to_an_expected_score(history):
    day = goals.today(history) + timedelta(7)
    goals.set_goal(history, str(day), 45, Scope("standard"))
    assert "20 more problems. They must cover 20 families" in plans.plan(history).outlook()
    play(history, Scope(families=("ridge",), once=True), 9, "one", lambda _: 1)
    assert "19 more problems. They must cover 19 families" in plans.plan(history).outlook()


@pytest.mark.parametrize("has_plan", [True, False])
def test_skipping_goes_through_every_family_before_one_comes_back(history, has_plan):
    if has_plan:
        goals.set_goal(history, in_days(history, 7), 60, TWO_TOPICS)
    round = rounds.start(history, TWO_TOPICS, 60, "round")
    families = [rounds.advance(history, round, n).task.problem.family for n in range(8)]
    assert (len({*families[:6]}), families[6:]) == (6, families[:2])
    if has_plan:
        assert families[:6] == [family.id for family in plans.plan(history).days[0].owed[:6]]


@pytest.mark.parametrize("days", [1, 7])
def test_a_day_says_what_it_holds_and_counts_no_minute_twice(history, days):
    goals.set_goal(history, in_days(history, days), 90, TWO_TOPICS)
    plan = plans.plan(history)
    for day in plan.days:
        said = " ".join(item.words for item in agenda(plan, day))
        assert 90 - plan.shortest < sum(map(int, re.findall(r"(\d+) minutes", said))) <= 90
    done = plan.days[0]._replace(minutes=0, owed=[], mock=[])
    assert [item.words for item in agenda(plan, done)] == ["You have done today's practice"]


def test_a_short_plan_accounts_for_every_family(history):
    goals.set_goal(history, in_days(history, 2), 10, TWO_TOPICS)
    said = "covers 6 families, and you would practise 3 of them once and 3 of them not at all."
    assert said in plans.plan(history).coverage()


def test_generate_says_when_it_leaves_out_the_saved_topics(history):
    command = "generate -n 1 --format html --seed 1 -o"
    assert "saved" not in run(f"{command} before").stdout
    run("practice --choose --course standard --topic knn --topic bayes")
    assert "generate --course standard --topic knn --topic bayes" in run(f"{command} a").stdout
    assert "saved" not in run(f"{command} b --topic knn").stdout
