from pytest import approx
from sklearn import metrics

from tests.draws import draws


def test_keys_agree_with_scikit_learn():
    for given, keys in draws("confusion-matrix"):
        results = given.y, given.predictions
        precision, recall, _, _ = metrics.precision_recall_fscore_support(*results)
        assert keys["matrix"] == approx(metrics.confusion_matrix(*results))
        assert keys["error"] == approx(metrics.zero_one_loss(*results))
        assert keys["recall"] == approx(recall)
        assert keys["precision"] == approx(precision[given.focus])
