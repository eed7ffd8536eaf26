"""The keys on global pooling and recurrent cells, against NumPy and numerical gradients."""

from itertools import product

import numpy as np
import pytest

from mlexam.families.givens_toml import IllPosed
from tests.draws import also_decimal, floats
from tests.problems.networks.test_dense_networks import close, pin, slope

POOLS = {"max": np.max, "min": np.min, "mean": np.mean}
FILTER = {"story": "A signal.", "x": [1, 0, 2, 3], "w": [2], "bias": 0, "target": 1, "rate": 0.5}


def test_global_pooling():
    for given, keys in also_decimal("global-pooling"):
        x, w, pool = floats(given.x), floats(given.w), POOLS[given.pooling]
        b, y = float(given.bias), float(given.target)
        z = np.correlate(x, w) + b
        close(keys["responses"], z)
        close(keys["pooled"], pool(z))

        def loss(u, x=x, b=b, y=y, pool=pool):
            # `correlate` would conjugate the complex step that `slope` takes.
            return (pool(np.convolve(x, u[::-1], "valid") + b) - y) ** 2 / 2

        close(keys["gradient"], slope(loss, w))
        close(keys["step"], w - float(given.rate) * slope(loss, w))

        n, k = given.detector.windows, given.detector.matches
        # Every number of matches, at the start and at the end.
        lists = np.array([(np.arange(n) < m)[::way] for m, way in product(range(n + 1), (1, -1))])
        counts = lists.sum(axis=1)
        holds = {
            "No window matches.": counts == 0,
            "At least one window matches.": counts > 0,
            "At least one window does not match.": counts < n,
            "Every window matches.": counts == n,
            f"Exactly {k} windows match.": counts == k,
        }
        values = given.detector.maximum, given.detector.minimum, k / n
        for text, reduce, value in zip(keys["meaning"], POOLS.values(), values, strict=True):
            assert list(holds[text]) == list(reduce(lists, axis=1) == value)


@pytest.mark.parametrize("matches", [0, 5, 6])
def test_a_pinned_mean_that_two_statements_or_none_would_fit_is_refused(matches):
    detector = {"windows": 5, "maximum": 1, "minimum": 0, "matches": matches, "order": [*range(6)]}
    with pytest.raises(IllPosed, match="matches is 2 or more"):
        pin("global-pooling", FILTER | {"pooling": "max", "detector": detector})


def test_a_pinned_tie_is_refused_only_where_it_decides_the_gradient():
    tied = FILTER | {"x": [3, 1, 2, 3]}
    with pytest.raises(IllPosed, match="no tie for the maximum"):
        pin("global-pooling", tied | {"pooling": "max"})
    keys = pin("global-pooling", tied | {"pooling": "min"})
    assert (keys["pooled"], keys["gradient"], keys["step"]) == (2, 1, 1.5)


def test_recurrent_step():
    for given, keys in also_decimal("recurrent-step"):
        W, U, b, h = map(floats, (given.W, given.U, given.b, given.start))
        order = 1 if given.state_first else -1
        if given.form == "split":
            close(keys["state-weights"], W)
            close(keys["input-weights"], U)
        else:
            # Column i is what the two matrices make of the i-th joined unit vector.
            cut = len(W) if given.state_first else U.shape[1]
            pairs = [np.split(e, [cut])[::order] for e in np.eye(sum(U.shape))]
            close(keys["joined"], np.transpose([W @ state + U @ x for state, x in pairs]))
        states = []
        for x in floats(given.inputs):
            h = (W @ h + U @ x + b).clip(0 if given.activation == "relu" else -np.inf)
            states.append(h)
        close(keys["first"], states[0])
        close(keys["last"], h)
        close(keys["output"], floats(given.V) @ h + floats(given.c))
        n, d, k, _ = given.larger
        assert keys["parameters"] == sum(np.zeros(s).size for s in [(n, n), (n, d), n, (k, n), k])


@pytest.mark.parametrize("form", ["join", "split"])
def test_a_pinned_cell_of_one_unit_keeps_a_running_total(form):
    table = {"story": "A total.", "W": [[1]], "U": [[1]], "b": [0], "start": [0], "form": form}
    table |= {"V": [[1], [-2]], "c": [0, 1], "inputs": [[3], [-1], [0.5], [4]]}
    table |= {"activation": "linear", "state_first": True, "larger": [1, 1, 2, 4]}
    keys = pin("recurrent-step", table)
    assert (keys["first"], keys["last"], keys["parameters"]) == (3, 6.5, 7)
    close(keys["output"], [6.5, -12])
