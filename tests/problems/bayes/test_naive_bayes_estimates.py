import numpy as np
from pytest import approx
from sklearn.naive_bayes import CategoricalNB

from tests.draws import draws


def test_keys_agree_with_scikit_learn():
    for given, keys in draws("naive-bayes-estimates", 60):
        model = CategoricalNB(alpha=0, force_alpha=True).fit(given.X, given.y)
        joint = np.exp(model.predict_joint_log_proba([given.query])[0, given.c])
        priors = np.exp(model.class_log_prior_)
        assert keys["priors"] == approx(priors)
        for j, value in enumerate(given.query):
            assert keys[f"feature-{j + 1}"] == approx(np.exp(model.feature_log_prob_[j][:, value]))
        assert keys["likelihood"] == approx(joint / priors[given.c])
        assert keys["joint"] == approx(joint)
