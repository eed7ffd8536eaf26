import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn.naive_bayes import CategoricalNB
from sympy import Rational

from mlexam.solvers import Undefined, naive_bayes, probability
from tests.draws import floats

NOTES_X = [[1, 1], [1, 0], [1, 0], [0, 0], [0, 1], [1, 1], [0, 0], [1, 0]]
NOTES_Y = [0, 0, 1, 0, 1, 0, 1, 1]


@pytest.mark.parametrize(("smoothing", "expected"), [(0, "1/4"), (1, "1/3")])
def test_the_example_in_the_foundations_notes(smoothing, expected):
    assert naive_bayes.posterior(NOTES_X, NOTES_Y, [1, 1], smoothing)[1] == Rational(expected)


@pytest.mark.parametrize("query", [[0, 1], [1, 0]])
def test_a_tie_is_not_broken(query):
    with pytest.raises(Undefined):
        naive_bayes.predict(NOTES_X, NOTES_Y, query)


def test_play_tennis():
    """nb-playtennis: Mitchell, Machine Learning; Witten and Frank's weather data."""
    rows = "0000 0001 1000 2100 2210 2211 1211 0100 0210 2110 0111 1101 1010 2101"
    X, y = [list(map(int, row)) for row in rows.split()], list(map(int, "00111010111110"))
    joint = probability.joint(naive_bayes.priors(y), naive_bayes.likelihoods(X, y, [0, 2, 0, 1]))
    assert floats(joint) == approx([0.0206, 0.0053], abs=5e-4)
    assert joint == [Rational(18, 875), Rational(1, 189)]
    assert float(naive_bayes.posterior(X, y, [0, 2, 0, 1])[0]) == approx(0.795, abs=5e-4)


@pytest.mark.parametrize("seed", range(20))
def test_smoothing_counts_the_values_of_the_feature_and_not_the_classes(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.permutation(np.arange(12) % values) for values in (2, 2, 4)])
    y, query = rng.permutation([0] * 3 + [1] * 4 + [2] * 5), rng.integers(0, 2, 3)
    expected = CategoricalNB(alpha=0.5).fit(X, y).predict_proba([query])[0]
    found = naive_bayes.posterior(X.tolist(), y.tolist(), query.tolist(), smoothing=0.5)
    assert floats(found) == approx(expected)


def test_three_classes_leave_k_at_two_for_a_binary_feature():
    X, y = [[1], [1], [0], [1]], ["a", "a", "b", "c"]
    assert naive_bayes.likelihoods(X, y, [0], smoothing=1) == [
        Rational(1, 4),
        Rational(2, 3),
        Rational(1, 3),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_levels_count_values_that_the_table_lacks(seed):
    rng = np.random.default_rng(seed)
    X, y, query = rng.integers(0, 2, (9, 2)), np.arange(9) % 2, np.array([2, 1])
    expected = CategoricalNB(alpha=1, min_categories=[4, 3]).fit(X, y).predict_proba([query])[0]
    assert floats(naive_bayes.posterior(X, y, query, 1, levels=[4, 3])) == approx(expected)


def test_zero_counts_in_every_class_leave_no_posterior():
    with pytest.raises(Undefined):
        naive_bayes.posterior([[0, 1], [1, 0]], [0, 1], [1, 1])


def test_very_low_log_scores_do_not_underflow():
    scores = [-5000.5, -5002, -4999]
    assert floats(naive_bayes.posterior_from_logs(scores)) == approx(softmax(scores))


@pytest.mark.parametrize("d", [1, 2, 30])
def test_parameter_counts_for_binary_features_and_two_classes(d):
    assert naive_bayes.parameters([2] * d, 2) == 2 * d + 1
    assert naive_bayes.full_joint_parameters([2] * d, 2) == 2 * (2**d - 1) + 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([], [], [1]), "no examples"),
        (([[0], [1]], [0], [1]), "2 rows but y has 1"),
        (([[0], [1, 1]], [0, 1], [1]), "differ in length"),
        (([[0, 1], [1, 1]], [0, 1], [1]), "the query has 1"),
        (([[0], [1]], [0, 1], [1], -1), "negative"),
        (([[0], [1]], [0, 1], [2], 1, [2]), "takes 3 values"),
    ],
)
def test_malformed_input_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        naive_bayes.posterior(*arguments)
