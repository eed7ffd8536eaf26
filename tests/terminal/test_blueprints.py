from pathlib import Path

import pytest

from mlexam.practice import rounds
from mlexam.practice.records import Scope
from mlexam.system import desktop
from mlexam.terminal.mock import Mock
from tests.practice.instructors import quiz
from tests.running import refusal, run
from tests.terminal.test_drill import practise


def in_order(shown, *texts):
    for text in texts:
        assert text in shown
        shown = shown.partition(text)[2]


def test_problem_by_problem(history, monkeypatch):
    pages = []
    monkeypatch.setattr(desktop, "open_page", lambda _: pages.append(figure.read_text("utf-8")))
    figure = Path("home/figure.html")
    shown = practise(
        *("/hint", "A", "/show", "", "It goes [up.", "", "Truly.", "/done", "", "/paper", "3", "2"),
        *("a", "", "don't know", "/show", "a", "/skip"),
        options=f"--blueprint {quiz()} --figures",
    )
    in_order(shown, "Closed book.", "Section A (12 points)", "Question 1", "has no hint", "-1/2")
    in_order(shown, "(b) Explain why.", "Write your answer", "Truly.", "Its slope", "Not marked.")
    in_order(shown, "/paper", "A shift", "from 1 to 2", "own mark: 2/3", "Your answer: Don't know")
    in_order(shown, "This round: 0/8", "2/3 by your own marking, 1 point not marked")
    assert shown.count("Its slope") == shown.count("another like this") == 1
    assert ("<img" in pages[0], pages[1].count('role="img"')) == (True, 2)
    assert history.attempt(history.round(1), 1).answers[1].typed == "It goes [up.\n\nTruly."
    in_order(practise("all", options="--self-mark"), "Truly.", "own mark: 1/1", "3/4 by your own")
    assert "No written part is waiting" in practise(options="--self-mark")


def test_half_a_written_answer_outlasts_leaving_and_the_file(history):
    practise("B", "It goes", options=f"--blueprint {quiz()}")
    Path("quiz.toml").unlink()
    practise("up.", "/done")
    assert history.attempt(history.round(1), 1).answers[1].typed == "It goes\nup."


def test_a_mock_shows_nothing_until_it_is_handed_in(history):
    options = f"--blueprint {quiz()} --mock"
    first = practise(
        "A", "It rises.", "/done", "/show", "", "", "3 or 4", "/clear", options=options
    )
    in_order(first, "Section A", "Type it again", "1c: Nothing is typed", "2b: No answer")
    assert not any(text in first for text in ("Wrong", "Its slope", "A shift", "Names a shift"))
    shown = practise("/review", "1a", "B", "/hand-in", "1", "none", options=options)
    in_order(shown, "✓ Correct 2/2", "It rises.", "Its slope", "This round: 2/8", "1/4 by your own")


def test_a_mock_hides_titles_and_topics_until_it_is_handed_in():
    Path("plan.toml").write_text('titles = false\nfamilies = ["normal-equations"]')
    sitting, marked = practise("/review", "/hand-in", options="--blueprint plan.toml --mock").split(
        "To change an answer"
    )
    assert "Question 1" in sitting
    for words in ("normal equations", "regression"):
        assert words in marked.lower() and words not in sitting.lower()


def test_a_mock_is_handed_in_when_its_time_is_up(history, monkeypatch):
    practise(options="--mock --family normal-equations --minutes 7")
    monkeypatch.setattr(Mock, "_left", lambda _: 0)
    in_order(practise(options="--mock"), "The time is up.", "This round: 0/7")


def test_topics_are_chosen_once(history):
    in_order(practise("1-2", "2", "9", "1, 3 - 4", options="--choose"), "from 1 to 7", "Saved.")
    chosen = Scope("foundations", ("basics", "knn", "generalization"))
    assert "leaves your own topics" in practise(options="--topic bayes")
    assert "Nothing was changed" in practise("1", options="--choose")
    practise("", "", options="--choose")
    practise(options="--minutes 10")
    assert history.syllabus() == history.round(2).scope == chosen
    practise(options="--choose --topic bayes")
    assert rounds.advance(history, history.round(2), 1).task.problem.topic == "bayes"
    assert "does not have the topic svm" in refusal("practice --choose --topic svm")


@pytest.mark.parametrize(
    "options",
    [
        "--blueprint q --topic knn",
        "--blueprint q --minutes 5",
        "--choose --mock",
        "--self-mark --mock",
    ],
)
def test_options_that_clash_are_refused(options):
    assert options.split()[0].strip("-") in run(f"practice {options}", 2).stderr
