import numpy as np
import pytest
from pytest import approx

from mlexam.families import pinning, registry
from mlexam.families.givens_toml import IllPosed
from tests.draws import also_decimal
from tests.problems.persisting import assert_costs_once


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


def test_never_sorting_costs_once():
    def script(given):
        def at(x, p):
            return np.interp(float(p) * (len(x) - 1), range(len(x)), x)

        x, clean = given.x, [v for v in given.x if v != given.outlier]
        summary, cleaned = ([np.mean(v), at(v, 0.5), np.ptp(v)] for v in (x, clean))
        answers = {"summary": summary, "quantile": at(x, given.p), "cleaned": cleaned}
        return answers if cleaned[1] != np.median(clean) else None

    assert_costs_once("median-quantiles", "unsorted", script, rule="linear")


@pytest.mark.parametrize("p", [0.1, 0.9])
def test_a_pinned_position_beyond_the_list_is_refused(p):
    given = {"story": "Times", "x": [4, 1, 2, 50], "outlier": 50, "worse": 90, "rule": "weibull"}
    with pytest.raises(IllPosed, match="p gives a position within x"):
        pinning.pin(registry.load("median-quantiles"), given | {"p": p})
