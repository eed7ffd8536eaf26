"""Givens that a blueprint pins."""

import io
import json
import re
import tomllib
from contextlib import redirect_stdout
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest
from sympy import Rational

from mlexam.authoring import Givens, positive, require, select, tex
from mlexam.checker.students import Sitting
from mlexam.checker.trials import TRIALS
from mlexam.exam import typesetting
from mlexam.exam.drawing import draw_exam
from mlexam.families import drawing, pinning, registry
from mlexam.families.givens_toml import IllPosed, as_toml, from_table
from mlexam.records import key_file
from tests.draws import keys_of
from tests.running import exams, load_blueprint, refusal, run
from tests.toy import EXPLAINED, spoilt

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


def posed(family, **changes):
    """The problem for these givens, which must pass `check`'s trials, and its keys."""
    pinned(family, **changes)
    table = tomllib.loads(Path("plan.toml").read_text("utf-8"))["problems"][0]["given"]
    draw = pinning.pin(registry.load(family), table)
    assert [
        fault for trial in TRIALS for fault in trial(Sitting(registry.load(family), draw))
    ] == []
    return draw.problem, keys_of(draw.problem)


SMITH = [[2.5, 2.4], [0.5, 0.7], [2.2, 2.9], [1.9, 2.2], [3.1, 3.0], [2.3, 2.7], [2, 1.6], [1, 1.1]]
SMITH += [[1.5, 1.6], [1.1, 0.9]]
ISLR = [[0, 0.3, 0.4, 0.7], [0.3, 0, 0.5, 0.8], [0.4, 0.5, 0, 0.45], [0.7, 0.8, 0.45, 0]]
SEVEN = {
    "points": [[3, 4], [2, 2], [4, 4], [1, 4], [2, 1], [4, 3], [4, 1]],
    "y": [1] * 4 + [-1] * 3,
}
EIGHT = [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]
TISSUES = {"points": [[7, 7], [7, 4], [3, 4], [1, 4]], "y": [0, 0, 1, 1], "query": [3, 7]}


@pytest.mark.parametrize(
    ("family", "changes", "part", "key"),
    [
        ("rmse-r2", {"y": [3, -0.5, 2, 7], "predictions": [2.5, 0, 2, 8]}, "r2", 0.9486),
        ("pca-components", {"points": SMITH, "divisor": "n - 1"}, "eigenvalue", 1.284),
        ("agglomerative", {"distances": ISLR, "linkage": "complete"}, "heights", [0.45, 0.8]),
        ("agglomerative", {"distances": ISLR, "linkage": "single"}, "cut", {"A", "B", "C"}),
        ("logistic-probability", {"theta": [-6, 0.05, 1], "x": [40, 3.5]}, "probability", 0.3775),
        ("logistic-probability", {"theta": [-4.1, 1.5], "x": [2]}, "score", -1.1),
        ("svm-margin", SEVEN, "support", {"B", "C", "E", "F"}),
        ("svm-margin", SEVEN, "weights", [-2, 2, 1]),
        ("knn-vote", {**TISSUES, "ks": [1, 3]}, "neighbours", {"C"}),
        (
            "kmeans-step",
            {"points": EIGHT, "centres": [[2, 10], [5, 8], [1, 2]]},
            "converged",
            np.array([[11 / 3, 9], [7, 13 / 3], [1.5, 3.5]]),
        ),
        (
            "kmeans-step",
            {"points": [[0, 0], [0, 2], [9, 9]], "centres": [[1, 1], [8, 8]]},
            "converged",
            np.array([[0, 1], [9, 9]]),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_examples_from_textbooks_get_their_answers(family, changes, part, key):
    _, keys = posed(family, **changes)
    assert keys[part] == (key if isinstance(key, set) else pytest.approx(key, rel=2e-4))


@pytest.mark.parametrize(
    ("typed", "stored", "printed"),
    [
        (2.0, 2, "2"),
        (-0.5, "-1/2", "-0.5"),
        ("1234.567891", "1234567891/1000000", "1234.567891"),
        ("1/2", "1/2", r"\frac{1}{2}"),
    ],
)
def test_a_measurement_is_stored_exactly_and_printed_as_typed(typed, stored, printed):
    problem, _ = posed("rmse-r2", y=[typed, 5, 9], predictions=[1, 4, 7])
    assert problem.given["y"] == [stored, 5, 9]
    assert problem.stem[-1].rows[1][1] == f"${printed}$"
    assert tex(Rational(1, 2)) == r"\frac{1}{2}"  # for the problems after it


@pytest.mark.parametrize(
    ("family", "changes", "words"),
    [
        ("svm-margin", SEVEN, "Count every point that lies on an edge"),
        ("svm-margin", {"points": [[0, 1], [2, 1], [2, 3]], "y": [1, -1, -1]}, "Count every point"),
        ("logistic-probability", {"threshold": 0.5}, "this is the usual boundary"),
        ("median-quantiles", {"x": [21, 24, 2, 25], "outlier": 2, "worse": -20, "p": 0.5}, "−20"),
        (
            "normal-equations",
            {"x": [2104, 1416, 1534, 852], "y": [460, 232, 315, 178]},
            "Keep exact",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_wording_fits_the_givens(family, changes, words):
    assert words in " ".join(typesetting.of_problem(posed(family, **changes)[0]))


@pytest.mark.parametrize(("encoding", "word"), [("utf-8", "café"), ("cp1252", r"caf\u00e9")])
def test_givens_are_escaped_only_where_the_terminal_is_not_utf8(encoding, word):
    family = registry.load("joint-table")
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding)):
        assert word in as_toml(family, drawing.sample(family, 0).given)


SQUARE = [[0, 1], [1, 0], [0, -1], [-1, 0]]
TIED = [[0, 1, 5, 6, 7], [1, 0, 8, 9, 3], [5, 8, 0, 1, 4], [6, 9, 1, 0, 2], [7, 3, 4, 2, 0]]


@pytest.mark.parametrize(
    ("family", "changes", "key", "message"),
    [
        ("rmse-r2", {"y": [1, "two"]}, "y", "y: Expected a number .* got 'two'"),
        ("rmse-r2", {"y": [1, "1/1001"]}, "y", "y: .* a denominator up to 1,000"),
        ("knn-vote", {"ks": [3, 2.5]}, "ks", "ks: Expected a whole number, got 2.5"),
        ("histogram-density", {"x": [1.5]}, "x", "got 1.5. .* choose a unit that makes it whole"),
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
        ("em-coins", {"prior": 1.5}, "prior", "prior is a probability .* not 1.5"),
        ("naive-bayes-logs", {"priors": [0.5] * 3}, "priors", "adds up to 1, not 1.5"),
        ("chain-rule", {"outer": "y^9^9^9"}, "outer", "modest formula"),
        # Each of these would give a wrong key, or a solution that the data contradict.
        ("chain-rule", {"outer": "ln(y)", "inner": "x - 5", "point": 1}, "point", "z has a value"),
        ("agglomerative", {"distances": TIED}, "distances", "no tie for the nearest pair"),
        ("knn-leave-one-out", {"points": SQUARE, "y": [0, 1, 1, 0]}, "points", "no tie"),
        ("pca-classes", {"points": [[i, i * i] for i in range(6)]}, "points", "mean"),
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


class Span(Givens, frozen=True):
    low: Annotated[int, positive]
    high: int

    def check(self):
        require(self.low < self.high, "low is below high")


class Spans(Givens, frozen=True):
    first: Span | None = None
    rows: tuple[list[Span], ...] = ()
    named: dict[str, Span] | None = None


@pytest.mark.parametrize(
    ("table", "place", "message"),
    [
        ({"first": {"low": 2, "high": 1}}, (), "low is below high"),
        ({"rows": [[{"low": 2, "high": 1}]]}, (), "low is below high"),
        ({"rows": [[], [{"low": 0, "high": 1}]]}, ("rows",), r"rows\[1\]\[0\].low is above 0"),
        ({"named": {"a": {"low": 0, "high": 1}}}, ("named",), r"named\[a\].low is above 0"),
    ],
)
def test_nested_givens_are_held_to_their_own_conditions(table, place, message):
    with pytest.raises(IllPosed, match=message) as refused:
        pinning.pin(spoilt(given=Spans), table)
    assert refused.value.place == place


def test_a_select_all_needs_a_right_option_and_a_wrong_one():
    def pose(q, given):
        texts = ["One", "Two"]
        q.ask("small", "Which?", set(texts[: given.a]), kind=select(texts), **EXPLAINED)

    def with_right(count):
        return pinning.pin(spoilt(pose=pose), {"a": count, "b": 0, "c": 0})

    assert with_right(1).problem.parts[0].key == "A"
    with pytest.raises(IllPosed, match="no single answer"):
        with_right(0)
    with pytest.raises(IllPosed, match="no wrong option"):
        with_right(2)
