"""Shrink one weight with an L2 and an L1 penalty, and recognise the paths that each gives."""

from functools import lru_cache
from typing import Literal

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    labels,
    letters,
    plots,
    require,
    sum_of,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.regression._fitting import weight_symbol
from mlexam.records.figures import Figure, Stroke
from mlexam.solvers import lasso, linalg
from mlexam.solvers.exact import divide, exact

OTHER_HALF = Slip("other-half", r"Check the factor before $\lambda$ when you differentiate $J_2$.")
NO_PENALTY = Slip("no-penalty", "That is the weight with no penalty.")
WHOLE_STRENGTH = Slip(
    "whole-strength", r"The squares bring down a 2, so $\sum x y$ moves by only $\lambda / 2$."
)
RIDGE_AGAIN = Slip("ridge-again", "That minimises $J_2$. The penalty in $J_1$ is not squared.")
PAST_ZERO = Slip("past-zero", "The penalty pulls the weight as far as zero, and never past it.")
AWAY = Slip("away-from-zero", "The penalty pulls the weight towards zero, whatever its sign.")
SWAPPED = Slip("swapped", "It is the $L_1$ penalty that sets weights to exactly zero.")

STORIES = (
    "a shop's price, $x$, and its sales, $y$",
    "a day's temperature, $x$, and a building's energy use, $y$",
    "a runner's sleep, $x$, and her lap time, $y$",
    "a field's rainfall, $x$, and its yield, $y$",
)
Path = Literal["ridge", "lasso", "sudden", "growing"]
LOOKS = {
    "ridge": "curve smoothly towards zero without reaching it",
    "lasso": "run straight to zero, one after another, and stay there",
    "sudden": "stay level and then jump to zero, one after another",
    "growing": "move steadily away from zero",
}
STROKES: tuple[Stroke, ...] = ("solid", "dashed", "dashdot")


class Given(Givens, frozen=True):
    """`panels` says what plots A, B and C show, for three weights that begin at `starts`."""

    story: str
    weight: str
    x: Numbers
    y: Numbers
    strength: Number
    half_penalty: bool
    starts: list[needs.ReadOff]
    panels: list[Path]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x y starts panels", 3)
        need(linalg.dot(self.x, self.y) != 0, "x and y have a trend to shrink")
        need.positive("strength")
        sizes = {abs(w) for w in self.starts}
        need(len(sizes & {*range(1, 9)}) == 3, "starts have different sizes, from 1 to 8")
        need.distinct("panels")
        need({"ridge", "lasso"} <= set(self.panels), "panels has ridge and lasso")


def draw(rng: Rng, course: str) -> Given:
    x, y = sorted(rng.sample([-3, -2, -1, 1, 2, 3], 3)), rng.integers(3, -4, 4)
    pull = abs(sum(a * b for a, b in zip(x, y, strict=True)))
    require(pull >= 3 and x[0] < 0 < x[2], "a trend to shrink, on both sides of the usual value")
    # In a third of the draws the L1 penalty is strong enough to remove the weight.
    threshold = pull + rng.integer(1, 3) if rng.chance(33) else rng.integer(1, min(pull - 1, 8))
    starts = [
        size * sign
        for size, sign in zip(
            (rng.integer(7, 8), rng.integer(4, 5), rng.integer(2, 3)),
            rng.shuffled([1, 1, -1]),
            strict=True,
        )
    ]
    others: list[Path] = ["sudden", "growing"]
    panels: list[Path] = ["ridge", "lasso", rng.choice(others)]
    half = course == "foundations"
    return Given(
        rng.choice(STORIES),
        weight_symbol(course),
        x,
        y,
        2 * threshold,
        half,
        starts,
        rng.shuffled(panels),
    )


def pose(q: Question, given: Given) -> None:
    x, y, w, strength, half = (
        given.x,
        given.y,
        given.weight,
        exact(given.strength),
        given.half_penalty,
    )
    times = r"\frac{\lambda}{2}" if half else r"\lambda"
    q.show(
        f"Here are three records of {given.story}, as differences from their usual values.",
        wide_table({"$x$": x, "$y$": y}),
        rf"The model $h(x) = {w} x$ has one weight and no intercept. Its squared error is "
        rf"$E = \sum (y - {w} x)^2$, summed over the examples. With strength "
        rf"$\lambda = {tex(strength)}$, "
        "ridge ($L_2$) minimises $J_2$ and the lasso ($L_1$) minimises $J_1$:",
        rf"$$J_2 = E + {times} {w}^2, \qquad J_1 = E + \lambda |{w}|.$$",
    )
    xx, xy = q.ask(
        "sums",
        r"Find $\sum x^2$ and $\sum x y$.",
        [linalg.dot(x, x), linalg.dot(x, y)],
        kind=vector([r"$\sum x^2$", r"$\sum x y$"]),
        hint="Multiply within each example first, keeping the signs, and then add.",
        possible=lambda sums: sums[0] > 0,
        work=lambda key: [
            calc(r"\sum x^2", key[0], "{}", sum_of("{}^2", x)),
            calc(r"\sum x y", key[1], "{}", sum_of("{} * {}", x, y)),
        ],
    )

    plain = divide(xy, xx)
    added, other = (strength / 2, strength) if half else (strength, strength / 2)
    q.ask(
        "ridge",
        f"Find the ${w}$ that minimises $J_2$.",
        divide(xy, xx + added),
        points=2,
        hint="Differentiate, write the result with your two sums, and set it to zero.",
        slips={NO_PENALTY: plain, OTHER_HALF: divide(xy, xx + other)},
        work=lambda key: [
            rf"The derivative is $2 {w} \sum x^2 - 2 \sum x y + {'' if half else 2} \lambda {w}$. "
            "It is zero at",
            calc(
                rf"{w} = \frac{{\sum x y}}{{\sum x^2 + {times}}}",
                key,
                "{} / ({} + {})",
                xy,
                xx,
                added,
            ),
            f"This is nearer zero than the unpenalised ${tex(plain)}$, but no strength "
            "makes it zero.",
        ],
        standalone=True,
    )

    sign, kept = 1 if xy > 0 else -1, lasso.soft_threshold(xy, strength / 2)
    q.ask(
        "lasso",
        f"Find the ${w}$ that minimises $J_1$.",
        divide(kept, xx),
        points=2,
        hint=f"Try ${w} > 0$ and ${w} < 0$ in turn. If neither gives a ${w}$ of its own sign, the "
        "minimum is at the corner.",
        slips={
            NO_PENALTY: plain,
            RIDGE_AGAIN: divide(xy, xx + added),
            WHOLE_STRENGTH: divide(lasso.soft_threshold(xy, strength), xx) if kept != 0 else None,
            PAST_ZERO: divide(xy - sign * strength / 2, xx) if kept == 0 else None,
            AWAY: divide(xy + sign * strength / 2, xx),
        },
        work=lambda key: thresholding(w, xx, xy, strength, key),
        standalone=True,
    )

    names = letters(given.panels)
    pair = [names[given.panels.index(path)] for path in ("lasso", "ridge")]
    q.show(
        r"Another model has three uncorrelated features. Two of these plots show how their "
        r"weights change as $\lambda$ grows from zero, under the two penalties.",
        picture(tuple(given.starts), tuple(given.panels)),
    )
    q.ask(
        "paths",
        "Which plot belongs to each penalty?",
        pair,
        kind=labels(["Lasso ($L_1$)", "Ridge ($L_2$)"], names),
        hint=r"Think how each of your two solutions would change as $\lambda$ grew.",
        slips={SWAPPED: pair[::-1]},
        work=lambda key: [
            rf"The lasso subtracts a multiple of $\lambda$, so its weights {LOOKS['lasso']}: "
            f"plot {key[0]}. The features with the smallest weights drop out first here.",
            rf"Ridge has $\lambda$ in a denominator, so its weights {LOOKS['ridge']}: "
            f"plot {key[1]}.",
        ],
    )


def thresholding(w: str, xx: Expr, xy: Expr, strength: Expr, key: Expr) -> Work:
    side, op = (">", "-") if xy > 0 else ("<", "+")
    candidate = (xy - strength / 2 if xy > 0 else xy + strength / 2) / xx
    return [
        r"The weight cannot take the opposite sign to $\sum x y$, so try "
        f"${w} {side} 0$. There the "
        rf"derivative is $2 {w} \sum x^2 - 2 \sum x y {'+' if xy > 0 else '-'} \lambda$, "
        "which is zero at",
        calc(
            rf"\frac{{\sum x y {op} \lambda / 2}}{{\sum x^2}}",
            candidate,
            f"({{}} {op} {{}}) / {{}}",
            xy,
            strength / 2,
            xx,
        ),
        "This has the sign that was assumed, so it is the minimum."
        if key != 0
        else "This does not have the sign that was assumed. So $J_1$ is least at its "
        f"corner, ${w} = 0$.",
    ]


@lru_cache(maxsize=16)
def picture(starts: tuple[int, ...], panels: tuple[Path, ...]) -> Figure:
    """The paths of uncorrelated features, with λ in units in which the lasso's slope is 1."""

    def trace(path: Path, w: int) -> list[tuple[float, float]]:
        if path == "ridge":
            return [(t / 2, w / (1 + t / 10)) for t in range(21)]
        if path == "growing":
            return [(0, w), (10, w * 1.25)]
        return [(0, w), *([(abs(w), w)] if path == "sudden" else []), (abs(w), 0), (10, 0)]

    names = letters(panels)
    seen = " ".join(
        f"In {name} they {LOOKS[path]}." for name, path in zip(names, panels, strict=True)
    )
    return plots.figure(
        f"Three plots of three weights against λ. {seen}",
        *(
            plots.axes(
                plots.axis(0, 10, "λ", 0),
                plots.axis(-10, 10, "weight", 5),
                *(plots.path(trace(path, w), s) for w, s in zip(starts, STROKES, strict=True)),
                title=name,
            )
            for name, path in zip(names, panels, strict=True)
        ),
    )


FAMILY = Family(
    id="lasso-vs-ridge",
    title="Two penalties on one weight",
    topic="regression",
    courses=("foundations", "applied"),
    minutes=7,
    level=3,
    calculator=False,
    style="figure",
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
