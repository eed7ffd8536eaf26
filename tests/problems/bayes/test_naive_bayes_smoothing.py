import numpy as np
import pytest
from pytest import approx
from sklearn.naive_bayes import CategoricalNB

from mlexam.problems.bayes.naive_bayes_smoothing import STORIES, Given
from tests.draws import also_decimal, pinned


def examples(counts):
    """Rows with these counts. Naive Bayes cannot tell how the features are paired."""
    columns = [np.concatenate([np.repeat(range(len(r)), r) for r in table]) for table in counts]
    sizes = np.sum(counts[0], axis=1)
    return np.column_stack(columns), np.repeat(range(len(sizes)), sizes)


@pytest.mark.parametrize("classes", [2, 3])
def test_keys_agree_with_scikit_learn(classes):
    for given, keys in also_decimal("naive-bayes-smoothing", classes=classes):
        X, y = examples(given.counts)
        raw = [(X[y == c] == given.query).mean(axis=0).prod() for c in range(classes)]
        assert keys["unsmoothed"] == approx(raw)
        assert raw.count(0) == 1
        model = CategoricalNB(alpha=given.r).fit(X, y)
        for j, value in enumerate(given.query):
            assert keys[f"feature-{j + 1}"] == approx(np.exp(model.feature_log_prob_[j][:, value]))
        assert keys["posterior"] == approx(model.predict_proba([given.query])[0, raw.index(0)])


def test_k_is_two_for_a_binary_feature_with_three_classes():
    counts = [[[4, 0], [2, 3], [1, 5]], [[2, 2], [4, 1], [3, 3]]]
    keys = pinned("naive-bayes-smoothing", Given(STORIES[3], counts, [1, 1], 1))
    assert keys["feature-1"] == approx([1 / 6, 4 / 7, 6 / 8])
