import numpy as np
from pytest import approx
from scipy.special import softmax
from scipy.stats import bernoulli

from tests.draws import draws, floats


def test_keys_agree_with_scipy():
    for given, keys in draws("naive-bayes-logs"):
        likelihoods = bernoulli.logpmf(given.query, floats(given.theta)).sum(axis=1)
        scores = likelihoods + np.log(floats(given.priors))
        assert keys["log-likelihoods"] == approx(likelihoods)
        assert keys["scores"] == approx(scores)
        assert keys["class"] == given.classes[scores.argmax()]
        assert keys["posterior"] == approx(softmax(scores)[given.asked])
