"""What the EM solvers share: the loop, in floating point, and checks of their input."""

from collections.abc import Callable, Iterable
from typing import Any

from sympy import Float

from mlexam.solvers._examples import probabilities
from mlexam.solvers.exact import Undefined, Vec, Vector, total

Arrays = tuple[Any, ...]  # NumPy is imported only when a model is fitted, as it is slow to load


def iterate(
    step: Callable[..., Arrays],
    start: Iterable[Any],
    steps: int | None,
    tolerance: float,
    max_steps: int,
) -> Arrays:
    """Apply `step` to the parameters `steps` times, or else until none moves over `tolerance`."""
    import numpy as np

    if steps is not None and steps < 0:
        raise ValueError("the number of steps is negative")
    old = tuple(np.array(group, dtype=float) for group in start)
    for _ in range(max_steps if steps is None else steps):
        with np.errstate(all="ignore"):
            new = step(*old)
        if not all(np.isfinite(group).all() for group in new):
            raise Undefined("a component has no share of the data, or the data are impossible")
        moved = max(np.abs(a - b).max() for a, b in zip(new, old, strict=True))
        if steps is None and moved <= tolerance:
            return new
        old = new
    if steps is None:
        raise Undefined(f"EM has not converged after {max_steps} steps")
    return old


def posteriors(log_joint: Any) -> Any:
    """Each row's shares, from logarithms so that small likelihoods do not underflow."""
    import numpy as np

    scores = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
    return scores / scores.sum(axis=1, keepdims=True)


def decimals(values: Iterable[float]) -> Vec:
    return [Float(float(x)) for x in values]


def distribution(values: Vector, what: str) -> Vec:
    """Probabilities that add up to 1, give or take the 0.02 that printed rounding can lose."""
    found = probabilities(values, what)
    if abs(float(total(found) - 1)) > 0.02:
        raise ValueError(f"{what} must add up to 1")
    return found
