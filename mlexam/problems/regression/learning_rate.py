"""See how the learning rate decides whether, and how fast, gradient descent converges."""

from itertools import pairwise

from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Question,
    Rng,
    Slip,
    arithmetic,
    calc,
    choice,
    labels,
    letters,
    plots,
    table,
    tex,
)
from mlexam.problems import needs
from mlexam.problems.regression._fitting import TWO_DROPPED
from mlexam.records.figures import Figure, Stroke
from mlexam.solvers.exact import divide, exact
from mlexam.solvers.gradient_descent import behaviour, contraction, critical_rate, step

ASCENT = Slip("ascent", "The derivative points uphill, so subtract it.")
NO_OVERSHOOT = Slip(
    "no-overshoot",
    "That rate lands on the minimum. Somewhat larger ones overshoot, but still converge.",
)
LARGER_IS_FASTER = Slip(
    "larger-is-faster", "A larger rate is not always faster: a step can overshoot the minimum."
)

FATES = {
    "approaches": "It approaches the minimum from one side, without ever landing on it.",
    "lands": "It lands on the minimum and stays there.",
    "overshoots": "It jumps from side to side, and gets closer to the minimum.",
    "cycles": "It jumps between the same two values for ever.",
    "diverges": "It gets further and further from the minimum.",
}
STORIES = (
    "A thermostat learns one setting",
    "A camera learns one exposure correction",
    "A forecaster's model has one weight",
    "A robot arm learns one offset",
)
STROKES: tuple[Stroke, ...] = ("solid", "dashed", "dotted", "dashdot")
STEPS = 6


class Given(Givens, frozen=True):
    """J is `scale` (θ - `best`)². Curve A is drawn with the first of `rates`, and so on."""

    story: str
    scale: Rational
    best: Number
    start: Number
    rate: Rational
    rates: list[Rational]

    def check(self) -> None:
        need = needs.Needs(self)
        need.positive("scale rate rates")
        need(self.start != self.best, "start differs from best")
        need.length("rates", 4)
        sizes = sorted(abs(contraction(2 * self.scale, alpha)) for alpha in self.rates)
        differ = all(10 * (b - a) >= 1 for a, b in pairwise(sizes)) and sizes[-1] <= 2
        need(
            differ,
            "rates give curves that can be told apart: the sizes of 1 - 2 * scale * rate are "
            "at most 2, and at least 0.1 apart",
        )


def draw(rng: Rng) -> Given:
    scale, best = Rational(rng.choice([1, 2, 4, 5, 10]), 2), rng.nonzero(-4, 6)
    # Choose, in tenths, what a step multiplies the gap by. Their sizes keep the curves apart.
    own = rng.choice(rng.choice([[2, 4, 6, 8], [0], [-2, -4, -6, -8], [-10], [-16, -20, -30]]))
    sizes = [rng.choice([1, 3]), 7]
    tenths = [*(size * rng.choice([1, -1]) for size in sizes), 9, rng.choice([-12, -14])]
    rate, *rates = (Rational(10 - t, 20 * scale) for t in [own, *rng.shuffled(tenths)])
    start = best + rng.choice([-5, -4, -2, 2, 4, 5])
    return Given(rng.choice(STORIES), scale, best, start, rate, rates)


def pose(q: Question, given: Given) -> None:
    a, best, start, rate = given.scale, given.best, given.start, given.rate
    gap, curvature = rf"\theta {'-' if best > 0 else '+'} {tex(abs(exact(best)))}", 2 * a
    twice = "" if curvature == 1 else tex(curvature)
    q.show(
        rf"{given.story}, $\theta$, with loss $J(\theta) = {'' if a == 1 else tex(a)} ({gap})^2$. "
        rf"Gradient descent starts at $\theta = {tex(start)}$ and repeats "
        r"$\theta \leftarrow \theta - \alpha J'(\theta)$, where $\alpha$ is the learning rate."
    )
    slope = curvature * (start - best)
    theta = q.ask(
        "step",
        rf"Find $\theta$ after one step with $\alpha = {tex(rate, decimals=True)}$.",
        step([start], [slope], rate)[0],
        hint="Differentiate $J$, and put the starting value into the update.",
        slips={
            ASCENT: step([start], [-slope], rate)[0],
            TWO_DROPPED: step([start], [slope / 2], rate)[0],
        },
        work=lambda key: [
            rf"The derivative is $J'(\theta) = {twice} ({gap})$, which is ${tex(slope)}$ "
            "at the start.",
            calc(r"\theta", key, "{} - {} * {}", start, rate, slope, decimals=True),
        ],
    )

    factor = divide(theta - best, start - best)
    q.ask(
        "fate",
        r"What does $\theta$ do if the steps go on at that rate?",
        FATES[behaviour(factor)],
        kind=choice(list(FATES.values())),
        hint="Compare the gap to the minimum before and after your step, in size and in sign.",
        work=lambda key: [
            rf"The minimum is at $\theta = {tex(best)}$. On a parabola, every step multiplies the "
            f"gap ${gap}$ by the same factor $r$. The gap shrinks if $|r| < 1$, and changes "
            "side if $r < 0$.",
            calc("r", factor, "({} - {}) / ({} - {})", theta, best, start, best, decimals=True),
        ],
        standalone=True,
    )

    limit = critical_rate(curvature)
    q.ask(
        "limit",
        r"The descent converges exactly when $0 < \alpha < c$. Find $c$.",
        limit,
        points=2,
        hint="Write the new gap to the minimum as a multiple of the old one, in terms "
        r"of $\alpha$.",
        slips={NO_OVERSHOOT: limit / 2, TWO_DROPPED: limit * 2},
        work=lambda key: [
            rf"A step takes $\alpha \cdot {twice} ({gap})$ from the gap, so "
            rf"$r = 1 - {twice} \alpha$. "
            rf"It converges while $r > -1$, which is while ${twice} \alpha < 2$.",
            calc("c", key, "2 / {}", curvature),
        ],
        standalone=True,
    )

    names, rates = letters(given.rates), sorted(given.rates)
    factors = [contraction(curvature, alpha) for alpha in given.rates]
    curves = [names[given.rates.index(alpha)] for alpha in rates]
    slowest_first = sorted(names, key=lambda name: -abs(factors[names.index(name)]))
    q.show(
        "The figure shows the loss in four more runs from the same start.", picture(given, factors)
    )
    q.ask(
        "curves",
        "Which curve belongs to each learning rate?",
        curves,
        kind=labels([rf"$\alpha = {tex(alpha, decimals=True)}$" for alpha in rates], names),
        points=2,
        hint="For each rate, find what one step multiplies the gap by. Its size sets the speed.",
        slips={LARGER_IS_FASTER: slowest_first[1:] + slowest_first[:1]},
        work=lambda key: [
            "Each step multiplies the loss by $r^2$. So the smaller $|r|$ is, the faster the "
            "curve falls, and it rises if $|r| > 1$.",
            table(
                {
                    r"$\alpha$": rates,
                    "$r$": [
                        arithmetic(
                            contraction(curvature, alpha),
                            "1 - {} * {}",
                            curvature,
                            alpha,
                            decimals=True,
                        )
                        for alpha in rates
                    ],
                    "Curve": key,
                },
                decimals=True,
            ),
        ],
    )


def picture(given: Given, factors: list[Expr]) -> Figure:
    first, names = float(given.scale * (given.start - given.best) ** 2), letters(factors)
    runs = [[float(r ** (2 * t)) * first for t in range(STEPS + 1)] for r in factors]
    after = ", ".join(f"{name} is at {run[1]:.4g}" for name, run in zip(names, runs, strict=True))
    return plots.figure(
        f"Four curves of loss against step, which all start at {first:g}. After one step, {after}.",
        plots.axes(
            plots.axis(0, STEPS, "step", 1),
            plots.axis(0, 2 * first, "loss J"),
            *(
                plots.path(enumerate(run), stroke, name)
                for run, stroke, name in zip(runs, STROKES, names, strict=True)
            ),
        ),
    )


FAMILY = Family(
    id="learning-rate",
    title="Choosing a learning rate",
    topic="regression",
    courses=("foundations",),
    minutes=7,
    level=2,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
