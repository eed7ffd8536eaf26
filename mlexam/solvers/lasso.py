"""The lasso: least squares with a penalty on the sizes of the weights, solved exactly.

The objective is `regression.loss` plus `strength` times the sum of the absolute weights. `scaling`
multiplies the squared error, as in `regression`. `free_intercept` leaves theta[0] out of the
penalty, and needs a first column of ones.

scikit-learn's `Lasso(alpha)` is
`fit(design(X), y, alpha, scaling="half-mean", free_intercept=True)`.
"""

from sympy import Expr

from mlexam.solvers import _linear, linalg, regression
from mlexam.solvers.exact import Rows, Scalar, Undefined, Vec, Vector, exact, total
from mlexam.solvers.regression import Scaling

_Signed = tuple[int, int]  # a column of X, and the sign of its weight


def soft_threshold(value: Scalar, threshold: Scalar) -> Expr:
    """The value moved towards zero by the threshold, stopping at zero.

    >>> soft_threshold(5, 2), soft_threshold(-5, 2), soft_threshold(1, 2)
    (3, -3, 0)
    """
    x, t = exact(value), exact(threshold)
    if t < 0:
        raise ValueError("the threshold cannot be negative")
    return x - max(-t, min(x, t))


def loss(
    X: Rows,
    y: Vector,
    theta: Vector,
    strength: Scalar,
    *,
    scaling: Scaling = "sum",
    free_intercept: bool = False,
) -> Expr:
    """The squared error plus the penalty.

    >>> loss(regression.design([1, 2]), [3, 3], [5, -2], 3, free_intercept=True)
    10
    """
    examples = _linear.table(X)
    weights = _linear.weights(examples, theta)
    penalty = linalg.dot(_linear.strengths(examples, strength, free_intercept), map(abs, weights))
    return regression.loss(examples, y, weights, scaling=scaling) + penalty


def fit(
    X: Rows,
    y: Vector,
    strength: Scalar,
    *,
    scaling: Scaling = "sum",
    free_intercept: bool = False,
    any_minimiser: bool = False,
) -> Vec:
    """The theta with the least `loss`.

    Dependent columns can leave many that are equally good. That is Undefined unless
    `any_minimiser` asks for one of them. They all fit the examples with the same values.

    >>> fit(regression.design([1, 2, 3]), [1, 2, 2], 1, free_intercept=True)
    [7/6, 1/4]
    >>> twins = regression.design([(0, 0), (1, 1), (2, 2)])
    >>> fit(twins, [0, 1, 2], 0.1, scaling="half-mean", free_intercept=True, any_minimiser=True)
    [3/20, 17/20, 0]
    """
    examples, targets = _linear.data(X, y)
    gram, moment = regression.gram(examples).tolist(), regression.moment(examples, targets)
    thresholds = linalg.scale(
        1 / (2 * _linear.factor(scaling, len(examples))),
        _linear.strengths(examples, strength, free_intercept),
    )
    # With each weight split into a positive and a negative part, the penalty is linear.
    gains = {(j, s): s * m - thresholds[j] for j, m in enumerate(moment) for s in (1, -1)}
    theta = [exact(0)] * len(moment)
    for (j, sign), size in _minimise(gram, gains).items():
        theta[j] += sign * size
    if not (any_minimiser or _is_unique(gram, moment, thresholds, theta)):
        raise Undefined("many weights are equally good: pass any_minimiser=True for one of them")
    return theta


def _minimise(gram: list[Vec], gains: dict[_Signed, Expr]) -> dict[_Signed, Expr]:
    """The positive entries of a z >= 0 with the least z.Hz/2 - gains.z, H being the signed `gram`.

    An active-set method. Every move lowers the objective, so no set recurs and it ends. Undefined
    if there is no lower bound.
    """

    def H(a: _Signed, b: _Signed) -> Expr:
        return a[1] * b[1] * gram[a[0]][b[0]]

    def pull(a: _Signed) -> Expr:
        return gains[a] - total(H(a, b) * size for b, size in z.items())

    z: dict[_Signed, Expr] = {}
    while pull(new := max(gains, key=pull)) > 0:
        while pull(new) > 0:
            # Raise the new entry, and move the others so that each stays at its own best value.
            others = [a for a in z if a != new]
            block, coupling = (
                [[H(a, b) for b in others] for a in others],
                [H(a, new) for a in others],
            )
            falls = linalg.solve(block, coupling) if others else []
            curvature = H(new, new) - total(c * f for c, f in zip(coupling, falls, strict=True))
            limits = [z[a] / fall for a, fall in zip(others, falls, strict=True) if fall > 0]
            if curvature > 0:
                limits.append(pull(new) / curvature)
            if not limits:
                raise Undefined("the objective has no lower bound")
            rise = min(limits)
            moved = {a: z[a] - rise * fall for a, fall in zip(others, falls, strict=True)}
            z = {a: size for a, size in moved.items() if size > 0} | {new: z.get(new, 0) + rise}
    return z


def _is_unique(gram: list[Vec], moment: Vec, thresholds: Vec, theta: Vec) -> bool:
    """Whether no move from theta keeps both the fitted values and the penalty as they are."""
    loose = [j for j, weight in enumerate(theta) if weight != 0 or thresholds[j] == 0]
    if loose and regression.rank([gram[j] for j in loose]) < len(loose):
        return False
    # A zero weight that is pulled exactly to its threshold may leave zero, on that side only.
    # Reward it for leaving: the reward has no bound just when the others can make up for it.
    gains = {(j, s): exact(0) for j in loose for s in (1, -1)}
    for j, pull in enumerate(linalg.subtract(moment, linalg.apply(gram, theta))):
        if j not in loose and abs(pull) == thresholds[j]:
            gains[j, 1 if pull > 0 else -1] = exact(1)
    try:
        if gains:
            _minimise(gram, gains)
    except Undefined:
        return False
    return True
