import numpy as np
import pytest
from pytest import approx

from mlexam.solvers import Undefined, lsh


def test_the_banding_table_of_stanford_cs246():
    """lsh-banding: Leskovec's CS246 slides, with 20 bands of 5 rows."""
    similarities = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
    ours = [float(lsh.collision_probability(s, bits=5, tables=20)) for s in similarities]
    assert ours == approx([0.006, 0.047, 0.186, 0.47, 0.802, 0.975, 0.9996], abs=0.0006)


def test_the_collision_probability_agrees_with_random_hyperplanes():
    normals = np.random.default_rng(0).normal(size=(20_000, 4, 3, 2))
    agree = (normals @ [1, 0] > 0) == (normals @ [1, 3**0.5] > 0)
    p = lsh.bit_agreement(60)
    assert float(p) == approx(agree.mean(), abs=0.01)
    share = agree.all(axis=2).any(axis=1).mean()
    assert float(lsh.collision_probability(p, bits=3, tables=4)) == approx(share, abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_a_search_agrees_with_numpy(seed):
    rng = np.random.default_rng(seed)
    W, X, query = (rng.integers(-999, 1000, shape) for shape in ((3, 2, 4), (15, 4), 4))
    same = (np.einsum("tbf,pf->ptb", W, X) > 0) == (W @ query > 0)
    found = np.flatnonzero(same.all(axis=2).any(axis=1))
    assert lsh.candidates(W, X, query) == list(found)
    assert lsh.search(W, X, query) == found[np.linalg.norm(X[found] - query, axis=1).argmin()]


def test_a_point_on_a_hyperplane_and_an_empty_bucket_are_undefined():
    with pytest.raises(Undefined, match="on a hyperplane"):
        lsh.hash_code([[1, -1]], [2, 2])
    with pytest.raises(Undefined, match="no point shares"):
        lsh.search([[[1, 0]]], [[-1, 1]], [1, 1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lsh.hash_code([[1, 2, 3]], [1, 2]), "2 entries"),
        (lambda: lsh.collisions(["10", "01"], "11"), "list of codes"),
        (lambda: lsh.bit_agreement(200), "0 to 180"),
        (lambda: lsh.collision_probability(1.5, 2), "0 to 1"),
        (lambda: lsh.collision_probability(0.5, 2, tables=0), "at least 1"),
    ],
)
def test_malformed_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
