"""What linkage and the embeddings share: symmetric tables, with an entry for each pair."""

from collections.abc import Callable

from mlexam.solvers.exact import Rows, Undefined, Vec, Vector, rows, smallest, vector

NOISE = 1e-12  # what floating point cannot tell from zero, relative to the largest value


def symmetric(table: Rows, what: str) -> list[Vec]:
    """The rows of a square, symmetric matrix."""
    M = rows(table)
    if not M or any(len(row) != len(M) for row in M):
        raise ValueError(f"the {what} is not square")
    if any(M[i][j] != M[j][i] for i in range(len(M)) for j in range(i)):
        raise ValueError(f"the {what} is not symmetric")
    return M


def distance_table(table: Rows) -> list[Vec]:
    """The rows of a table of distances, which need not obey the triangle inequality."""
    D = rows(table)
    if any(len(row) != len(D) for row in D):
        raise ValueError("the table of distances is not square; pairwise makes one from points")
    symmetric(D, "table of distances")
    if any(not row[i].is_zero or any(float(d) < 0 for d in row[:i]) for i, row in enumerate(D)):
        raise ValueError("distances must be zero on the diagonal, and nowhere negative")
    return D


def spectrum(table: Rows) -> tuple[list[float], list[list[float]]]:
    """Eigenvalues, largest first, and unit eigenvectors whose first nonzero entry is positive.

    Eigenvalues that differ only by `NOISE`, from zero or from each other, come out equal.
    """
    import numpy as np

    rising, columns = np.linalg.eigh(np.array(symmetric(table, "matrix"), dtype=float))
    noise = NOISE * abs(rising).max()
    values = np.where(abs(rising) > noise, rising, 0)[::-1].tolist()
    for i in range(1, len(values)):
        if values[i - 1] - values[i] <= noise:
            values[i] = values[i - 1]
    vectors = np.where(abs(columns) > NOISE, columns, 0).T[::-1]
    return values, [(v * np.sign(v[v != 0][0]) + 0.0).tolist() for v in vectors]


def others(row: Vec, i: int) -> Vec:
    """Row i of a table, without the point's own entry."""
    return row[:i] + row[i + 1 :]


def with_own_zero(entries: Vec, i: int) -> Vec:
    """The reverse of `others`."""
    return vector([*entries[:i], 0, *entries[i:]])


def nearest(D: list[Vec], i: int, k: int) -> list[int]:
    """The k nearest other points to point i. Undefined if a tie decides them."""
    return [j + (j >= i) for j in smallest(others(D[i], i), k)]


def one_each(values: Vector, n: int, what: str) -> Vec:
    """A value for each of n points."""
    found = vector(values)
    if len(found) != n:
        raise ValueError(f"there are {n} points but {len(found)} {what}")
    return found


def bandwidth_for(target: float, rising: Callable[[float], float], scale: float) -> float:
    """Where a rising function of a bandwidth meets the target, by bisection of its logarithm."""
    low, high = -100.0, 100.0
    if not (scale > 0 and rising(scale * 2**low) < target < rising(scale * 2**high)):
        raise Undefined(f"no single bandwidth gives {target:g}")
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(scale * 2**middle) < target else (low, middle)
    return float(scale * 2**high)
