from itertools import product

import numpy as np
import pytest
from pytest import approx
from sympy import Rational

from mlexam.solvers import Undefined, bayes_classifier
from tests.draws import floats


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_a_search_over_every_rule(seed):
    rng = np.random.default_rng(seed)
    priors, conditionals = rng.dirichlet([1] * 3), rng.dirichlet([1] * 4, 3)
    expected, joint = priors[:, None] * conditionals, bayes_classifier.joint(priors, conditionals)
    errors = {rule: 1 - expected[rule, range(4)].sum() for rule in product(range(3), repeat=4)}
    assert floats(joint) == approx(expected)
    assert tuple(bayes_classifier.best_rule(joint)) == min(errors, key=errors.get)
    assert float(bayes_classifier.bayes_error(joint)) == approx(min(errors.values()))
    assert float(bayes_classifier.error(joint, [0, 2, 1, 0])) == approx(errors[0, 2, 1, 0])


def test_a_tie_leaves_the_rule_undefined_but_not_the_error():
    joint = [[0.2, 0.5], [0.2, 0.1]]
    assert bayes_classifier.bayes_error(joint) == Rational(3, 10)
    with pytest.raises(Undefined):
        bayes_classifier.best_rule(joint)


@pytest.mark.parametrize(
    ("joint", "rule", "cause"),
    [
        ([[0.5], [0.2, 0.3]], [0], "equal length"),
        ([[0.5], [0.5]], [2], "pick a row"),
        ([[2], [1]], [0], "between 0 and 1"),
    ],
)
def test_malformed_input_is_named(joint, rule, cause):
    with pytest.raises(ValueError, match=cause):
        bayes_classifier.error(joint, rule)
