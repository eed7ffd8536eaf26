import numpy as np
from pytest import approx
from sklearn.naive_bayes import BernoulliNB

from mlexam.problems.bayes._binary import STORIES, Examples
from tests.draws import draws, pinned
from tests.problems.persisting import assert_costs_once


def test_keys_agree_with_scikit_learn():
    for given, keys in draws("naive-bayes-posterior"):
        model = BernoulliNB(alpha=0, force_alpha=True).fit(given.X, given.y)
        joint = model.predict_joint_log_proba([given.query])[0]
        assert keys["prior"] == approx(np.exp(model.class_log_prior_[1]))
        assert keys["likelihoods"] == approx(np.exp(joint - model.class_log_prior_))
        assert keys["posterior"] == approx(model.predict_proba([given.query])[0, 1])
        assert keys["class"] == str(model.predict([given.query])[0])


def test_the_table_in_the_foundations_notes_gives_a_quarter():
    X = [[1, 1], [1, 0], [1, 0], [0, 0], [0, 1], [1, 1], [0, 0], [1, 0]]
    y = [0, 0, 1, 0, 1, 0, 1, 1]
    keys = pinned("naive-bayes-posterior", Examples(STORIES[0], X, y, [1, 1]))
    assert (keys["posterior"], keys["class"]) == (1 / 4, "0")


def test_taking_one_class_for_the_other_costs_once():
    def script(given):
        matches, y = np.equal(given.X, given.query), 1 - np.array(given.y)
        likelihoods = np.array([matches[y == c].mean(axis=0).prod() for c in (0, 1)])
        joint = likelihoods * np.bincount(y)
        posterior, c = joint[1] / joint.sum(), joint.argmax()
        return {"prior": y.mean(), "likelihoods": likelihoods, "posterior": posterior, "class": c}

    assert_costs_once("naive-bayes-posterior", "other-class", script)
