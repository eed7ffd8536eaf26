"""One pass of iteratively reweighted least squares, for a centre or for a slope."""

from typing import Literal

from sympy import Expr, sign

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    arithmetic,
    calc,
    maybe,
    positive,
    require,
    sum_of,
    table,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.patterns import mean_of
from mlexam.solvers import linalg, robust
from mlexam.solvers.exact import Vec, divide, exact, total

FLIPPED = Slip("flipped", "Here a residual is the observed value minus the fitted one.")
SIGNS_KEPT = Slip("signs-kept", "A weight depends on the size of a residual, not on its sign.")
NOT_CAPPED = Slip("not-capped", "A residual within the threshold has weight 1, and no more.")
NOT_SQUARED = Slip("not-squared", "Square $r/c$ before you add 1.")
INVERTED = Slip("inverted", "A large residual gets a small weight, not a large one.")
UNWEIGHTED = Slip("unweighted", "That is ordinary least squares. Use the weights.")
DIVIDED_BY_N = Slip("divided-by-n", "Put the weights in the denominator too.")
STEP_ONLY = Slip("step-only", "That is the change in the estimate. Add it to the old one.")
UNCHANGED = Slip("unchanged", "That is the old estimate. Fit again with the weights.")
RATIO = Slip("ratio-of-sums", "Least squares weighs each $y_i$ by its $x_i$.")
SUM = Slip("sum", "That is the sum. Divide it by the number of values.")

Fit = Literal["centre", "slope"]
Loss = Literal["huber", "absolute", "cauchy"]
STORIES = {
    "centre": (
        "Four apps estimate the minutes that a journey takes, and one has a bug.",
        "Four people guess the length of a room, and one guess is wild.",
        "Four observers count the same flock of birds, and one count is mistyped.",
    ),
    "slope": (
        "A stall serves $y$ customers in $x$ hours on four days, and one count is mistyped.",
        "Four plots of $x$ square metres yield $y$ kilograms of potatoes, and one is misweighed.",
        "Four traps catch $y$ moths in $x$ nights, and one count is miscopied.",
    ),
}
# For each loss and threshold: small, middling and outlying residuals whose weights are short.
RESIDUALS = {
    ("huber", 2): ([1, 2], [4, 5], [16, 20]),
    ("huber", 3): ([1, 2], [4, 5, 6], [15, 20]),
    ("absolute", 1): ([1, 2], [2, 4, 5], [20, 25]),
    ("cauchy", 2): ([1], [2, 4], [14]),
    ("cauchy", 3): ([1], [3, 6], [21]),
}
WEIGHTS = {
    "huber": r"$w = 1$ if $|r| \le {c}$, and $w = {c}/|r|$ otherwise (Huber's weights)",
    "absolute": "$w = 1/|r|$ (the weights of the absolute loss)",
    "cauchy": "$w = 1/(1 + (r/c)^2)$ with $c = {c}$ (Cauchy weights)",
}


class Given(Givens, frozen=True):
    story: str
    fit: Fit
    loss: Loss
    c: Number
    x: Numbers  # all 1 for a centre
    y: Numbers
    start: Number

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x y", 3, 9)
        need.positive("c")
        need(self.fit == "slope" or set(self.x) == {1}, "x is all ones, to fit a centre")
        need(self.loss != "absolute" or self.c == 1, "c is 1, for the absolute loss")


def draw(rng: Rng, fit: Fit, loss: Loss) -> Given:
    c = rng.choice([c for name, c in RESIDUALS if name == loss])
    small, middling, far = RESIDUALS[loss, c]
    above, below = rng.sample(middling, 2)
    r = rng.shuffled([rng.choice(far), rng.choice(small) * rng.choice([-1, 1]), above, -below])
    x = [1] * 4 if fit == "centre" else sorted(rng.sample(range(1, 6), 4))
    start = rng.integer(12, 18) if fit == "centre" else rng.integer(3, 5)
    y = [start * a + b for a, b in zip(x, r, strict=True)]
    require(all(2 * b > start * a for a, b in zip(x, y, strict=True)), "only one wild reading")
    return Given(rng.choice(STORIES[fit]), fit, loss, c, x, y, start)


def pose(q: Question, given: Given) -> None:
    x, y, c, start, n = given.x, given.y, given.c, given.start, len(given.y)
    X, is_slope = [[value] for value in x], given.fit == "slope"
    symbol, fitted = ("b", "b x_i") if is_slope else ("m", "m")
    q.show(
        given.story,
        wide_table({"$x_i$": x, "$y_i$": y} if is_slope else {"$y_i$": y}),
        ("Fit $y = bx$, with no intercept," if is_slope else "Estimate the true value $m$")
        + " by iteratively reweighted least squares (IRLS). A pass finds a weight for each "
        rf"residual $r_i = y_i - {fitted}$, and then, with the weights fixed, chooses ${symbol}$ "
        rf"to minimise $\sum w_i (y_i - {fitted})^2$. Use {WEIGHTS[given.loss].format(c=tex(c))}. "
        f"The current estimate is ${symbol} = {tex(start)}$.",
    )

    true = linalg.subtract(y, linalg.scale(start, x))
    r = q.ask(
        "residuals",
        "Find the residuals.",
        true,
        kind=vector([f"$r_{i}$" for i in range(1, n + 1)]),
        hint="Subtract what the current estimate predicts from each value.",
        slips={FLIPPED: linalg.scale(-1, true)},
        possible=lambda found: len(set(map(abs, found))) > 1,
        work=lambda key: [
            ", ".join(
                arithmetic(v, "{} - {}", b, Terms("{} * {}", start, a) if is_slope else start)
                for v, a, b in zip(key, x, y, strict=True)
            )
            + "."
        ],
    )

    def weighing(size: Expr, w: Expr) -> str:
        if given.loss == "cauchy":
            return arithmetic(w, "1 / (1 + ({} / {})^2)", size, c, decimals=True)
        if given.loss == "huber" and size <= c:
            return "$1$"
        return arithmetic(w, "{} / {}", c, size, decimals=True)  # c is 1 for the absolute loss

    sizes = [abs(v) for v in r]
    right = [robust.weight(value, given.loss, c) for value in r]
    signed = [
        w * sign(v) if w < 1 or given.loss == "absolute" else w
        for w, v in zip(right, r, strict=True)
    ]
    weights = q.ask(
        "weights",
        "Find the weights.",
        right,
        kind=vector([f"$w_{i}$" for i in range(1, n + 1)]),
        points=2,
        hint="Put the size of each residual into the formula for $w$.",
        slips={
            INVERTED: [1 / w for w in right],
            SIGNS_KEPT: signed if given.loss != "cauchy" and signed != right else None,
            NOT_CAPPED: maybe(lambda: [divide(c, v) for v in sizes])
            if given.loss == "huber"
            else None,
            NOT_SQUARED: [1 / (1 + v / c) for v in sizes] if given.loss == "cauchy" else None,
        },
        possible=lambda found: positive(found) and len(set(found)) > 1,
        work=lambda key: [
            "The worse a point fits, the less it will count.",
            table({"$|r_i|$": sizes, "$w_i$": list(map(weighing, sizes, key))}),
        ],
    )

    (plain,), (new,) = (robust.weighted_least_squares(X, y, w) for w in ([1] * n, weights))
    q.require(2 * abs(new - start) < plain - start, "an outlier that pulls least squares further")
    q.require(
        2 * abs(new - start) < abs(plain - start),
        "y has an outlier, which moves least squares over twice as far from start as this pass "
        "does",
        pinned=True,
    )
    q.require(20 * abs(new - start) > 1, "a new estimate that does not round to the old one")
    top = linalg.dot(weights, linalg.elementwise(x, y))
    q.ask(
        "estimate",
        f"Find the new estimate of ${symbol}$ after this pass.",
        new,
        points=2,
        hint=f"Set the derivative of the weighted sum with respect to ${symbol}$ to zero.",
        slips={
            UNWEIGHTED: plain,
            DIVIDED_BY_N: top / linalg.squared_norm(x),
            STEP_ONLY: new - start,
            UNCHANGED: exact(start),
        },
        also=[start + robust.weighted_least_squares(X, r, weights)[0]],
        work=lambda key: refitting(given, weights, key),
        standalone=True,
    )

    q.ask(
        "least-squares",
        f"For comparison, find the ordinary least-squares estimate of ${symbol}$.",
        plain,
        hint="Ordinary least squares gives every point a weight of 1.",
        slips={RATIO: total(y) / total(x)} if is_slope else {SUM: total(y)},
        work=lambda key: [
            "With every weight equal to 1, the outlier pulls the estimate much further.",
            calc(
                r"b = \frac{\sum x_i y_i}{\sum x_i^2}",
                key,
                "{} / {}",
                sum_of("{} * {}", x, y),
                sum_of("{}^2", x),
            )
            if is_slope
            else calc("m", key, "{}", mean_of(y), decimals=True),
        ],
    )


def refitting(given: Given, w: Vec, key: Expr) -> Work:
    x, y = given.x, given.y
    if given.fit == "centre":
        name, top, bottom = (
            r"m = \frac{\sum w_i y_i}{\sum w_i}",
            sum_of("{} * {}", w, y),
            sum_of("{}", w),
        )
    else:
        name = r"b = \frac{\sum w_i x_i y_i}{\sum w_i x_i^2}"
        top, bottom = (
            sum_of("{} * {}", w, linalg.elementwise(x, y)),
            sum_of("{} * {}", w, linalg.elementwise(x, x)),
        )
    return [
        "The weighted sum is least where its derivative is zero.",
        calc(name, key, "{} / {}", top, bottom, decimals=True),
        "IRLS would now find new weights from this estimate, and repeat until it stops moving.",
    ]


FAMILY = Family(
    id="irls-step",
    title="A pass of IRLS",
    topic="robust",
    courses=("applied",),
    minutes=6,
    level=2,
    calculator=True,
    options={"fit": tuple(STORIES), "loss": tuple(WEIGHTS)},
    given=Given,
    draw=draw,
    pose=pose,
)
