"""Ridge regression: least squares with a penalty on the squared weights.

The objective is `regression.loss` plus `strength` times the sum of the squared weights. Courses
differ in three ways, and each is a keyword:

- `scaling` multiplies the squared error, as in `regression`;
- `half_penalty` puts a half in front of the penalty;
- `free_intercept` leaves theta[0] out of the penalty, and needs a first column of ones.

scikit-learn's `Ridge(alpha)` is `fit(design(X), y, alpha, free_intercept=True)`.
"""

from sympy import Expr, Matrix

from mlexam.solvers import _linear, linalg, regression
from mlexam.solvers.exact import Rows, Scalar, Vec, Vector, exact
from mlexam.solvers.regression import Scaling


def loss(
    X: Rows,
    y: Vector,
    theta: Vector,
    strength: Scalar,
    *,
    scaling: Scaling = "sum",
    half_penalty: bool = False,
    free_intercept: bool = False,
) -> Expr:
    """The squared error plus the penalty.

    >>> loss(regression.design([1, 2]), [3, 3], [1, 2], 4, half_penalty=True)
    14
    """
    examples = _linear.table(X)
    weights = _linear.weights(examples, theta)
    strengths = _strengths(examples, strength, half_penalty, free_intercept)
    penalty = linalg.dot(strengths, [w**2 for w in weights])
    return regression.loss(examples, y, weights, scaling=scaling) + penalty


def system(
    X: Rows,
    strength: Scalar,
    *,
    scaling: Scaling = "sum",
    half_penalty: bool = False,
    free_intercept: bool = False,
) -> Matrix:
    """The A in A theta = X^T y, where the gradient is zero: X^T X with more on its diagonal.

    >>> system(regression.design([1, 2, 3]), 2, half_penalty=True).tolist()
    [[4, 6], [6, 15]]
    """
    examples = _linear.table(X)
    A, factor = regression.gram(examples).tolist(), _linear.factor(scaling, len(examples))
    for j, each in enumerate(_strengths(examples, strength, half_penalty, free_intercept)):
        A[j][j] += each / factor
    return Matrix(A)


def fit(
    X: Rows,
    y: Vector,
    strength: Scalar,
    *,
    scaling: Scaling = "sum",
    half_penalty: bool = False,
    free_intercept: bool = False,
) -> Vec:
    """The theta with the least `loss`. Undefined if the strength is 0 and X^T X is singular.

    >>> X = regression.design([1, 2, 3])
    >>> fit(X, [1, 2, 2], 2, half_penalty=True), fit(X, [1, 2, 2], 2, free_intercept=True)
    ([3/8, 7/12], [7/6, 1/4])
    """
    examples, targets = _linear.data(X, y)
    A = system(
        examples,
        strength,
        scaling=scaling,
        half_penalty=half_penalty,
        free_intercept=free_intercept,
    )
    return linalg.solve(A, regression.moment(examples, targets))


def _strengths(X: list[Vec], strength: Scalar, half: bool, free_intercept: bool) -> Vec:
    return _linear.strengths(X, exact(strength) / (2 if half else 1), free_intercept)
