"""Givens that a blueprint pins."""

import json
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from sympy import Rational

from mlexam.exam.drawing import draw_exam
from mlexam.problems import drawing, registry
from mlexam.problems.authoring import Givens
from mlexam.problems.givens_toml import as_toml, from_table
from mlexam.records import key_file
from tests.commands import exams, load_blueprint, refusal, run
from tests.toy import spoilt

LECTURE = (Path(__file__).parents[2] / "examples/lecture.toml").read_text("utf-8")
GENERATE = "generate --blueprint plan.toml --format html -o exam"


def write(text):
    Path("plan.toml").write_text(text, "utf-8")


def pinned(family, **changes):
    """Write a sample's givens with these in place of its own, and return each key's line."""
    sample = drawing.sample(registry.load(family), 0).given
    text = as_toml(registry.load(family), sample)
    for key, value in changes.items():
        line = "" if value is None else f"{key} = {json.dumps(value)}"
        text, found = re.subn(
            rf"^{key} = (\[\n(  .*\n)+)?.*", lambda _, line=line: line, text, flags=re.MULTILINE
        )
        assert found == 1
    write(text)
    return {line.split(" ")[0]: number for number, line in enumerate(text.split("\n"), 1)}


def test_the_lecture_examples_give_the_lectures_answers():
    write(LECTURE)
    assert run(GENERATE).stderr == ""
    Path("exam/answers.txt").write_text("1c: 1/4\n2c: not invertible", "utf-8")
    marks = json.loads(run("grade exam --json").stdout)["parts"]
    right = {part["id"]: part["expected"] for part in marks if part["verdict"] == "correct"}
    assert right == {"1c": "1/4", "2c": "not invertible"}


@pytest.mark.parametrize("family", registry.ids())
def test_the_givens_that_list_prints_paste_back_to_its_sample(family):
    write(run(f"list {family}").stdout.partition("to paste into a blueprint")[2])
    (problem,) = draw_exam(load_blueprint(Path("plan.toml")), "any").problems
    assert problem == drawing.sample(registry.load(family), 0).problem


class Inner(Givens, frozen=True):
    note: str | None
    share: Rational | None = None


class Awkward(Givens, frozen=True):
    x: list[Rational]
    X: tuple[Inner, ...]
    words: dict[str, str]


def test_awkward_values_paste_back():
    shares = [Rational(1, 3), Rational(-1, 8), Rational(1, 10**6), Rational(7)]
    words = {"a b": 'it\'s \\ "θ" 𝑥\n\x7f', "Tex": r"\theta"}
    given = Awkward(shares, (Inner(None), Inner("", Rational(1, 2))), words)
    family = spoilt(given=Awkward)
    table = tomllib.loads(as_toml(family, given))["problems"][0]["given"]
    assert from_table(family, table) == given


@pytest.mark.parametrize("typed", [0.00001, "0.00001", "1/100000", " 1 / 100000"])
def test_a_fraction_is_exact_however_it_is_typed(typed):
    pinned("vector-ops", x=[1, 2.0], y=[3, 4], a=typed)
    (problem,) = draw_exam(load_blueprint(Path("plan.toml")), "1").problems
    assert Fraction(problem.given["a"]) == Fraction(1, 100_000)


def test_a_class_shares_the_pinned_problem_and_resumes():
    write(LECTURE + '\n[[problems]]\nfamily = "vector-ops"\n')
    run(f"{GENERATE} --variants 1")
    run(f"{GENERATE} --variants 2")
    first, second = (exam.problems for exam in exams("exam").values())
    assert (first[:2] == second[:2], first[2] == second[2]) == (True, False)


def test_givens_that_four_figures_drift_on_get_a_warning_and_fair_marks():
    pinned("logistic-probability", theta=[8, 0, 0])
    assert "four figures" in run(GENERATE).stderr
    Path("exam/answers.txt").write_text("1a: 8\n1b: 0.9997\n1c: 3332", "utf-8")
    marks = json.loads(run("grade exam --json").stdout)["parts"]
    assert [part["verdict"] for part in marks[:3]] == ["correct"] * 3


def test_an_irrational_direction_is_not_called_whole():
    pinned("pca-components", points=[[0, 0], [1, 2], [3, 1], [5, 4]])
    run(GENERATE)
    assert "whole numbers" not in str(key_file.load(Path("exam/key.json")).problems[0].parts[-1])


SQUARE = [[0, 1], [1, 0], [0, -1], [-1, 0]]
TIED = [[0, 1, 5, 6, 7], [1, 0, 8, 9, 3], [5, 8, 0, 1, 4], [6, 9, 1, 0, 2], [7, 3, 4, 2, 0]]


@pytest.mark.parametrize(
    ("family", "changes", "key", "message"),
    [
        ("rmse-r2", {"y": [1, "two"]}, "y", "y: Expected int, got str"),
        ("rmse-r2", {"y": [1, 2.5]}, "y", "y: Expected a whole number, got 2.5"),
        ("rmse-r2", {"y": None}, "", "The key y is missing"),
        ("rmse-r2", {"y": [1, 2]}, "y", "y and predictions have the same length, not 2 and"),
        ("rmse-r2", {"y": [1, 10**7]}, "y", "within ±1,000,000"),
        ("rmse-r2", {"y": [1] * 101}, "y", "up to 100 entries"),
        ("rmse-r2", {"story": "prices in $"}, "story", "never closed"),
        ("vector-ops", {"a": "1/0"}, "a", "or a fraction"),
        ("normal-equations", {"x": [2] * 4}, "", "after its part 'moment': the matrix is singular"),
        ("knn-vote", {"points": SQUARE, "y": [0, 1] * 2, "query": [0, 0], "ks": [3, 1]}, "", "tie"),
        ("knn-vote", {"classes": ["a", "A"]}, "", "same option twice"),
        ("confusion-matrix", {"focus": -1}, "focus", "focus is an index from 0 to ., not -1"),
        ("em-coins", {"prior": 1.5}, "prior", "prior is a probability .* not 3/2"),
        ("naive-bayes-logs", {"priors": [0.5] * 3}, "priors", "adds up to 1, not 3/2"),
        ("chain-rule", {"outer": "y^9^9^9"}, "outer", "modest formula"),
        # Each of these would give a wrong key, or a solution that the data contradict.
        ("chain-rule", {"outer": "ln(y)", "inner": "x - 5", "point": 1}, "point", "z has a value"),
        ("agglomerative", {"distances": TIED}, "distances", "no tie for the nearest pair"),
        ("knn-leave-one-out", {"points": SQUARE, "y": [0, 1, 1, 0]}, "points", "no tie"),
        ("pca-classes", {"points": [[i, i * i] for i in range(6)]}, "points", "mean"),
        (
            "kmeans-step",
            {"points": [[0, 0], [0, 2], [9, 9]], "centres": [[1, 1], [8, 8]]},
            "",
            "round",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ill_posed_givens_are_refused_with_the_line_and_why(family, changes, key, message):
    line = pinned(family, **changes)[key or "[problems.given]"]
    assert re.search(rf"plan.toml, line {line}: .*{message}", refusal(GENERATE))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"design-matrix"', '"design-matrix"\ncount = 2', "line 16: .*one problem"),
        ('family = "design-matrix"', 'topic = "knn"', "line 17: Givens belong to a family"),
        ("position", "postion", "line 23: .*'position'"),
        ("it is short", "it is $hort", "line 9: .*never closed"),
        ("query = [1, 1]", "query = [1, 2]", "line 12: .*query is 0 or 1, not 2"),
    ],
)
def test_a_fault_is_found_in_the_right_entry(old, new, message):
    write(LECTURE.replace(old, new))
    assert re.search(message, refusal(GENERATE))
