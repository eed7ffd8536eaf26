"""Answers that make sense only beside their sheet."""

import pytest

from mlexam.answers import Unreadable, check_answer, read
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_exam
from mlexam.grader.answer_files import Answer
from mlexam.grader.marking import read_part

PROSE = "A firm has a rent, in thousands. Find the odds, and the stress of half the map."
LINE = ("$w_1$", "$w_2$", "$b$")
SLOPE = ("intercept $a$", "slope $b$")


def in_context(kind, typed, options=(), entries=(), choices=(), prose=PROSE):
    try:
        reading = read(kind, typed, options, entries, printed=lambda: (choices, prose))
    except Unreadable:
        return None
    return float(reading.numbers[0]) if kind == "number" else reading.text


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("14 plants", 14),
        ("x = 0.5 rent", 0.5),
        ("stress 14", 14),
        ("eighteen", 18),
        ("3.84 million", 3_840_000),
        ("192k", 192_000),
        ("204 thousand", 204),
        ("0.4 : 1", 0.4),
        ("4.5 cm²", 4.5),
        ("1/4 (0.25)", 0.25),
        ("1/4 (0.75)", None),
        ("half 14", None),
        ("3 halves", 1.5),
        ("5 sixteenths", 0.3125),
        ("2 hundreds", None),
        ("4 or less", None),
        ("4 perhaps", None),
        ("falls 12", None),
        ("one half", 0.5),
        ("two or three", None),
        ("3 squared", 9),
    ],
)
def test_a_number_among_words(typed, value):
    assert in_context("number", typed) == value


def test_a_scale_depends_on_what_the_sheet_counts_in():
    assert in_context("number", "204 thousand", prose="Find the price.") == 204_000
    assert in_context("number", "3k", prose="Take the k nearest.") is None


@pytest.mark.parametrize(
    ("kind", "typed", "meant"),
    [
        ("choice", "the range", "C"),
        ("choice", "B. Mean", "B"),
        ("choice", "7x4", "A"),
        ("multi", "range and mean", "B, C"),
        ("choice", "B (mean)", "B"),
        ("choice", "B (range)", None),
        ("choice", "B, because the range is too sensitive", "B"),
        ("choice", "B. Range", None),
        ("choice", "B, though the range would do", None),
        ("choice", "mean or range", None),
        ("choice", "mean, range", None),
        ("choice", "not the mean", None),
    ],
)
def test_a_choice_typed_out(kind, typed, meant):
    assert in_context(kind, typed, "ABC", choices=("7 × 4", "Mean", "Range")) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("y = 1 (edible)", "1"), ("0 (no flu)", "0"), ("1 (or 0)", None), ("1 (0)", None)],
)
def test_a_label_with_a_gloss(typed, meant):
    assert in_context("label", typed, ("0", "1")) == meant


def test_captions_that_are_not_names():
    bins = ("$[0, 2)$", "$[2, 6)$")
    assert in_context("vector", "[0,2): 5, [2,6): 4", entries=bins) == "[5, 4]"
    assert in_context("vector", "[2,6): 4, [0,2): 5", entries=bins) is None


@pytest.mark.parametrize(
    ("kind", "entries", "typed", "meant"),
    [
        ("direction", LINE, "x1 + x2 - 7 = 0", "[1, 1, -7]"),
        ("direction", LINE, "x₂ = 4.5", "[0, 1, -4.5]"),
        ("direction", (r"$\theta_0$", r"$\theta_1$", r"$\theta_2$"), "2x1 = 3 - x2", "[-3, 2, 1]"),
        ("vector", SLOPE, "y = -7 + 2x", "[-7, 2]"),
        ("vector", SLOPE, "x2 = x1/3 + 1", "[1, 1/3]"),
        ("vector", SLOPE, "y = 0.67x + 1", "[1, 0.67]"),
    ],
)
def test_a_line_typed_as_its_equation(kind, entries, typed, meant):
    assert read(kind, typed, entries=entries).text == meant


@pytest.mark.parametrize("typed", ["y = x^2", "x = 3"])
def test_an_equation_that_has_no_slope_is_refused(typed):
    with pytest.raises(Unreadable):
        read("vector", typed, entries=SLOPE)


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("9 3 / 2 11", "correct"),
        ("9, 3 | 2, 11", "correct"),
        ("c2 = (2, 11), c1 = (9, 3)", "correct"),
        ("centre 1: [9, 3]; centre 2: [2, 11]", "correct"),
        ("[9 6 / 2; 2 11]", "correct"),
        ("col 1 = (9, 3), col 2 = (2, 11)", "unreadable"),
        ("c1 = (9, 3), c1 = (2, 11)", "unreadable"),
    ],
)
def test_rows_of_a_matrix(typed, verdict):
    assert check_answer("matrix", "[[9, 3], [2, 11]]", typed).verdict == verdict


@pytest.mark.parametrize(
    "typed",
    [
        *("2 x 5", "2x5", "2X5", "2×5", "(2 × 5)", r"$2 \times 5$", "2 by 5", "shape = 2x5"),
        *("W_1: 2*5", "R^{2x5}", r"\mathbb{R}^{2 \times 5}", "2 rows x 5 columns", "[2, 5]"),
        "5 columns x 2 rows",
    ],
)
def test_a_shape_is_not_multiplied_out(typed):
    assert in_context("vector", typed, entries=("rows", "columns")) == "[2, 5]"


def test_a_product_stays_one_where_it_is_no_shape():
    image = ("height", "width", "channels")
    assert in_context("vector", "12x16x10", entries=image) == "[12, 16, 10]"
    assert in_context("vector", "2*6, 4*4, 10", entries=image) == "[2*6, 4*4, 10]"
    assert in_context("vector", "2*6 16 10", entries=image) == "[2*6, 16, 10]"
    assert in_context("vector", "2*5", entries=SLOPE) == "[2*5]"


def test_points_named_out_of_order_are_not_taken_in_order():
    assert check_answer("vector", "[4, 8, 14]", "C: 4, A: 8, D: 14").verdict == "unreadable"


@pytest.mark.parametrize(
    ("kind", "typed", "meant"),
    [
        ("label", "beech", "1"),
        ("label", "elm or beech", None),
        ("label", "not beech", None),
        ("label", "1 (beech)", "1"),
        ("label", "1 (elm)", None),
        ("label", "0 (not spam)", "0"),
        ("label", "0 (not sure)", None),
        ("vector", "beech 3, elm 2", "[2, 3]"),
        ("vector", "both 8", "[8, 8]"),
        ("number", "z > 1.5", 1.5),
        ("number", "z < 1.5", None),
    ],
)
def test_the_sheets_own_names_and_rule(kind, typed, meant):
    prose = "y = 0 (elm) y = 1 (beech). The rule is z > t, and y = 1 if it is spam."
    options, entries = ("0", "1") * (kind == "label"), ("$y = 0$", "$y = 1$") * (kind == "vector")
    assert in_context(kind, typed, options, entries, prose=prose) == meant


def test_named_rows_a_sign_and_a_formula_for_a_choice():
    prose = "Its rows are early and late."
    assert in_context("matrix", "early: 1 2; late: 3 4", prose=prose) == "[[1, 2], [3, 4]]"
    assert in_context("matrix", "late: 3 4; early: 1 2", prose=prose) is None
    assert in_context("label", "w2 < 0", ("positive", "negative")) == "negative"
    assert in_context("choice", "x1^2", "AB", choices=("z = x₁", "z = x₁²")) == "B"
    assert read("vector", "SSE: 3, J: 1, b: 2", entries=("J", "b", "errors")).text == "[1, 2, 3]"


def test_the_grader_reads_a_change_by_the_prompt_of_its_own_part():
    (problem,) = draw_exam(Blueprint(families=("linear-prediction",)), "seed").problems
    read = [read_part(problem, part, Answer("falls by 9", "")) for part in problem.parts]
    expected = ["-9" if "how much" in part.prompt else None for part in problem.parts]
    assert [getattr(one, "text", None) for one in read] == expected
    assert "-9" in expected
