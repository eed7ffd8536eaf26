"""The squared, absolute and Huber losses of one fit, and how an outlier moves each."""

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    arithmetic,
    calc,
    nonnegative,
    numeral,
    sum_of,
    table,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.solvers import linalg, metrics, robust
from mlexam.solvers.exact import Vec, exact, total

FLIPPED = Slip("flipped", "Here a residual is the prediction minus the true value.")
MEAN = Slip("mean", "That is the mean. This part asks for the total.")
HALVED = Slip("halved", "The squared loss here is $r^2$, with no half.")
SIGNS_KEPT = Slip("signs-kept", "Use the size of each residual, whatever its sign.")
WRONG_BRANCH = Slip("wrong-branch", "Small residuals are squared, and large ones count linearly.")
NEVER_LINEAR = Slip("never-linear", r"Beyond $\delta$, use the linear branch.")
NO_OFFSET = Slip("no-offset", r"Subtract $\delta/2$ in the linear branch, so that the two meet.")
NO_DELTA = Slip("no-delta", r"The linear branch is multiplied by $\delta$.")
NO_HALF = Slip("no-half", "The quadratic branch is half of $r^2$.")
NEW_LOSS = Slip("new-loss", "Those are the example's new losses. Subtract its old ones.")
STEP_SQUARED = Slip("step-squared", "Subtract the squares. Do not square the change.")

STORIES = (
    "A model predicts how many minutes five deliveries take.",
    "A model predicts the midday temperature on five days.",
    "A model predicts how many bicycles are hired at five stations.",
    "A model predicts the rents of five flats, in hundreds of pounds.",
)
LOSSES = ("squared", "absolute", "huber")


class Given(Givens, frozen=True):
    story: str
    y: Numbers
    predicted: Numbers
    delta: Number
    outlier: int  # an index
    moved: Number  # that example's y, further from its prediction

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("y predicted", 2, 9)
        need.positive("delta")
        need.index("outlier", len(self.y))
        others = metrics.residuals(self.y, self.predicted)
        r = others.pop(self.outlier)
        is_far = all(abs(r) > abs(x) for x in [exact(self.delta), *others]) and any(others)
        need(
            is_far,
            "outlier is the index of the largest residual, which is beyond delta, and is not the "
            "only one",
        )
        need((self.y[self.outlier] - self.moved) * r > 0, "moved takes the outlier further out")


def draw(rng: Rng) -> Given:
    delta, side = rng.integer(2, 3), rng.choice([-1, 1])
    sizes = [rng.integer(8, 12), delta + rng.integer(1, 2), 1, *rng.integers(2, 0, delta)]
    signs = [side, -side, *(rng.choice([-1, 1]) for _ in range(3))]
    order, predicted = rng.shuffled(range(5)), rng.integers(5, 18, 30)
    y = [p - sizes[i] * signs[i] for p, i in zip(predicted, order, strict=True)]
    worst = order.index(0)
    return Given(
        rng.choice(STORIES), y, predicted, delta, worst, y[worst] - side * rng.integer(2, 5)
    )


def pose(q: Question, given: Given) -> None:
    n, delta, worst = len(given.y), given.delta, given.outlier
    examples = range(1, n + 1)
    q.show(
        given.story,
        wide_table(
            {"Example $i$": examples, "True $y_i$": given.y, "Predicted $f(x_i)$": given.predicted}
        ),
        "For a residual $r$, the squared loss is $r^2$, the absolute loss is $|r|$, and the Huber "
        rf"loss is $H(r)$ below. Use the threshold $\delta = {tex(delta)}$.",
        r"$$H(r) = \begin{cases} r^2/2 & \text{if } |r| \le \delta, \\ "
        r"\delta \, (|r| - \delta/2) & \text{otherwise.} \end{cases}$$",
    )

    true = metrics.residuals(given.y, given.predicted)
    r = q.ask(
        "residuals",
        "Find the residuals $r_i = f(x_i) - y_i$.",
        true,
        kind=vector([f"$r_{i}$" for i in examples]),
        hint="Subtract each true value from its prediction, and keep the sign.",
        slips={FLIPPED: linalg.scale(-1, true)},
        possible=lambda found: len(set(map(abs, found))) > 1,
        work=lambda key: [
            ", ".join(
                arithmetic(value, "{} - {}", p, y)
                for value, p, y in zip(key, given.predicted, given.y, strict=True)
            )
            + "."
        ],
    )

    squared, absolute = (total(robust.loss(value, name) for value in r) for name in LOSSES[:2])
    totals = q.ask(
        "totals",
        "Find the total squared loss and the total absolute loss.",
        [squared, absolute],
        kind=vector(["squared", "absolute"]),
        hint="Apply each loss to every residual, then add.",
        slips={
            MEAN: [squared / n, absolute / n],
            HALVED: [squared / 2, absolute],
            SIGNS_KEPT: [squared, total(r)],
        },
        work=lambda key: [
            f"Example {worst + 1}, the outlier, has a larger share of the first total than of "
            "the second.",
            calc(r"\sum r_i^2", squared, "{}", sum_of("{}^2", r)),
            calc(r"\sum |r_i|", absolute, "{}", sum_of("{}", map(abs, r))),
        ],
        possible=nonnegative,
    )

    def branches(small: Vec, large: Vec) -> Vec:
        return [a if abs(v) <= delta else b for v, a, b in zip(r, small, large, strict=True)]

    half = exact(delta) / 2
    quadratic, linear = [v**2 / 2 for v in r], [delta * (abs(v) - half) for v in r]
    each = q.ask(
        "huber",
        "Find the Huber loss of each example.",
        [robust.loss(value, "huber", delta) for value in r],
        kind=vector([f"$H(r_{i})$" for i in examples]),
        points=2,
        possible=nonnegative,
        hint=r"Compare the size of each residual with $\delta$ to choose its branch.",
        slips={
            WRONG_BRANCH: branches(linear, quadratic),
            NEVER_LINEAR: quadratic,
            NO_OFFSET: branches(quadratic, [delta * abs(v) for v in r]),
            NO_DELTA: branches(quadratic, [abs(v) - half for v in r]),
            NO_HALF: branches([v**2 for v in r], linear),
            SIGNS_KEPT: [v**2 / 2 if v <= delta else delta * (v - half) for v in r],
        },
        work=lambda key: [
            r"The loss is quadratic up to $\delta$, and then goes on as a straight line.",
            table(
                {
                    "$r_i$": r,
                    "Branch": ["quadratic" if abs(v) <= delta else "linear" for v in r],
                    "$H(r_i)$": [
                        arithmetic(h, "{}", huber(v, delta), decimals=True)
                        for v, h in zip(r, key, strict=True)
                    ],
                }
            ),
        ],
    )

    def losses(residual: Expr) -> Vec:
        return [robust.loss(residual, name, delta) for name in LOSSES]

    moved = exact(given.predicted[worst] - given.moved)
    old, new = losses(r[worst]), losses(moved)
    rises = linalg.subtract(new, old)
    # After a slip, a student may move their own residual, or subtract their own earlier losses.
    shifted = losses(abs(r[worst]) + abs(given.moved - given.y[worst]))
    by_totals = linalg.add(rises[:2], linalg.subtract([squared, absolute], totals))
    by_huber = new[2] - each[worst]
    q.ask(
        "rises",
        f"Suppose that $y_{worst + 1}$ were {numeral(given.moved)}, with the predictions "
        "unchanged. By how much would the total of each of the three losses rise?",
        rises,
        kind=vector(["squared", "absolute", "Huber"]),
        points=2,
        hint="Only one residual changes. Compare its losses before and after.",
        slips={NEW_LOSS: new, STEP_SQUARED: [rises[1] ** 2, *rises[1:]]},
        also=[linalg.subtract(shifted, old), [*rises[:2], by_huber], [*by_totals, by_huber]],
        work=lambda key: [
            f"Only $r_{worst + 1}$ changes, from ${tex(r[worst])}$ to ${tex(moved)}$.",
            wide_table(
                {
                    "Squared": [arithmetic(key[0], "{}^2 - {}^2", abs(moved), abs(r[worst]))],
                    "Absolute": [arithmetic(key[1], "{} - {}", new[1], old[1])],
                    "Huber": [
                        arithmetic(key[2], "{} - {}", huber(moved, delta), old[2], decimals=True)
                    ],
                }
            ),
            "The squared loss rises ever faster, so an outlier can drag a least-squares fit as far "
            "as it likes. The other two rise at a fixed rate, which limits its pull.",
        ],
    )


def huber(r: Expr, delta: Number) -> Terms:
    if abs(r) <= delta:
        return Terms("0.5 * {}^2", r)
    return Terms("{} * ({} - {})", delta, abs(r), exact(delta) / 2)


FAMILY = Family(
    id="robust-loss",
    title="Robust losses",
    topic="robust",
    courses=("applied",),
    minutes=6,
    level=1,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
