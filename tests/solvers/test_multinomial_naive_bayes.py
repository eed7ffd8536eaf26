import numpy as np
import pytest
from pytest import approx
from sklearn.naive_bayes import MultinomialNB
from sympy import Rational

from mlexam.solvers import multinomial_naive_bayes as nb
from tests.draws import floats


def test_the_china_documents():
    """nb-manning-multinomial: Manning, Raghavan and Schütze, Introduction to Information
    Retrieval, table 13.1."""
    X = [[2, 1, 0, 0, 0, 0], [2, 0, 1, 0, 0, 0], [1, 0, 0, 1, 0, 0], [1, 0, 0, 0, 1, 1]]
    model, query = nb.fit(X, [1, 1, 1, 0], smoothing=1), [3, 0, 0, 0, 1, 1]
    assert [row[0] for row in model.theta] == [Rational(2, 9), Rational(3, 7)]
    assert [row[4] for row in model.theta] == [Rational(2, 9), Rational(1, 14)]
    assert np.exp(floats(nb.log_joint(query, model))) == approx([0.0001, 0.0003], abs=5e-5)
    assert nb.posterior(query, model)[1] == Rational(4782969, 6934265)
    assert nb.predict(query, model) == 1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("classes", "unit"), [(2, 1), (3, 1), (2, 0.25)])
def test_agrees_with_scikit_learn(seed, classes, unit):
    rng = np.random.default_rng(seed)
    X, query = rng.integers(0, 5, (7, 4)) * unit, rng.integers(0, 5, 4) * unit
    y = np.arange(7) % classes
    oracle, model = MultinomialNB(alpha=0.5).fit(X, y), nb.fit(X, y, smoothing=0.5)
    scores = oracle.predict_joint_log_proba([query])[0]
    assert floats(nb.log_joint(query, model)) == approx(scores)
    assert floats(nb.posterior(query, model)) == approx(oracle.predict_proba([query])[0])
    assert nb.predict(query, model) == oracle.predict([query])[0]
    if classes == 2:
        w, b = nb.linear_rule(model)
        assert floats(w) @ query + float(b) == approx(scores[1] - scores[0])


def test_an_unseen_word_rules_a_class_out_only_if_the_query_holds_it():
    model = nb.fit([[2, 0], [1, 1]], [0, 1])
    assert nb.likelihoods([1, 0], model) == [1, Rational(1, 2)]
    assert nb.posterior([1, 1], model) == [0, 1]


def test_a_negative_count_is_refused():
    with pytest.raises(ValueError, match="negative"):
        nb.fit([[2, 1], [-1, 1]], [0, 0])
