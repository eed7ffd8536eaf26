"""Density estimates on a line: histograms, kernel estimates and the exponential model."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

from sympy import Expr, exp

from mlexam.solvers import linalg, probability
from mlexam.solvers._quick import comparable
from mlexam.solvers.exact import Scalar, Undefined, Vec, Vector, divide, exact, precise, vector
from mlexam.solvers.statistics import mean

_KERNELS: dict[str, Callable[[Expr], Scalar]] = {
    "box": lambda u: "1/2" if abs(u) <= 1 else 0,
    "parzen": lambda u: 1 if 2 * abs(u) <= 1 else 0,
    "triangle": lambda u: 1 - abs(u) if abs(u) <= 1 else 0,
    "epanechnikov": lambda u: 3 * (1 - u**2) / 4 if abs(u) <= 1 else 0,
    "gaussian": lambda u: precise(probability.gaussian(u, 0, 1)),
}


def bin_of(x: Scalar, edges: Vector) -> int:
    """The index of the bin that holds x. Undefined if none does.

    A bin has its left edge and not its right, except that the last has both, as in NumPy.

    >>> [bin_of(x, [0, 2, 4]) for x in (0, 2, 4)]
    [0, 1, 1]
    """
    return _bin_of(exact(x), _edges(edges))


def histogram(xs: Vector, edges: Vector) -> list[int]:
    """The count in each bin, by the rule of `bin_of`. Undefined if a value is in no bin.

    >>> histogram([0, 1, 2, 5, 6], [0, 2, 6])
    [2, 3]
    """
    cuts = _edges(edges)
    bins = [_bin_of(x, cuts) for x in vector(xs)]
    return [bins.count(i) for i in range(len(cuts) - 1)]


def histogram_density(counts: Vector, edges: Vector) -> Vec:
    """The height of each bar, count / (n * width), so that their total area is 1.

    >>> histogram_density([2, 3], [0, 2, 6])
    [1/5, 3/20]
    """
    sizes, widths = vector(counts), [b - a for a, b in pairwise(_edges(edges))]
    if len(sizes) != len(widths):
        raise ValueError(f"there are {len(sizes)} counts for {len(widths)} bins")
    if any(size < 0 for size in sizes):
        raise ValueError("a count is negative")
    return [share / w for share, w in zip(probability.normalise(sizes), widths, strict=True)]


def histogram_probability(counts: Vector, edges: Vector, low: Scalar, high: Scalar) -> Expr:
    """The area under `histogram_density` from `low` to `high`.

    >>> histogram_probability([2, 3], [0, 2, 6], 1, 4)
    1/2
    """
    cuts, start, end = _edges(edges), exact(low), exact(high)
    if start > end:
        raise ValueError(f"the interval from {low} to {high} runs backwards")
    overlaps = [max(min(b, end) - max(a, start), exact(0)) for a, b in pairwise(cuts)]
    return linalg.dot(histogram_density(counts, cuts), overlaps)


def kernel(u: Scalar, name: str = "gaussian") -> Expr:
    """K(u), which has area 1. The Gaussian's value is good to 50 digits.

    box           1/2 for |u| <= 1
    parzen        1 for |u| <= 1/2, the box whose full width is the bandwidth
    triangle      1 - |u| for |u| <= 1
    epanechnikov  3 (1 - u^2) / 4 for |u| <= 1
    gaussian      the standard normal density, so the bandwidth is a standard deviation

    >>> kernel(0.75, "box"), kernel(0.75, "parzen"), kernel(0.75, "triangle")
    (1/2, 0, 1/4)
    """
    if name not in _KERNELS:
        raise ValueError(f"{name!r} is not a kernel; choose from {', '.join(_KERNELS)}")
    return exact(_KERNELS[name](exact(u)))


def kernel_values(xs: Vector, at: Scalar, h: Scalar, name: str = "gaussian") -> Vec:
    """K((at - x) / h) for each value x.

    >>> kernel_values([1, 2, 6], at=2, h=2, name="triangle")
    [1/2, 1, 0]
    """
    if exact(h) <= 0:
        raise ValueError(f"the bandwidth must be positive, not {h}")
    return [kernel((exact(at) - x) / exact(h), name) for x in vector(xs)]


def kde(xs: Vector, at: Scalar, h: Scalar, name: str = "gaussian") -> Expr:
    """The kernel density estimate: the sum of `kernel_values` over nh.

    The bandwidth is in the data's units, and not a multiple of their spread as in SciPy.

    >>> kde([1, 2, 6], at=2, h=2, name="triangle")
    1/4
    """
    return mean(kernel_values(xs, at, h, name)) / exact(h)


def exponential(x: Scalar, rate: Scalar) -> Expr:
    """The exponential density, which is 0 below x = 0. Its parameter is the rate, not the mean.

    >>> exponential(4, rate="1/2")
    exp(-2)/2
    """
    tail = exponential_tail(x, rate)
    return exact(rate) * tail if exact(x) >= 0 else exact(0)


def exponential_tail(x: Scalar, rate: Scalar) -> Expr:
    """The probability that an exponential variable exceeds x.

    >>> exponential_tail(4, rate="1/2")
    exp(-2)
    """
    if exact(rate) <= 0:
        raise Undefined("a rate that is not positive")
    return exp(-exact(rate) * max(exact(x), exact(0)))


def exponential_rate(xs: Vector) -> Expr:
    """The maximum-likelihood rate: one over the mean.

    >>> exponential_rate([1, 2, 6])
    1/3
    """
    values = vector(xs)
    if any(x < 0 for x in values):
        raise ValueError("an exponential variable is never negative")
    return divide(1, mean(values))


def _edges(edges: Vector) -> Vec:
    cuts = vector(edges)
    if len(cuts) < 2 or any(a >= b for a, b in pairwise(cuts)):
        raise ValueError("a histogram needs two or more edges, in increasing order")
    return cuts


def _bin_of(x: Expr, cuts: Vec) -> int:
    place, *edges = comparable([x, *cuts])
    if not edges[0] <= place <= edges[-1]:
        raise Undefined(f"{x} is outside the bins, which run from {cuts[0]} to {cuts[-1]}")
    return min(bisect_right(edges, place), len(cuts) - 1) - 1
