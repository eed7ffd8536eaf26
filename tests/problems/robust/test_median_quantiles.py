import numpy as np
import pytest
from pytest import approx

from tests.draws import also_decimal


def summaries(x, p, rule):
    return {
        "the mean": x.mean(),
        "the median": np.median(x),
        "the range": np.ptp(x),
        f"the ${p}$-quantile": np.quantile(x, p, method=rule),
        "the minimum": x.min(),
        "the maximum": x.max(),
    }


@pytest.mark.parametrize("rule", ["linear", "weibull", "inverted_cdf"])
def test_keys_agree_with_numpy(rule):
    for given, keys in also_decimal("median-quantiles", rule=rule):
        x, p = np.array(given.x), float(given.p)
        before, after, cleaned = (
            summaries(values, p, rule)
            for values in (x, np.where(x == given.outlier, given.worse, x), x[x != given.outlier])
        )
        assert [*keys["summary"], keys["quantile"]] == approx(list(before.values())[:4])
        assert keys["cleaned"] == approx(list(cleaned.values())[:3])
        assert keys["changed"] == {name for name in before if before[name] != after[name]}
