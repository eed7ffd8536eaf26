"""Measure a weight vector with several Lp norms, and recognise their isosurfaces."""

import math
from functools import cache

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    calc,
    labels,
    letters,
    plots,
    sum_of,
    table,
    tex,
)
from mlexam.problems import needs
from mlexam.problems.regression._fitting import weight_symbol
from mlexam.records.figures import Plot
from mlexam.solvers.exact import exact, total
from mlexam.solvers.norms import lp

SIGNS_KEPT = Slip("signs-kept", "Take the absolute value of each weight first.")
NO_ROOT = Slip("no-root", "Finish by raising the sum to the power $1/p$.")
OTHER_NORM = Slip("other-norm", "That is the norm for another value of $p$.")

STORIES = ("house prices", "crop yields", "journey times", "energy use")
# Sizes whose squares add up to a square, and sizes that suit the other two powers.
WHOLE_LENGTHS = (
    (1, 2, 2),
    (2, 3, 6),
    (1, 4, 8),
    (4, 4, 7),
    (2, 6, 9),
    (2, 4, 4),
    (0, 3, 4),
    (0, 6, 8),
    (1, 1, 3, 5),
    (1, 2, 2, 4),
    (2, 2, 4, 5),
    (1, 3, 3, 9),
    (2, 4, 5, 6),
    (0, 2, 3, 6),
)
SECOND = {
    "1/2": ((1, 4, 9), (1, 1, 4), (0, 4, 9), (1, 4, 16), (4, 4, 9)),
    "3": ((3, 4, 5), (1, 6, 8)),
}
# How each isosurface looks, and where it meets the diagonal.
SHAPES = {
    "1/2": ("a four-pointed star whose sides curve inwards", "0.25"),
    "1": ("a diamond with straight sides", "0.5"),
    "2": ("a circle", "0.71"),
    "4": ("a square with rounded corners", "0.84"),
    "inf": ("a square with sharp corners", "1"),
}


class Given(Givens, frozen=True):
    """`panels` holds the p of isosurface A, B and so on."""

    story: str
    weight: str
    theta: Numbers
    second: Numbers
    p: str
    panels: list[str]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("theta", 1, 8)
        need.length("second", 1, 8)
        need.among("weight", ("w", r"\theta"))
        need.among("p", SECOND)
        need.length("panels", 4)
        need.among("panels", SHAPES)
        need.distinct("panels")


def draw(rng: Rng, course: str) -> Given:
    def signed(sizes: tuple[int, ...]) -> list[int]:
        *rest, largest = sizes
        return rng.shuffled([*(size * rng.choice([1, 1, -1]) for size in rest), -largest])

    p = rng.choice(["1/2", "1/2", "3"])
    panels = rng.shuffled(["1", "2", *rng.sample(["1/2", "4", "inf"], 2)])
    theta, second = signed(rng.choice(WHOLE_LENGTHS)), signed(rng.choice(SECOND[p]))
    return Given(rng.choice(STORIES), weight_symbol(course), theta, second, p, panels)


def pose(q: Question, given: Given) -> None:
    theta, second, w, p = given.theta, given.second, given.weight, exact(given.p)
    q.show(
        f"A linear model of {given.story} has weights ${w} = {tex(theta)}$. A regulariser measures "
        "their size by",
        rf"$$\|{w}\|_p = \left(\sum_j |{w}_j|^p\right)^{{1/p}}.$$",
    )
    q.ask(
        "l1",
        rf"Find $\|{w}\|_1$.",
        lp(theta, 1),
        hint="With $p = 1$ the powers do nothing, but the absolute values still matter.",
        slips={SIGNS_KEPT: total(theta), OTHER_NORM: lp(theta, 2)},
        work=lambda key: [
            "Add the sizes of the weights.",
            calc(rf"\|{w}\|_1", key, "{}", sum_of("abs({})", theta)),
        ],
        standalone=True,
    )
    q.ask(
        "l2",
        rf"Find $\|{w}\|_2$.",
        lp(theta, 2),
        hint="This is the ordinary length of the vector.",
        slips={NO_ROOT: lp(theta, 2) ** 2, OTHER_NORM: lp(theta, 1)},
        work=lambda key: [
            "Add the squares, and take the root.",
            calc(rf"\|{w}\|_2", key, "sqrt({})", sum_of("{}^2", theta)),
        ],
        standalone=True,
    )
    q.ask(
        "lp",
        rf"Another model has weights $v = {tex(second)}$. Find $\|v\|_p$ for $p = {tex(p)}$.",
        lp(second, p),
        hint="Raise each size to the power $p$, add, and raise the sum to the power $1/p$.",
        slips={NO_ROOT: lp(second, p) ** p},
        work=lambda key: powering(second, p, key),
        standalone=True,
    )

    names, powers = letters(given.panels), [p for p in SHAPES if p in given.panels]
    seen = "; ".join(
        f"{name} is {SHAPES[p][0]}" for name, p in zip(names, given.panels, strict=True)
    )
    entries = [r"$p = \infty$" if p == "inf" else f"$p = {tex(exact(p))}$" for p in powers]
    q.show(
        rf"Each plot shows an **isosurface**, where $\|{w}\|_p = 1$."
        + (rf" For $p = \infty$ the norm is the largest $|{w}_j|$." if "inf" in powers else ""),
        plots.figure(
            f"Four closed curves that cross both axes at 1 and −1. {seen}.",
            *(
                isosurface(p, name, "w" if w == "w" else "θ")
                for name, p in zip(names, given.panels, strict=True)
            ),
        ),
    )
    q.ask(
        "isosurfaces",
        "Which plot belongs to each value of $p$?",
        [names[given.panels.index(p)] for p in powers],
        kind=labels(entries, names),
        points=2,
        hint="Find where each isosurface meets the diagonal, on which the two weights are equal.",
        work=lambda key: [
            "Every isosurface meets the axes at 1. It meets the diagonal at $(t, t)$ with "
            "$2 t^p = 1$, so a larger $p$ pushes it further out.",
            table(
                {
                    "Power": entries,
                    "$t$": [SHAPES[p][1] for p in powers],
                    "Shape": [SHAPES[p][0] for p in powers],
                    "Plot": key,
                }
            ),
            r"For $p \le 1$ the corners lie on the axes, which is why those penalties favour "
            "weights of exactly zero.",
        ],
    )


def powering(v: Numbers, p: Expr, norm: Expr) -> list[str]:
    sizes = [abs(exact(entry)) for entry in v]
    if p < 1:
        return [
            "Add the square roots of the sizes, and square the sum.",
            calc(r"\|v\|_p", norm, "{}^2", sum_of("sqrt({})", sizes)),
        ]
    return [
        "Add the cubes of the sizes, and take the cube root.",
        calc(r"\|v\|_p", norm, "{}^(1/3)", sum_of("{}^3", sizes)),
    ]


@cache
def isosurface(p: str, name: str, w: str) -> Plot:
    if p == "inf":
        quarter = [(1.0, 0.0), (1.0, 1.0)]
    else:
        power, angles = 2 / float(exact(p)), [math.pi / 2 * i / 24 for i in range(24)]
        quarter = [(math.cos(t) ** power, math.sin(t) ** power) for t in angles]
    half = [*quarter, *((-b, a) for a, b in quarter)]
    outline = plots.path([*half, *((-a, -b) for a, b in half), half[0]])
    across, up = (plots.axis(-1.25, 1.25, w + j, 1) for j in "₁₂")
    return plots.axes(across, up, outline, equal=True, title=name)


FAMILY = Family(
    id="lp-norms",
    title="Norms as regularisers",
    topic="regression",
    courses=("foundations", "applied"),
    minutes=5,
    level=1,
    calculator=False,
    style="figure",
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
