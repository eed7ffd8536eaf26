from msgspec.structs import replace

from mlexam.practice import exams, progress, rounds, scheduling, scopes, syllabus
from mlexam.practice.records import Scope
from tests.practice.students import HOUR, play


def topics(attempts):
    return {attempt.task.problem.topic for attempt in attempts}


def test_rounds_mocks_and_side_trips_follow_the_choice_and_do_not_change_it(history):
    begun = rounds.start(history, Scope("applied"), 20, "begun")
    chosen = syllabus.choose(history, "standard", ("bayes", "knn"))
    assert chosen == history.round(begun.id).scope == Scope("standard", ("knn", "bayes"))
    for asked, course in [
        (Scope(topics=("svm",)), "standard"),
        (Scope(topics=("robust",)), None),
        (Scope("foundations"), "foundations"),
    ]:
        trip = rounds.start(history, syllabus.scope_for(history, asked), 10, str(asked))
        assert trip.scope == replace(asked, course=course, once=True)
    scope = syllabus.scope_for(history, Scope())
    assert topics(play(history, scope, 20, "usual", lambda _: 1)) == {"knn", "bayes"}
    assert topics(history.attempts(exams.start_mock(history, scope, 30, "m"))) == {"knn", "bayes"}


def test_ticking_every_topic_is_the_whole_course(history):
    everything = tuple(scopes.topics(Scope("foundations")))
    assert syllabus.choose(history, "foundations", everything) == Scope("foundations")


def test_a_chosen_topic_that_is_no_longer_installed_is_passed_over(history):
    history.put_syllabus(Scope("standard", ("knn", "gone")))
    assert syllabus.usual(history)[0] == Scope("standard", ("knn",))


def test_what_is_outside_the_choice_is_kept_and_is_never_due(history):
    for token in "ab":
        play(history, Scope(families=("normal-equations", "knn-vote")), 30, token, lambda _: 0)
    history.now.time += 200 * 24 * HOUR
    before = progress.summary(history)
    assert "normal-equations" in {*before["due"]} & {slip["family"] for slip in before["slips"]}
    syllabus.choose(history, "standard", ("knn", "svm"))
    after = progress.summary(history)
    assert [topic["topic"] for topic in after["topics"]] == ["knn", "svm"]
    assert after["due"] == ["knn-vote"]
    assert "normal-equations" not in {slip["family"] for slip in after["slips"]}
    (kept,) = after["other_topics"]
    assert kept == next(t for t in before["topics"] if t["topic"] == "regression") | {"due": []}
    assert (after["problems"], after["rounds"]) == (before["problems"], before["rounds"])


def test_a_long_diagnostic_soon_takes_only_every_other_turn(history, monkeypatch):
    monkeypatch.setattr(scheduling, "DIAGNOSTIC_RUN", 4)
    round = rounds.start(history, Scope("foundations"), 20, "long")
    tasks = [rounds.advance(history, round, after).task for after in range(11)]
    is_check = [task.reason == "diagnostic" for task in tasks]
    assert is_check == [True] * 4 + [False, True] * 3 + [False]
    assert len({task.problem.topic for task in tasks}) == 7


def test_a_side_trip_does_not_change_the_course_that_is_offered(history):
    rounds.start(history, Scope(families=("ridge",), once=True), 10, "trip")
    assert syllabus.offered(history) == Scope("standard")
    rounds.start(history, Scope("applied"), 10, "usual")
    assert syllabus.offered(history) == Scope("applied")
