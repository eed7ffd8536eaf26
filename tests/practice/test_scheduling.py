import time
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from itertools import pairwise

import pytest
from fsrs import Card, Rating, Scheduler

from mlexam.errors import InputError
from mlexam.practice import answering, rounds, scheduling, scopes
from mlexam.practice.learner import Learner
from mlexam.practice.records import Answered, Outcome, Scope
from tests.practice.students import HOUR, longest_wait, play, simulate


def learner(history):
    return Learner(history.outcomes(), history.now())


def drill(history, family, token, typed):
    """One problem of a family. `typed(part)` is each answer."""
    round = rounds.start(history, Scope(families=(family,)), 20, token)
    attempt = rounds.advance(history, round, 0)
    for index, part in enumerate(attempt.task.parts):
        answering.submit(history, round, 1, index, typed(part))
    return attempt


def slipping(slip):
    return lambda part: next((s.value for s in part.slips if s.id == slip), part.expected)


def test_by_the_third_round_three_weak_topics_get_twice_their_share():
    students = [simulate("applied", student, 3) for student in range(12)]
    third = [topic in weak for _, weak, played in students for topic in played[2]]
    assert sum(third) / len(third) >= 2 * 3 / len(students[0][0])
    for topics, _, played in students:
        order = [topic for round in played for topic in round]
        assert sorted(order[: len(topics)]) == topics  # the diagnostic
        assert all(a != b for a, b in pairwise(order))


def test_the_diagnostic_names_real_families_and_asks_more_than_a_coin_can_answer(history):
    assert {family.id for family in scopes.pool(Scope())} > scheduling.TELLING
    round = rounds.start(history, Scope(topics=("em", "svm")), 2, "short")
    assert [part.form.kind for part in rounds.advance(history, round, 0).task.parts] == ["bool"] * 2


def test_no_topic_is_starved():
    topics, _, played = simulate("foundations", 1, 16)
    assert sum(map(len, played)) > 8 * len(topics)
    assert longest_wait(topics, played) <= 4 * len(topics)


@pytest.mark.parametrize("minutes", [3, 10, 25])
def test_a_round_keeps_within_its_time(history, minutes):
    for token in "abc":
        attempts = play(history, Scope(topics=("knn", "bayes")), minutes, token, lambda _: 0.5)
        planned = sum(attempt.task.minutes for attempt in attempts)
        assert minutes - 9 < planned <= minutes


def test_a_break_in_mid_problem_does_not_shorten_the_round(history):
    round = rounds.start(history, Scope(families=("rmse-r2",)), 16, "break")
    first = rounds.advance(history, round, 0)
    for index in range(first.task.asked):
        history.now.time += 5 * HOUR if index == 1 else 20
        answering.submit(history, round, 1, index, None)
    assert rounds.minutes_used(history.attempts(round)) == first.task.problem.minutes == 5


def test_a_slow_student_gets_fewer_problems(history):
    round = rounds.start(history, Scope(families=("rmse-r2",)), 16, "slow")
    first = rounds.advance(history, round, 0)
    for index in range(first.task.asked):
        history.now.time += 4 * 60
        answering.submit(history, round, 1, index, None)
    assert rounds.minutes_used(history.attempts(round)) == 2 * first.task.problem.minutes == 10
    for index in range(rounds.advance(history, round, 1).task.asked):
        answering.submit(history, round, 2, index, None)
    assert rounds.advance(history, round, 2) is None


def test_numbers_are_fresh_even_from_the_same_stream(history, monkeypatch):
    draw = rounds.draw_exam
    monkeypatch.setattr(rounds, "draw_exam", lambda plan, seed: draw(plan, seed.split()[-1]))
    givens = [str(drill(history, "rmse-r2", t, lambda _: None).task.problem.given) for t in "abcd"]
    assert len(set(givens)) == 4


@pytest.fixture(params=["UTC0", "NZST-12", "PST8PDT,M3.2.0,M11.1.0"])
def zone(request, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


def due(*reviews):
    """When a family is due, on the local clock, after scoring each percentage at each time."""
    outcomes = []
    for when, percent in reviews:
        at, points = when.timestamp(), (Fraction(percent), Fraction(100))
        answer = Answered("", "", "", "partial", *points, None, "", (), at)
        outcomes.append(Outcome(1, "ridge", "regression", "", "new", at, False, [answer]))
    return datetime.fromtimestamp(
        round(at + 24 * HOUR * Learner(outcomes, at).days_until_due("ridge"))
    )


def march(day, hour=0, minute=0):
    """The clocks go forward on the 8th, in one of the zones."""
    return datetime(2026, 3, day, hour, minute)


def days_by_fsrs(*ratings):
    """The interval after reviews that are a day apart."""
    scheduler, card = (
        Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False),
        Card(),
    )
    for day, rating in enumerate(ratings, 1):
        card, _ = scheduler.review_card(card, rating, march(day).replace(tzinfo=UTC))
    return card.due - card.last_review


@pytest.mark.parametrize("hour", [0, 11, 13, 19, 21, 23])
def test_reviews_on_two_dates_are_a_day_apart_at_any_hour(zone, hour):
    expected = march(8) + days_by_fsrs(Rating.Good, Rating.Good)
    assert due((march(7, 20), 100), (march(8, hour), 100)) == expected


def test_reviews_on_one_date_are_no_days_apart(zone):
    assert due((march(7, 0, 5), 100), (march(7, 23, 55), 100)) == march(9)


@pytest.mark.parametrize("first", [75, 100, 0])
def test_a_family_that_is_passed_each_day_comes_back_ever_later(zone, first):
    days = [(march(1, 9), first), (march(2, 9), 0), *((march(d, 9), 75) for d in range(3, 13))]
    ratings = [{75: Rating.Hard, 100: Rating.Good, 0: Rating.Again}[share] for _, share in days]
    assert due(*days[:2]) == march(2, 9, 20)
    assert due(*days[:3]) == march(3) + days_by_fsrs(*ratings[:3])
    assert due(*days) == march(12) + days_by_fsrs(*ratings) > march(12) + timedelta(1)


def test_a_failed_family_comes_back_the_same_evening_before_new_ones(history):
    drill(history, "ridge", "failed", lambda _: None)
    history.now.time += HOUR
    round = rounds.start(history, Scope(topics=("regression",)), 20, "next")
    task = rounds.advance(history, round, 0).task
    assert (task.problem.family, task.reason) == ("ridge", "due")


def test_a_hint_brings_a_family_back_sooner(history):
    history.now.time = march(2, 9).timestamp()
    round = rounds.start(history, Scope(families=("rmse-r2",)), 20, "hinted")
    attempt = rounds.advance(history, round, 0)
    answering.take_hint(history, round, 1, 0)
    for index, part in enumerate(attempt.task.parts):
        answering.submit(history, round, 1, index, part.expected)
    drill(history, "ridge", "alone", lambda part: part.expected)
    history.now.time = march(3, 9).timestamp()
    assert [learner(history).is_due(name) for name in ("rmse-r2", "ridge")] == [True, False]


def test_a_recurring_slip_brings_back_a_problem_that_tests_it_until_it_is_put_right(history):
    def first_task(token):
        round = rounds.start(history, Scope(topics=("regression",)), 20, token)
        return round, rounds.advance(history, round, 0).task

    drill(history, "normal-equations", "a", slipping("no-determinant"))
    assert first_task("once")[1].reason != "slip"
    drill(history, "normal-equations", "b", slipping("no-determinant"))
    round, task = first_task("twice")
    assert (task.problem.family, task.reason) == ("normal-equations", "slip")
    for index, part in enumerate(task.parts):
        answering.submit(history, round, 1, index, part.expected)
    assert [(h.slip, h.count, h.is_open) for h in learner(history).recurring()] == [
        ("no-determinant", 2, False)
    ]


def test_a_slip_that_few_draws_have_is_searched_for(history):
    slip = drill(history, "knn-concepts", "a", lambda _: None).task.parts[0].slips[0].id
    round = history.rounds()[0]
    for position in range(2, 6):
        choice = rounds.Choice("knn-concepts", "slip", 20, slip)
        task = rounds._draw(history, round, position, choice)
        assert slip in [s.id for part in task.parts for s in part.slips]


def test_without_figures_no_problem_needs_one(history):
    scope = Scope(families=("knn-boundary", "knn-vote"))
    round = rounds.start(history, scope, 100, "blind")
    tasks = [rounds.advance(history, round, after, figures=False).task for after in range(4)]
    assert {task.problem.family for task in tasks} == {"knn-vote"}  # its table has the points
    round = rounds.start(history, Scope(families=("knn-boundary",)), 20, "none")
    with pytest.raises(InputError, match="without figures"):
        rounds.advance(history, round, 0, figures=False)


def test_a_scope_joins_topics_and_families_within_its_course():
    names = {family.id for family in scopes.pool(Scope("foundations", ("knn",), ("ridge",)))}
    assert {"knn-vote", "ridge"} <= names
    assert not {"knn-scaling", "normal-equations"} & names
