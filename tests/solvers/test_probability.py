import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sympy import Rational

from mlexam.solvers import Undefined, probability
from tests.draws import floats


def test_flu_and_headaches():
    """bayes-rule-flu: Ihler, UCI CS273A slides, credited there to A. Moore."""
    flu, headache, headache_given_flu = "1/40", "1/10", "1/2"
    assert probability.joint([flu], [headache_given_flu]) == [Rational(1, 80)]
    assert probability.bayes(flu, headache_given_flu, headache) == Rational(1, 8)


@pytest.mark.parametrize("seed", range(20))
def test_tables_and_bayes_rule_agree_with_scipy(seed):
    counts = np.random.default_rng(seed).integers(1, 30, (3, 4))
    p = counts / counts.sum()
    by_row, by_column = stats.contingency.margins(p)
    table = probability.joint_table(counts)
    priors, evidences = probability.marginals(table)
    assert floats(table) == approx(p)
    assert floats(priors) == approx(by_row.ravel())
    assert floats(evidences) == approx(by_column.ravel())
    assert floats(probability.conditionals(table)) == approx(p / by_row)

    likelihoods = [row[0] for row in probability.conditionals(counts).tolist()]
    expected = (p / by_column)[:, 0]
    assert probability.evidence(priors, likelihoods) == evidences[0]
    assert floats(probability.posterior(priors, likelihoods)) == approx(expected)
    assert float(probability.bayes(priors[0], likelihoods[0], evidences[0])) == approx(expected[0])


@pytest.mark.parametrize("seed", range(10))
def test_gaussian_agrees_with_scipy(seed):
    x, mean, variance = np.random.default_rng(seed).integers(1, 50, 3) / 10
    expected = stats.norm(mean, np.sqrt(variance)).pdf(x)
    assert float(probability.gaussian(x, mean, variance)) == approx(expected)


@pytest.mark.parametrize(
    ("function", "arguments", "error", "cause"),
    [
        (probability.posterior, ([0.5, 0.5], [0, 0]), Undefined, "zero"),
        (probability.conditionals, ([[0, 0], [1, 2]],), Undefined, "zero"),
        (probability.joint_table, ([[1, -1]],), ValueError, "negative"),
        (probability.marginals, ([[0.5, 0.25], [0.25]],), ValueError, "rows differ"),
        (probability.bayes, (0.5, 0.5, 0.1), ValueError, "evidence"),
        (probability.gaussian, (0, 0, 0), Undefined, "variance"),
    ],
)
def test_refusals_name_their_cause(function, arguments, error, cause):
    with pytest.raises(error, match=cause):
        function(*arguments)
