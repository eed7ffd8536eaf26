"""Take one or two steps of gradient descent on the squared error of a line."""

from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    calc,
    calc_array,
    nonnegative,
    require,
    sum_of,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.patterns import descending
from mlexam.problems.regression._fitting import STORIES, TWO_DROPPED
from mlexam.solvers import linalg, regression
from mlexam.solvers.exact import Vec, Vector, exact
from mlexam.solvers.gradient_descent import step
from mlexam.solvers.regression import Scaling

SUM_FOR_MEAN = Slip("sum-for-mean", "This $J$ divides by the number of examples, $m$.")
MEAN_FOR_SUM = Slip("mean-for-sum", "This $J$ does not divide by the number of examples.")
HALF_DROPPED = Slip("half-dropped", "This $J$ has a half in front of it.")
SIGN = Slip("sign", r"The derivative of $y - h_\theta(x)$ brings a minus sign with it.")
ASCENT = Slip("ascent", "The gradient points uphill, so subtract it.")
NO_RATE = Slip("no-rate", r"Multiply the gradient by $\alpha$ before you subtract it.")
IN_PLACE = Slip(
    "in-place", r"Find both derivatives at the old $\theta$, before either weight moves."
)
OLD_GRADIENT = Slip("old-gradient", r"Work out the gradient again at the new $\theta$.")

# The factor before the sum in J, and the one before the sum in its gradient.
FACTORS = {
    "sum": ("", "2"),
    "half-sum": (r"\frac{1}{2}", ""),
    "mean": (r"\frac{1}{m}", r"\frac{2}{m}"),
    "half-mean": (r"\frac{1}{2m}", r"\frac{1}{m}"),
}
SMALLEST_MOVE = Rational(2, 25)  # 1% of the largest weight

WEIGHTS = vector([r"$\theta_0$", r"$\theta_1$"])


class Given(Givens, frozen=True):
    story: str
    x: Numbers
    y: Numbers
    start: Numbers
    rate: Rational
    scaling: Scaling
    steps: int

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x y", 1, needs.FITS_A_PAGE)
        need.length("start", 2)
        need.positive("rate")
        need.among("steps", (1, 2))


def draw(rng: Rng, scaling: Scaling, steps: int) -> Given:
    # Four examples keep a mean tidy, and each rate is small enough for the loss to fall.
    x = sorted(rng.sample(range(4), 3) + ([rng.integer(0, 2)] if "mean" in scaling else []))
    rate = Rational(1, {"sum": 20, "half-sum": 10, "mean": 10, "half-mean": 5}[scaling])
    slope, lean = rng.integer(-1, 2), rng.choice([1, -1])
    start = [rng.integer(5, 7) if slope < 0 else rng.integer(1, 4), slope]
    misses = [lean * miss for miss in rng.integers(len(x), -1, 3)]
    y = [start[0] + start[1] * value - miss for value, miss in zip(x, misses, strict=True)]
    require(min(y) >= 0, "targets that are not negative")
    pulls = sum(misses), sum(value * miss for value, miss in zip(x, misses, strict=True))
    require(min(map(abs, pulls)) >= 2, "a step that moves both weights")
    return Given(rng.choice(STORIES), x, y, start, rate, scaling, steps)


def pose(q: Question, given: Given) -> None:
    y, rate, scaling = given.y, given.rate, given.scaling
    start = [exact(weight) for weight in given.start]
    X, m = regression.design(given.x).tolist(), len(y)
    q.show(
        given.story,
        wide_table({"$x$": given.x, "$y$": y}),
        rf"The line $h_\theta(x) = \theta_0 + \theta_1 x$ is fitted to these $m = {m}$ examples by "
        "gradient descent on",
        rf"$$J(\theta) = {FACTORS[scaling][0]} \sum_{{i=1}}^m \left(y^{{(i)}} - "
        rf"h_\theta(x^{{(i)}})\right)^2.$$",
        rf"Start at $(\theta_0, \theta_1) = {tex(start)}$, with learning rate "
        rf"$\alpha = {tex(rate, decimals=True)}$. Each step uses all the examples and updates both "
        "weights together.",
    )
    averaging, by = (
        (SUM_FOR_MEAN, Rational(m)) if "mean" in scaling else (MEAN_FOR_SUM, Rational(1, m))
    )

    def slope(theta: Vector) -> Vec:
        return regression.gradient(X, y, theta, scaling=scaling)

    def ask_loss(name: str, prompt: str, theta: Vec, points: int) -> None:
        loss = regression.loss(X, y, theta, scaling=scaling)
        q.ask(
            name,
            prompt,
            loss,
            points=points,
            hint="Find each prediction and its error. Square the errors, and combine them "
            "as $J$ says.",
            slips={averaging: loss * by, HALF_DROPPED: 2 * loss if "half" in scaling else None},
            possible=nonnegative,
            work=lambda key: scoring(given, theta, key),
            standalone=True,
        )

    ask_loss("loss", "Find $J$ at the start.", start, 1)
    first = slope(start)
    gradient = q.ask(
        "gradient",
        r"Find the gradient $\nabla J = (\partial J / \partial \theta_0, \partial J / \partial "
        r"\theta_1)$ at the start.",
        first,
        kind=vector([rf"$\partial J / \partial \theta_{j}$" for j in (0, 1)]),
        points=2,
        hint=r"By the chain rule, each example adds a multiple of its error times $(1, x)$.",
        slips={
            averaging: linalg.scale(by, first),
            SIGN: linalg.scale(-1, first),
            TWO_DROPPED: linalg.scale("1/2", first),
            HALF_DROPPED: linalg.scale(2, first) if "half" in scaling else None,
        },
        work=lambda key: [
            r"With errors $e = h_\theta(x) - y$, the chain rule gives "
            rf"$\nabla J = {FACTORS[scaling][1]} \sum_i e^{{(i)}} (1, x^{{(i)}})$.",
            differentiating(given, start, key),
        ],
    )

    new = step(start, gradient, rate)
    theta = q.ask(
        "step",
        r"Find $(\theta_0, \theta_1)$ after one step.",
        new,
        kind=WEIGHTS,
        hint="Move against the gradient, by the learning rate times its size.",
        slips={
            ASCENT: step(start, linalg.scale(-1, gradient), rate),
            NO_RATE: step(start, gradient, 1),
            IN_PLACE: [new[0], step(start, slope([new[0], start[1]]), rate)[1]],
        },
        work=lambda key: [
            r"The update is $\theta \leftarrow \theta - \alpha \nabla J$.",
            descending(r"\theta", start, rate, gradient, key),
        ],
    )

    if given.steps == 1:
        ask_loss("new-loss", "Find $J$ after that step.", theta, 3)
        return
    second = slope(theta)
    # A weight that barely moves would be marked right if it were copied from the first step.
    q.require(all(abs(rate * g) > SMALLEST_MOVE for g in second), "a second step that shows")
    q.ask(
        "second-step",
        r"Find $(\theta_0, \theta_1)$ after a second step.",
        step(theta, second, rate),
        kind=WEIGHTS,
        points=3,
        hint="Start again from the new weights: errors, gradient, update.",
        slips={
            OLD_GRADIENT: step(theta, gradient, rate),
            ASCENT: step(theta, linalg.scale(-1, second), rate),
        },
        work=lambda key: [
            *missing(given, theta),
            differentiating(given, theta, second),
            descending(r"\theta", theta, rate, second, key),
        ],
    )


def errors(given: Given, theta: Vec) -> Vec:
    return regression.errors(regression.design(given.x), given.y, theta)


def missing(given: Given, theta: Vec) -> Work:
    e = errors(given, theta)
    return [
        rf"At $\theta = {tex(theta, decimals=True)}$ the predictions and their errors are:",
        wide_table(
            {"$x$": given.x, r"$h_\theta(x)$": linalg.add(e, given.y), r"$e = h_\theta(x) - y$": e},
            decimals=True,
        ),
    ]


def scoring(given: Given, theta: Vec, loss: Expr) -> Work:
    m, squares = len(given.x), sum_of("{}^2", errors(given, theta))
    divisor = {"half-sum": 2, "mean": m, "half-mean": 2 * m}.get(given.scaling)
    terms = Terms("{} / {}", squares, divisor) if divisor else squares
    return [*missing(given, theta), calc("J", loss, "{}", terms, decimals=True)]


def differentiating(given: Given, theta: Vec, gradient: Vec) -> str:
    e, m = errors(given, theta), len(given.x)
    form = {
        "sum": "2 * {}",
        "half-sum": "{}",
        "mean": f"2 * {{}} / {m}",
        "half-mean": f"{{}} / {m}",
    }
    sums = [sum_of("{}", e), sum_of("{} * {}", e, given.x)]
    return calc_array(
        r"\nabla J", gradient, [Terms(form[given.scaling], s) for s in sums], decimals=True
    )


FAMILY = Family(
    id="gradient-descent",
    title="Gradient descent for a line",
    topic="regression",
    courses=("foundations",),
    minutes=8,
    level=2,
    calculator=True,
    options={"scaling": tuple(FACTORS), "steps": (1, 2)},
    given=Given,
    draw=draw,
    pose=pose,
)
