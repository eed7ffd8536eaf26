import numpy as np
import pytest
from pytest import approx
from sklearn.naive_bayes import BernoulliNB
from sympy import Rational

from mlexam.solvers import Undefined
from mlexam.solvers import bernoulli_naive_bayes as nb
from tests.draws import floats


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("classes", [2, 3])
def test_agrees_with_scikit_learn(seed, classes):
    rng = np.random.default_rng(seed)
    X, y, query = rng.integers(0, 2, (13, 4)), np.arange(13) % classes, rng.integers(0, 2, 4)
    oracle, model = BernoulliNB(alpha=0.7).fit(X, y), nb.fit(X, y, smoothing=0.7)
    scores = oracle.predict_joint_log_proba([query])[0]
    assert floats(model.theta) == approx(np.exp(oracle.feature_log_prob_))
    assert floats(nb.log_joint(query, model)) == approx(scores)
    assert floats(nb.posterior(query, model)) == approx(oracle.predict_proba([query])[0])
    assert nb.predict(query, model) == oracle.predict([query])[0]
    if classes == 2:
        assert float(nb.log_odds(query, nb.linear_rule(model))) == approx(scores[1] - scores[0])


def test_the_linear_rule_includes_the_prior():
    model = nb.model(["4/5", "1/5"], [["1/4"], ["1/2"]])
    rule = nb.linear_rule(model)
    assert nb.posterior([1], model)[1] == Rational(1, 3)
    assert nb.log_odds([1], rule) < 0 < rule.present[0]


def test_a_tie_and_an_infinite_weight_are_undefined():
    with pytest.raises(Undefined):
        nb.predict([1], nb.model([0.75, 0.25], [[0.2], [0.6]]))
    with pytest.raises(Undefined):
        nb.linear_rule(nb.fit([[0], [1], [1]], [0, 0, 1]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nb.fit([[2], [0]], [0, 1]), "0 or 1"),
        (lambda: nb.fit([[1], [0, 1]], [0, 1]), "differ in length"),
        (lambda: nb.model([0.5, 0.5], [[0.5]]), "2 rows"),
        (lambda: nb.model([1], [[1.5]]), "between 0 and 1"),
        (lambda: nb.model([1], [[0.5]], ["a", "b"]), "1 priors for 2 classes"),
        (lambda: nb.posterior([1, 0], nb.model([1], [[0.5]])), "the query has 2"),
        (lambda: nb.linear_rule(nb.model([1], [[0.5]])), "two classes"),
    ],
)
def test_malformed_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
