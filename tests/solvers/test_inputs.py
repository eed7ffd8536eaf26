"""Input to the solvers whose results are tested through their families."""

import numpy as np
import pytest

from mlexam.solvers import hmm, mdp, roc, sets


@pytest.mark.parametrize("observations", [[0], [0, 1]])
def test_observations_can_be_an_array(observations):
    model = [0.5, 0.5], [[0.5, 0.5], [0, 1]], [[1, 0], [0.5, 0.5]]
    assert hmm.forward(*model, np.array(observations)) == hmm.forward(*model, observations)


def test_rewards_can_be_an_array():
    assert mdp.sweep([{"wait": [(1, 0, 0)]}, {}], [4, 0], 0.5, np.array([1, 2])) == [3, 2]


def test_values_other_than_0_and_1_are_refused_and_not_left_uncounted():
    with pytest.raises(ValueError, match="0 or 1"):
        roc.counts_at([-1, -1, 1, 1], [0.1, 0.4, 0.35, 0.8], 0.4)
    with pytest.raises(ValueError, match="0 or 1"):
        sets.agreement([2, 1], [1, 1])
