from pytest import approx
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from tests.draws import also_decimal, floats


def test_keys_agree_with_scikit_learn():
    for given, keys in also_decimal("svm-kernel"):
        if given.kernel == "rbf":
            (values,) = rbf_kernel([given.query], given.points, float(given.gamma))
        else:
            (values,) = polynomial_kernel(
                [given.query], given.points, given.degree, 1, given.offset
            )
        score = floats(given.alpha) * given.y @ values + float(given.b)
        assert keys["kernel"] == approx(values)
        assert keys["score"] == approx(score)
        assert keys["class"] == ("+1" if score > 0 else "-1")
