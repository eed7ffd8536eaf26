"""Cross-validation of any learner. A fold is a list of the indices that are held out together."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

from sympy import Expr

from mlexam.solvers.exact import Scalar, Vec, vector
from mlexam.solvers.metrics import mse
from mlexam.solvers.statistics import mean

Input = TypeVar("Input")
Target = TypeVar("Target")
Prediction = TypeVar("Prediction")


def k_fold(n: int, k: int) -> list[list[int]]:
    """k consecutive folds of n samples, larger ones first. With k = n it is leave-one-out.

    >>> k_fold(5, 3)
    [[0, 1], [2, 3], [4]]
    """
    if not 2 <= k <= n:
        raise ValueError(f"the number of folds must be from 2 to n = {n}, not {k}")
    ends = accumulate((n // k + (i < n % k) for i in range(k)), initial=0)
    return [list(range(start, end)) for start, end in pairwise(ends)]


def held_out_predictions(
    learner: Callable[[list[Input], list[Target], Input], Prediction],
    X: Iterable[Input],
    y: Iterable[Target],
    folds: Sequence[Sequence[int]],
) -> list[Prediction]:
    """A prediction for each sample, in order, by a learner trained on the other folds.

    `learner(X, y, query)` trains on X and y, and predicts for the query.

    >>> held_out_predictions(lambda X, y, query: mean(y), "abcd", [1, 3, 4, 8], k_fold(4, 2))
    [6, 6, 2, 2]
    """
    inputs, targets = list(X), list(y)
    _check(folds, len(inputs), len(targets))
    predictions = {}
    for fold in folds:
        rest = [i for i in range(len(inputs)) if i not in fold]
        for held in fold:
            training = [inputs[i] for i in rest], [targets[i] for i in rest]
            predictions[held] = learner(*training, inputs[held])
    return [predictions[i] for i in range(len(inputs))]


def fold_errors(
    y_true: Iterable[Target],
    y_pred: Iterable[Prediction],
    folds: Sequence[Sequence[int]],
    error: Callable[..., Scalar] = mse,
) -> Vec:
    """`error(true values, predictions)` on each fold. By default it is the mean squared error.

    >>> fold_errors([1, 3, 4, 8], [6, 6, 2, 2], k_fold(4, 2))
    [17, 20]
    """
    true, predicted = list(y_true), list(y_pred)
    _check(folds, len(true), len(predicted))
    return vector(error([true[i] for i in fold], [predicted[i] for i in fold]) for fold in folds)


def cross_validation_error(
    learner: Callable[[list[Input], list[Target], Input], Prediction],
    X: Iterable[Input],
    y: Iterable[Target],
    folds: Sequence[Sequence[int]],
    error: Callable[..., Scalar] = mse,
) -> Expr:
    """The mean of the fold errors. Each fold counts the same, whatever its size.

    >>> cross_validation_error(lambda X, y, query: mean(y), "abcd", [1, 3, 4, 8], k_fold(4, 2))
    37/2
    """
    targets = list(y)
    predictions = held_out_predictions(learner, X, targets, folds)
    return mean(fold_errors(targets, predictions, folds, error))


def _check(folds: Sequence[Sequence[int]], n: int, other: int) -> None:
    if n != other:
        raise ValueError(f"the lengths differ: {n} and {other}")
    if len(folds) < 2 or not all(map(len, folds)):
        raise ValueError("there must be two or more folds, and none may be empty")
    if sorted(i for fold in folds for i in fold) != list(range(n)):
        raise ValueError(f"each index from 0 to {n - 1} must be in exactly one fold")
