"""The tables, markers, working and random data that built-in families of several topics share."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

from mlexam.authoring import (
    Rng,
    Terms,
    calc_array,
    exactly,
    grid,
    letters,
    plots,
    sum_of,
    table,
    wide_table,
)
from mlexam.authoring.notation import Value
from mlexam.records.blocks import Table
from mlexam.records.figures import Points
from mlexam.solvers.exact import Scalar, Vec, Vector
from mlexam.solvers.gaussian_mixture import Mixture

Located = Sequence[Sequence[Scalar]]


def point_table(
    points: Located, more: Mapping[str, Iterable[Value]] | None = None, *, wide: bool = False
) -> Table:
    """Lettered points with their coordinates, and any more that is known of each."""
    features = ", ".join(f"x_{j}" for j in range(1, len(points[0]) + 1))
    columns = {"Point": letters(points), f"$({features})$": points, **(more or {})}
    return wide_table(columns) if wide else table(columns)


def distance_grid(D: Located) -> Table:
    names = letters(D)
    return grid(["", *names], dict(zip(names, D, strict=True)))


def mixture_table(model: Mixture) -> Table:
    headings = (r"Weight $\pi_k$", r"Mean $\mu_k$", r"Variance $\sigma_k^2$")
    cells = ([f"${exactly(value)}$" for value in column] for column in model)
    return table({"Component $k$": [1, 2], **dict(zip(headings, cells, strict=True))})


def lettered(points: Located) -> Points:
    return plots.scatter(points, names=letters(points))


def lettered_by_class(points: Located, y: Sequence[int], legends: Sequence[str]) -> list[Points]:
    return plots.by_class(points, y, legends, letters(points))


def rings(points: Located, ringed: Collection[int], legend: str) -> list[Points]:
    """A layer that rings some of the points, or no layer if there are none."""
    chosen = [points[i] for i in sorted(ringed)]
    return [plots.scatter(chosen, "ring", legend=legend)] if chosen else []


def gaussian(x: str = "x", mean: str = r"\mu") -> str:
    """LaTeX for the Gaussian density."""
    return rf"\frac{{1}}{{\sqrt{{2\pi\sigma^2}}}} e^{{-({x} - {mean})^2 / (2\sigma^2)}}"


def mean_of(values: Sequence[Scalar], template: str = "{}") -> Terms:
    """The template for each value, added up and divided by their number."""
    return Terms("{} / {}", sum_of(template, values), len(values))


def descending(name: str, old: Vector, rate: Scalar, gradient: Vector, new: Vec) -> str:
    """The working of one step of gradient descent."""
    steps = [Terms("{} - {} * {}", w, rate, g) for w, g in zip(old, gradient, strict=True)]
    return calc_array(name, new, steps, decimals=True)


def partition(rng: Rng, size: int, parts: int) -> list[int]:
    """Positive whole numbers that add up to `size`."""
    cuts = sorted(rng.sample(range(1, size), parts - 1))
    return [b - a for a, b in pairwise([0, *cuts, size])]
