"""A kernel density estimate at one point, and what the bandwidth does to it."""

from functools import lru_cache
from itertools import accumulate, pairwise
from statistics import NormalDist, fmean
from typing import Literal

from sympy import Expr, Rational, pi, sqrt

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    between_0_and_1,
    calc,
    labels,
    letters,
    plots,
    require,
    series,
    sum_of,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.records.figures import Figure
from mlexam.solvers import density, linalg
from mlexam.solvers.exact import Vec, precise, total
from mlexam.solvers.statistics import mean

UNSCALED = Slip("unscaled", "Divide each gap by $h$ before you put it into the kernel.")
NO_CONSTANT = Slip("no-constant", "Keep the kernel's constant factor, which makes its area 1.")
NOT_CLIPPED = Slip("not-clipped", "The kernel is 0 beyond $|u| = 1$, and never negative.")
NO_H = Slip("no-h", "Divide by $h$ as well as by $n$, so that the total area is 1.")
NO_N = Slip("no-n", "Divide by $n$ as well as by $h$, so that the total area is 1.")
OLD_VALUES = Slip("old-kernel-values", "A new $h$ changes each $u_i$, so find the kernels again.")
OLD_H = Slip("old-h", "The factor in front of the sum needs the new $h$ too.")
REVERSED = Slip("reversed", "A larger bandwidth gives a smoother curve, not a spikier one.")

Kernel = Literal["box", "triangle", "gaussian"]
KERNELS = {
    "box": r"box kernel, $K(u) = \frac{1}{2}$ for $|u| \le 1$ and 0 elsewhere",
    "triangle": r"triangular kernel, $K(u) = 1 - |u|$ for $|u| \le 1$ and 0 elsewhere",
    "gaussian": r"Gaussian kernel, $K(u) = \frac{1}{\sqrt{2\pi}} e^{-u^2/2}$",
}
STORIES = (
    "A station records the delays of {} trains, in minutes",
    "A biologist measures the lengths of {} leaves, in centimetres",
    "A shop notes the amounts spent by {} customers, in pounds",
    "A gauge records the rainfall in {} storms, in millimetres",
)
TWICE_H = {"box": (3, 4, 5, 6), "triangle": (4, 5, 6, 8), "gaussian": (4, 5, 10)}
SHAPES = ("a narrow spike at each value", "two humps", "one wide hump")


class Given(Givens, frozen=True):
    story: str
    kernel: Kernel
    x: Numbers
    query: Number
    h: Rational
    sample: tuple[float, ...]
    bandwidths: tuple[float, ...]  # increasing
    panels: tuple[int, ...]  # the index of each panel's bandwidth

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x", 1, 9)
        need.positive("h")
        need.order("panels", 3)
        need.length("bandwidths", 3)
        need.length("sample", 5, 6)
        need.within("sample", 3, 20)
        # The curves must have the shapes that the solution describes.
        gaps, (narrow, middle, wide) = [b - a for a, b in pairwise(self.sample)], self.bandwidths
        apart = 4 <= gaps.pop(2) <= 5 and all(1 <= gap <= 1.5 for gap in gaps)
        need(apart, "sample rises by 1 to 1.5 at each step, but by 4 to 5 at the third")
        suits = 0.2 <= narrow <= 0.3 and 1 <= middle <= 1.2 and 4 <= wide <= 5
        need(suits, "bandwidths are 0.2 to 0.3, 1 to 1.2, and 4 to 5")


def draw(rng: Rng, kernel: Kernel) -> Given:
    h = Rational(rng.choice(TWICE_H[kernel]), 2)
    # A value may lie beyond even the doubled bandwidth, or a box would always hold them all.
    n, reach = (4, int(2 * h)) if kernel == "gaussian" else (5, int(2 * h) + 2)
    query = rng.integer(12, 25)
    gaps = sorted(rng.sample(range(-reach, reach + 1), n))
    near = sum(abs(gap) * h.q < h.p for gap in gaps)
    require(1 < near < n, "values both near the point and far from it")
    # Two clusters, so that the three bandwidths show every value, each cluster and neither.
    steps = [*rng.integers(2, 2, 3), rng.integer(8, 10), *rng.integers(rng.integer(1, 2), 2, 3)]
    sample = tuple(step / 2 for step in accumulate(steps, initial=rng.integer(6, 8)))
    bandwidths = (rng.choice([0.2, 0.25, 0.3]), rng.choice([1.0, 1.2]), rng.choice([4.0, 5.0]))
    x, panels = [query + gap for gap in gaps], tuple(rng.shuffled(range(3)))
    return Given(rng.choice(STORIES).format(n), kernel, x, query, h, sample, bandwidths, panels)


def pose(q: Question, given: Given) -> None:
    x, at, h, kernel = given.x, given.query, given.h, given.kernel
    q.show(
        f"{given.story}: ${series(x)}$. Their kernel density estimate is",
        r"$$p(x) = \frac{1}{nh} \sum_{i=1}^{n} K(u_i), \qquad u_i = \frac{x - x_i}{h}.$$",
        f"Use the bandwidth $h = {tex(h, decimals=True)}$ and the {KERNELS[kernel]}.",
    )

    true = density.kernel_values(x, at, h, kernel)
    unscaled = density.kernel_values(x, at, 1, kernel)
    constant = precise(sqrt(2 * pi)) if kernel == "gaussian" else 2
    values = q.ask(
        "kernels",
        f"At $x = {tex(at)}$, find $K(u_i)$ for each value.",
        true,
        kind=vector([f"$K(u_{i})$" for i in range(1, len(x) + 1)]),
        points=2,
        hint="Measure the gap from each value to the point in bandwidths, then apply the kernel.",
        slips={
            UNSCALED: unscaled if any(unscaled) else None,
            NO_CONSTANT: linalg.scale(constant, true) if kernel != "triangle" else None,
            NOT_CLIPPED: [1 - abs((at - v) / h) for v in x] if kernel == "triangle" else None,
        },
        possible=between_0_and_1,
        work=lambda key: ["Each $u_i$ is a gap measured in bandwidths.", *weighing(given, h, key)],
    )

    q.ask(
        "density",
        f"Find $p({tex(at)})$.",
        mean(values) / h,
        hint="Add the kernel values, and scale the sum as the formula says.",
        slips={NO_H: mean(values), NO_N: total(values) / h},
        work=lambda key: [
            "Stretching a kernel by $h$ makes its area $h$, so dividing the sum of $n$ of them by "
            "$nh$ leaves an area of 1.",
            adding(at, values, h, key),
        ],
        standalone=True,
    )

    wide = density.kernel_values(x, at, 2 * h, kernel)
    q.ask(
        "wider",
        f"Find $p({tex(at)})$ again with $h = {tex(2 * h)}$.",
        mean(wide) / (2 * h),
        points=2,
        hint="The bandwidth appears twice: inside each kernel, and in front of the sum.",
        slips={OLD_VALUES: mean(true) / (2 * h), OLD_H: mean(wide) / h},
        work=lambda key: [
            "Doubling $h$ halves each $u_i$, and halves the factor in front of the sum.",
            *weighing(given, 2 * h, wide),
            adding(at, wide, 2 * h, key),
        ],
        standalone=True,
    )

    q.show(
        "These curves are Gaussian kernel estimates from another sample, which the dots mark. "
        "Each has its own vertical scale.",
        curves(given.sample, given.bandwidths, given.panels),
    )
    names, sizes = letters(given.panels), [f"$h = {b:g}$" for b in given.bandwidths]
    panels = [given.panels.index(i) for i in range(3)]
    q.ask(
        "bandwidths",
        "Which curve comes from each of these bandwidths?",
        panels,
        kind=labels(sizes, range(3), names),
        hint="Think of how far each value spreads its share of the density.",
        slips={REVERSED: panels[::-1]},
        work=lambda key: [
            "A small bandwidth follows the accidents of the sample, and a large one smooths real "
            "structure away. "
            + " ".join(
                f"Curve {names[i]} has {shape}: {size}."
                for i, shape, size in zip(key, SHAPES, sizes, strict=True)
            )
        ],
    )


def weighing(given: Given, h: Expr, values: Vec) -> Work:
    u = [(given.query - value) / h for value in given.x]
    return [wide_table({"$x_i$": given.x, "$u_i$": u, "$K(u_i)$": values})]


def adding(at: Number, values: Vec, h: Expr, key: Expr) -> str:
    return calc(
        f"p({tex(at)})", key, "{} / ({} * {})", sum_of("{}", values), len(values), h, decimals=True
    )


@lru_cache(maxsize=16)  # marking poses the same problem many times
def curves(
    sample: tuple[float, ...], bandwidths: tuple[float, ...], panels: tuple[int, ...]
) -> Figure:
    drawn, end = [], round(sample[-1]) + 3
    for name, i in zip(letters(panels), panels, strict=True):
        bumps = [NormalDist(value, bandwidths[i]) for value in sample]
        grid = [k / 10 for k in range(0, 10 * end + 1, (1, 3, 5)[i])]
        heights = [fmean([bump.pdf(t) for bump in bumps]) for t in grid]
        top = max(heights)
        drawn.append(
            plots.axes(
                plots.axis(0, end, "x", 5),
                plots.axis(-0.1 * top, 1.1 * top, step=0),
                plots.path(zip(grid, heights, strict=True)),
                plots.scatter((value, 0) for value in sample),
                title=name,
            )
        )
    shapes = (
        f"Curve {name} has {SHAPES[i]}." for name, i in zip(letters(panels), panels, strict=True)
    )
    return plots.figure(" ".join(shapes), *drawn)


FAMILY = Family(
    id="kde",
    title="Kernel density estimation",
    topic="density",
    courses=("applied",),
    minutes=7,
    level=2,
    calculator=True,
    style="figure",
    options={"kernel": tuple(KERNELS)},
    given=Given,
    draw=draw,
    pose=pose,
)
