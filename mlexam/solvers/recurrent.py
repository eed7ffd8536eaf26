"""A recurrent cell, h ← f(Wh + Ux + b). Row j of each matrix holds the weights into unit j."""

from typing import NamedTuple

from sympy import Matrix

from mlexam.solvers import networks
from mlexam.solvers.exact import Rows, Vec, Vector, matrix, rows, vector


class Step(NamedTuple):
    """The weighted sums, and the state that the activation makes of them."""

    sums: Vec
    state: Vec


def join(W: Rows, U: Rows, *, state_first: bool = True) -> Matrix:
    """The one matrix that gives Wh + Ux from h and x joined end to end.

    >>> join([[1, 2], [3, 4]], [[5], [6]]).tolist()
    [[1, 2, 5], [3, 4, 6]]
    """
    left, right = (W, U) if state_first else (U, W)
    return Matrix([a + b for a, b in zip(rows(left), rows(right), strict=True)])


def split(M: Rows, *, state_first: bool = True) -> tuple[Matrix, Matrix]:
    """W and U from the joined matrix. W is square, which says where to cut.

    >>> split([[1, 2, 3]], state_first=False)
    (Matrix([[3]]), Matrix([[1, 2]]))
    """
    both, (n, width) = rows(M), matrix(M).shape
    if width <= n:
        raise ValueError("the joined matrix must have more columns than rows")
    cut = n if state_first else width - n
    left, right = Matrix([row[:cut] for row in both]), Matrix([row[cut:] for row in both])
    return (left, right) if state_first else (right, left)


def run(
    activation: networks.Activation, W: Rows, U: Rows, b: Vector, start: Vector, inputs: Rows
) -> list[Step]:
    """One step for each input, all with the same weights.

    >>> run("relu", [[2]], [[1]], [-1], start=[1], inputs=[[3], [-9]])
    [Step(sums=[4], state=[4]), Step(sums=[-2], state=[0])]
    """
    M, bias, h, steps = join(W, U), vector(b), vector(start), []
    for x in rows(inputs):
        sums = networks.affine(M, bias, h + x)
        h = networks.activate(activation, sums)
        steps.append(Step(sums, h))
    return steps


def parameters(state: int, inputs: int, outputs: int) -> list[int]:
    """The number of weights and biases in the cell, and in an output layer that reads its state.

    >>> parameters(state=4, inputs=3, outputs=2)
    [32, 10]
    """
    return networks.parameters([state + inputs, state, outputs])
