"""Means and variances, plain and weighted, and medians and quantiles."""

from sympy import Expr, ceiling, floor

from mlexam.solvers._quick import squared
from mlexam.solvers.exact import Rows, Scalar, Undefined, Vec, Vector, divide, exact, total, vector
from mlexam.solvers.linalg import columns, dot

# Each rule puts the p-quantile at position p (n + 1 - 2a) + a, for its own a.
_SYMMETRIC_RULES = {
    "hazen": "1/2",
    "weibull": "0",
    "linear": "1",
    "median_unbiased": "1/3",
    "normal_unbiased": "3/8",
}


def mean(xs: Vector) -> Expr:
    """The arithmetic mean.

    >>> mean([1, 2, 4])
    7/3
    """
    values = vector(xs)
    return divide(total(values), len(values))


def centroid(points: Rows) -> Vec:
    """The mean of some points, coordinate by coordinate.

    >>> centroid([(0, 0), (2, 1)])
    [1, 1/2]
    """
    coordinates = columns(points)
    if not coordinates:
        raise Undefined("the mean of no points")
    return [mean(column) for column in coordinates]


def deviations(xs: Vector) -> Vec:
    """Each value less the mean.

    >>> deviations([1, 2, 6])
    [-2, -1, 3]
    """
    values = vector(xs)
    centre = mean(values)
    return [x - centre for x in values]


def variance(xs: Vector, ddof: int = 0) -> Expr:
    """The sum of squared deviations over n - ddof.

    >>> variance([1, 2, 6]), variance([1, 2, 6], ddof=1)
    (14/3, 7)
    """
    spread = deviations(xs)
    return divide(dot(spread, spread), len(spread) - ddof)


def weighted_mean(xs: Vector, weights: Vector) -> Expr:
    """The weighted sum over the sum of the weights.

    >>> weighted_mean([0, 4], [1, 3])
    3
    """
    w = vector(weights)
    return divide(dot(w, xs), total(w))


def weighted_variance(xs: Vector, weights: Vector, about: Scalar) -> Expr:
    """The weighted mean of the squared distances from `about`.

    >>> weighted_variance([0, 4], [1, 3], about=3)
    3
    """
    centre = exact(about)
    return weighted_mean([squared(x - centre) for x in vector(xs)], weights)


def median(xs: Vector) -> Expr:
    """The middle value in sorted order, or the mean of the middle two.

    >>> median([9, 1, 2]), median([9, 1, 2, 5])
    (2, 7/2)
    """
    return quantile(xs, "1/2")


def median_absolute_deviation(xs: Vector) -> Expr:
    """The median distance from the median, with no factor to match a standard deviation.

    >>> median_absolute_deviation([1, 1, 2, 2, 4, 6, 9])
    1
    """
    values = vector(xs)
    centre = median(values)
    return median(abs(x - centre) for x in values)


def quantile_position(n: int, p: Scalar, rule: str = "linear") -> Expr:
    """Where the p-quantile of n sorted values lies, counting from 1 and kept between 1 and n.

    The rules are Hyndman and Fan's nine, in order, under NumPy's names:

    inverted_cdf               np rounded up, which is also called the nearest rank
    averaged_inverted_cdf      the same, but np + 1/2 where np is whole
    closest_observation        np rounded, with a half going to the even position
    interpolated_inverted_cdf  np
    hazen                      np + 1/2
    weibull                    (n + 1) p
    linear                     (n - 1) p + 1, the default of NumPy and R
    median_unbiased            (n + 1/3) p + 1/3
    normal_unbiased            (n + 1/4) p + 3/8

    >>> quantile_position(11, 0.25), quantile_position(11, 0.25, "weibull")
    (7/2, 3)
    """
    share, half = exact(p), exact("1/2")
    if not 0 <= share <= 1:
        raise ValueError(f"p must be between 0 and 1, not {p}")
    if n < 1:
        raise Undefined("a quantile of no values")
    rank = n * share
    if rule in _SYMMETRIC_RULES:
        a = exact(_SYMMETRIC_RULES[rule])
        position = share * (n + 1 - 2 * a) + a
    elif rule == "inverted_cdf":
        position = ceiling(rank)
    elif rule == "averaged_inverted_cdf":
        position = rank + half if rank.is_Integer else ceiling(rank)
    elif rule == "closest_observation":
        position = 2 * floor(rank / 2 + half) if (rank + half).is_Integer else floor(rank + half)
    elif rule == "interpolated_inverted_cdf":
        position = rank
    else:
        raise ValueError(f"{rule!r} is not a quantile rule; see help(quantile_position)")
    return min(max(position, exact(1)), exact(n))


def quantile(xs: Vector, p: Scalar, rule: str = "linear") -> Expr:
    """The value at `quantile_position`, interpolated linearly between its neighbours.

    >>> quantile([10, 40, 20, 30], 0.25), quantile([10, 40, 20, 30], 0.25, "inverted_cdf")
    (35/2, 10)
    """
    values = sorted(vector(xs))
    position = quantile_position(len(values), p, rule)
    below, above = values[int(position) - 1], values[int(ceiling(position)) - 1]
    return below + (position - int(position)) * (above - below)


def quartiles(xs: Vector, rule: str = "linear") -> Vec:
    """The three quartiles, by a rule of `quantile_position` or as medians of the two halves.

    When n is odd, "tukey" puts the median in both halves and "moore_mccabe" in neither.

    >>> quartiles([1, 2, 4, 8, 16], "tukey"), quartiles([1, 2, 4, 8, 16], "moore_mccabe")
    ([2, 4, 8], [3/2, 4, 12])
    """
    values = sorted(vector(xs))
    if rule not in ("tukey", "moore_mccabe"):
        return [quantile(values, p, rule) for p in ("1/4", "1/2", "3/4")]
    half = (len(values) + (rule == "tukey")) // 2
    return [median(values[:half]), median(values), median(values[-half:])]


def covariance(xs: Vector, ys: Vector, ddof: int = 0) -> Expr:
    """The sum of the products of deviations, over n - ddof.

    >>> covariance([1, 2, 3], [2, 2, 5], ddof=1)
    3/2
    """
    products = [a * b for a, b in zip(deviations(xs), deviations(ys), strict=True)]
    return divide(total(products), len(products) - ddof)
