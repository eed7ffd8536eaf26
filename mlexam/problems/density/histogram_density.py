"""Turn a dot plot into a histogram density, and see why that fails in many dimensions."""

from itertools import accumulate, pairwise
from typing import Literal

from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    listed,
    nonnegative,
    plots,
    require,
    sum_of,
    table,
    vector,
)
from mlexam.problems import needs
from mlexam.records.figures import Figure
from mlexam.solvers import density
from mlexam.solvers.exact import Vector, total

RIGHT_EDGE = Slip("right-edge", "A value on an edge belongs to the bin that starts there.")
NO_WIDTH = Slip("no-width", "That is the bin's share of the data. Divide it by the bin's width.")
NO_N = Slip("no-n", "Divide by the number of values too, so that the total area is 1.")
WHOLE_BINS = Slip("whole-bins", "Count only the part of each bar that lies inside the interval.")
HEIGHTS = Slip("heights-added", "A probability is an area. Multiply each height by a length.")
DOTS = Slip("dots-counted", "That is the share of the dots. Use the area under the histogram.")
MULTIPLIED = Slip("bins-times-d", "Each new feature multiplies the number of cells: use a power.")
SWAPPED = Slip("power-swapped", "The number of features is the exponent, not the base.")

STORIES = (
    "how long each of {} callers waited, in minutes",
    "the height of each of {} seedlings, in centimetres",
    "how far each of {} people travels to work, in kilometres",
    "the mass of each of {} parcels, in kilograms",
)
WIDTHS = {
    "equal": ([2] * 4, [2] * 5, [3] * 4, [4] * 4, [5] * 3, [4] * 3),
    "unequal": ([2, 2, 4, 5], [2, 4, 4, 5], [2, 3, 5], [2, 4, 5], [2, 2, 3, 4]),
}


class Given(Givens, frozen=True):
    story: str
    x: list[needs.ReadOff]
    edges: list[needs.ReadOff]
    query: Rational
    interval: tuple[needs.ReadOff, needs.ReadOff]
    bins: int
    features: int

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x", 1, 30)
        need.length("edges", 3, 9)
        need.within("edges", 0, 40)
        need.increasing("edges")
        need.within("x", self.edges[0], self.edges[-1] - 1)
        need(max(map(self.x.count, self.x)) <= 4, "x has no value more than four times")
        need(self.edges[0] <= self.query < self.edges[-1], "query lies in a bin")
        low, high = self.interval
        threes = zip(self.edges, self.edges[1:], self.edges[2:], strict=False)
        need(
            any(a <= low < b < high <= c for a, b, c in threes), "interval spans two adjacent bins"
        )
        need.within("bins features", 2, 10)


def draw(rng: Rng, widths: Literal["equal", "unequal"]) -> Given:
    edges = [0, *accumulate(rng.shuffled(rng.choice(WIDTHS[widths])))]
    n, last = rng.choice([10, 16, 20]), edges[-1] - 1
    x = [rng.integer(max(a, 1), b - 1) for a, b in pairwise(edges)]  # no bin is empty
    x = sorted([*x, rng.choice(edges[1:-1]), *rng.integers(n - len(x) - 1, 1, last)])
    require(max(map(x.count, x)) <= 4, "stacks that are easy to count")
    i = rng.integer(1, len(edges) - 2)
    interval = rng.integer(edges[i - 1], edges[i] - 1), rng.integer(edges[i] + 1, edges[i + 1] - 1)
    bins, features = rng.choice([(3, 4), (3, 5), (4, 3), (4, 5), (5, 3), (5, 4), (10, 4), (10, 6)])
    query = Rational(2 * rng.integer(0, last) + 1, 2)
    return Given(rng.choice(STORIES).format(n), x, edges, query, interval, bins, features)


def pose(q: Question, given: Given) -> None:
    x, edges, n, (low, high) = given.x, given.edges, len(given.x), given.interval
    names = [f"$[{a}, {b})$" for a, b in pairwise(edges)]
    q.show(
        f"The plot shows {given.story}, with one dot for each value. Estimate the probability "
        f"density $p(x)$ by a histogram with the bins {listed(names)}. A bin includes its left "
        "edge but not its right.",
        dots(given),
    )

    counts = q.ask(
        "counts",
        "How many values fall in each bin?",
        density.histogram(x, edges),
        kind=vector(names),
        hint="Count the dots from a bin's left edge up to, but not including, its right edge.",
        slips={RIGHT_EDGE: density.histogram([-v for v in x], [-e for e in edges[::-1]])[::-1]},
        possible=lambda found: nonnegative(found) and abs(total(found) - n) <= 2,
        work=lambda key: [
            "A value on an edge goes in the bin to its right.",
            table(
                {
                    "Bin": names,
                    "Values": [
                        ", ".join(str(v) for v in x if a <= v < b) for a, b in pairwise(edges)
                    ],
                    "Count": key,
                }
            ),
        ],
    )

    # After a miscount, dividing by the stated n is as fair as dividing by one's own total.
    miscount = total(counts) / n
    heights, i = density.histogram_density(counts, edges), density.bin_of(given.query, edges)
    width, at = edges[i + 1] - edges[i], f"p({float(given.query)})"
    q.ask(
        "density",
        f"Find the estimated density ${at}$.",
        heights[i],
        hint="The area of a bar, not its height, is the bin's share of the data.",
        slips={NO_WIDTH: heights[i] * width, NO_N: heights[i] * n},
        also=[heights[i] * miscount],
        work=lambda key: [
            "A bar's area is its bin's share of the data, so its height is that share over the "
            f"bin's width. This point is in {names[i]}.",
            calc(
                rf"{at} = \frac{{\text{{count}}}}{{n \cdot \text{{width}}}}",
                key,
                "{} / ({} * {})",
                counts[i],
                n,
                width,
            ),
        ],
        standalone=True,
    )

    j, mass = density.bin_of(low, edges), density.histogram_probability(counts, edges, low, high)
    q.ask(
        "probability",
        f"What probability does the estimated density give to ${low} < x < {high}$?",
        mass,
        points=2,
        hint="Find the area under the histogram between these two values.",
        slips={
            WHOLE_BINS: total(counts[j : j + 2]) / n,
            HEIGHTS: total(heights[j : j + 2]),
            DOTS: Rational(sum(low < v < high for v in x), n),
        },
        also=[mass * miscount],
        work=lambda key: area(given, counts, key),
        standalone=True,
    )

    m, d = given.bins, given.features
    q.ask(
        "cells",
        f"Another data set has {d} features, and the range of each is cut into {m} bins. "
        "How many cells does a histogram of their joint density have?",
        m**d,
        hint="A cell is one choice of bin for every feature.",
        slips={MULTIPLIED: m * d, SWAPPED: d**m},
        work=lambda key: [
            f"A cell takes one of {m} bins for each of {d} features, so there are "
            f"{arithmetic(key, '{}^{}', m, d)}. The data needed to fill them grow as fast, which "
            "is why histograms fail in high dimensions."
        ],
    )


def dots(given: Given) -> Figure:
    x = given.x
    stacked = [(value, x[: i + 1].count(value)) for i, value in enumerate(x)]
    return plots.figure(
        f"A dot plot of the values {listed([str(value) for value in x])}.",
        plots.axes(
            plots.axis(0, given.edges[-1], "x", 1),
            plots.axis(0, 5, "number of values", 1),
            plots.scatter(stacked),
        ),
    )


def area(given: Given, counts: list[int], key: Expr) -> Work:
    edges, (low, high) = given.edges, given.interval
    heights, j = density.histogram_density(counts, edges), density.bin_of(low, edges)
    cut, (first, second), n = edges[j + 1], heights[j : j + 2], len(given.x)
    outline: list[Vector] = [
        (low, 0),
        (low, first),
        (cut, first),
        (cut, second),
        (high, second),
        (high, 0),
    ]
    widths, lengths = [cut - edges[j], edges[j + 2] - cut], [cut - low, high - cut]
    # Filled bars would be painted over the shading.
    bars = [
        plots.path([(a, 0), (a, height), (b, height), (b, 0)])
        for (a, b), height in zip(pairwise(edges), heights, strict=True)
    ]
    return [
        "The probability is the shaded area. For each of the two bars, multiply its height by "
        "the length that lies inside the interval.",
        calc(
            f"P({low} < x < {high})",
            key,
            "{}",
            sum_of("({} / ({} * {})) * {}", counts[j : j + 2], [n, n], widths, lengths),
        ),
        plots.figure(
            f"The histogram, shaded from {low} to {high}.",
            plots.axes(
                plots.axis(0, edges[-1], "x", 1),
                plots.axis(0, max(heights) * 6 / 5, "p(x)"),
                plots.region([outline], "medium"),
                *bars,
            ),
        ),
    ]


FAMILY = Family(
    id="histogram-density",
    title="A histogram as a density",
    topic="density",
    courses=("applied",),
    minutes=5,
    level=1,
    calculator=False,
    style="figure",
    options={"widths": tuple(WIDTHS)},
    given=Given,
    draw=draw,
    pose=pose,
)
