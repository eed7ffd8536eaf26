import numpy as np
import pytest
from pytest import approx

from mlexam.solvers import Undefined, linalg
from tests.draws import floats


@pytest.mark.parametrize("seed", range(20))
def test_vector_operations_agree_with_numpy(seed):
    u, v = np.random.default_rng(seed).integers(-99, 100, (2, 4)) / 10
    assert floats(linalg.add(u, v)) == approx(u + v)
    assert floats(linalg.subtract(u, v)) == approx(u - v)
    assert floats(linalg.scale(v[0], u)) == approx(v[0] * u)
    assert floats(linalg.elementwise(u, v)) == approx(u * v)
    assert float(linalg.dot(u, v)) == approx(u @ v)
    assert float(linalg.norm(u)) == approx(np.linalg.norm(u))
    direction = np.sign(u[u != 0][0]) * u / np.linalg.norm(u)
    assert floats(linalg.unit(u)) == approx(direction)
    whole = np.array(linalg.simplest(u), dtype=int)
    assert np.gcd.reduce(whole) == 1
    assert whole / np.linalg.norm(whole) == approx(direction)


@pytest.mark.parametrize("seed", range(20))
def test_matrix_operations_agree_with_numpy(seed):
    rng = np.random.default_rng(seed)
    m, n, p = rng.integers(1, 5, 3)
    A, B, S = (rng.integers(-99, 100, shape) / 10 for shape in [(m, n), (n, p), (n, n)])
    assert floats(linalg.multiply(A, B)) == approx(A @ B)
    assert floats(linalg.multiply(A, linalg.identity(n))) == approx(A)
    assert floats(linalg.apply(A, B[:, 0])) == approx(A @ B[:, 0])
    assert linalg.product_shape(A.shape, S.shape, B.shape) == (A @ S @ B).shape
    assert float(linalg.determinant(S)) == approx(np.linalg.det(S))
    assert floats(linalg.solve(S, B[:, 0])) == approx(np.linalg.solve(S, B[:, 0]))


def test_solve_swaps_rows_past_a_zero_pivot():
    assert linalg.solve([[0, 1], [1, 0]], [2, 3]) == [3, 2]


@pytest.mark.parametrize(
    ("function", "arguments", "error", "cause"),
    [
        (linalg.dot, ([1, 2], [1]), ValueError, "lengths differ: 2 and 1"),
        (linalg.multiply, ([[1, 2], [3]], [[1], [2]]), ValueError, "rows differ"),
        (linalg.multiply, ([[1, 2]], [[1, 2]]), Undefined, "1x2 matrix cannot multiply a 1x2"),
        (linalg.determinant, ([[1, 2]],), ValueError, "not square"),
        (linalg.solve, ([[1, 0], [0, 1]], [1]), ValueError, "b has length 1"),
        (linalg.solve, ([[1, 2], [2, 4]], [1, 2]), Undefined, "singular"),
        (linalg.unit, ([0, 0],), Undefined, "zero"),
    ],
)
def test_refusals_name_their_cause(function, arguments, error, cause):
    with pytest.raises(error, match=cause):
        function(*arguments)
