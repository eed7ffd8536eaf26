import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

from mlexam.solvers import Undefined, topic_model
from tests.draws import floats


@pytest.mark.parametrize("seed", range(3))
def test_a_round_agrees_with_numpy(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(1, 9, (3, 4))
    mixes, topics = rng.dirichlet([2] * 2, 3), rng.dirichlet([2] * 4, 2)
    joint = np.einsum("dk,kw->dwk", mixes, topics)
    expected = counts[:, :, None] * joint / joint.sum(axis=2, keepdims=True)

    start = topic_model.model(mixes, topics)
    exact = topic_model.m_step(counts, topic_model.e_step(start))
    for found in (exact, topic_model.fit(counts, start, steps=1)):
        assert floats(found.proportions) == approx(expected.sum(1) / counts.sum(1)[:, None])
        assert floats(found.topics) == approx((expected.sum(0) / expected.sum((0, 1))).T)


def test_fixed_topics_give_the_proportion_that_scipy_finds():
    counts, topics = [7, 4, 5], np.array([[0.7, 0.2, 0.1], [0.1, 0.3, 0.6]])
    best = minimize_scalar(lambda t: -np.log([t, 1 - t] @ topics) @ counts, bounds=(0, 1))
    found = topic_model.fit([counts], topic_model.model([[0.2, 0.8]], topics), learn_topics=False)
    assert float(found.proportions[0][0]) == approx(best.x, abs=1e-4)
    assert float(topic_model.log_likelihood([counts], found)) == approx(-best.fun)


def test_fit_recovers_two_separate_topics():
    start = topic_model.model([[0.6, 0.4], [0.4, 0.6]], [[0.4, 0.3, 0.3], [0.3, 0.3, 0.4]])
    found = topic_model.fit([[3, 1, 0], [0, 0, 5]], start)
    assert floats(found.topics) == approx(np.array([[0.75, 0.25, 0], [0, 0, 1]]), abs=1e-6)


def test_a_word_that_no_topic_gives_matters_only_if_it_occurs():
    start = topic_model.model([[0.5, 0.5]], [[1, 0, 0], [0, 1, 0]])
    r = topic_model.e_step(start)
    assert floats(topic_model.m_step([[3, 1, 0]], r).proportions[0]) == approx([0.75, 0.25])
    with pytest.raises(Undefined):
        topic_model.m_step([[3, 1, 1]], r)
    with pytest.raises(Undefined):
        topic_model.fit([[3, 1, 1]], start)


def test_topics_given_as_columns_are_refused():
    with pytest.raises(ValueError, match="add up to 1"):
        topic_model.model([[0.5, 0.5]], [[0.7, 0.1], [0.2, 0.3], [0.1, 0.6]])
