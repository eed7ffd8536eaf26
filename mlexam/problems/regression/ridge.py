"""Fit a line with a penalty on its squared weights, and compare it with the unpenalised fit."""

from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import gcd
from operator import mul

from sympy import Expr, Matrix

from mlexam.problems import needs
from mlexam.problems.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    calc,
    calc_array,
    labels,
    sum_of,
    symmetric_with_positive_diagonal,
    tex,
    vector,
    wide_table,
)
from mlexam.problems.authoring.notation import brief
from mlexam.problems.regression._fitting import STORIES, caution, inverting, weight_symbol
from mlexam.solvers import linalg, regression, ridge
from mlexam.solvers.exact import Vec, exact

NO_PENALTY = Slip("no-penalty", "That leaves out the penalty.")
HALF_DROPPED = Slip(
    "half-dropped", r"This penalty has $\lambda / 2$ in front of it, not $\lambda$."
)
HALVED = Slip("halved", r"This penalty has $\lambda$ in front of it, not $\lambda / 2$.")
OTHER_INTERCEPT = Slip("other-intercept", "Look again at whether this $J$ penalises the intercept.")
NO_DETERMINANT = Slip("no-determinant", "Divide by the determinant when you invert $A$.")

QUANTITIES = ("Sum of squared errors", "Penalty", "$J$")
NOTATION = r"The strength is often written $\alpha$, but it is not the learning rate."
FITS = ("ridge", "unpenalised")

Case = tuple[tuple[int, ...], tuple[int, ...], int]


class Given(Givens, frozen=True):
    """`order` is that of the `QUANTITIES` in the last part."""

    story: str
    weight: str
    x: Numbers
    y: Numbers
    strength: Number
    half_penalty: bool
    free_intercept: bool
    order: list[int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x y", 2, needs.FITS_A_PAGE)
        need.positive("strength")
        need.order("order", 3)
        plain = regression.least_squares(regression.design(self.x), self.y)
        need(any(plain[self.free_intercept :]), "y gives a weight for the penalty to shrink")


def draw(rng: Rng, course: str) -> Given:
    half, free = course == "foundations", course != "foundations"
    x, y, added = rng.choice(tidy_cases(free))
    strength, order = 2 * added if half else added, rng.shuffled(range(3))
    story, w = rng.choice(STORIES), weight_symbol(course)
    return Given(story, w, list(x), list(y), strength, half, free, order)


@cache
def tidy_cases(free_intercept: bool) -> list[Case]:
    """Each x, y and addition to the diagonal of XᵀX for which both fits are small and tidy."""

    def is_tidy(a: int, b: int, d: int, u: int, v: int, denominator: int) -> bool:
        det, tops = a * d - b * b, (d * u - b * v, a * v - b * u)
        return all(0 < abs(t) <= 6 * det for t in tops) and det // gcd(det, *tops) <= denominator

    rising = list(combinations_with_replacement(range(10), 3))
    cases: list[Case] = []
    for x, y in product(combinations(range(5), 3), rising + [y[::-1] for y in rising]):
        b, d, u, v = sum(x), sum(map(mul, x, x)), sum(y), sum(map(mul, x, y))
        is_line = (y[1] - y[0]) * (x[2] - x[0]) == (y[2] - y[0]) * (x[1] - x[0])
        if not is_line and is_tidy(3, b, d, u, v, 2):
            cases += [
                (x, y, added)
                for added in range(1, 7)
                if is_tidy(3 if free_intercept else 3 + added, b, d + added, u, v, 12)
            ]
    return cases


def pose(q: Question, given: Given) -> None:
    x, y, w, strength = given.x, given.y, given.weight, given.strength
    half, free = given.half_penalty, given.free_intercept
    X = regression.design(x).tolist()
    gram, moment = regression.gram(X), regression.moment(X, y)
    plain = linalg.solve(gram, moment)
    printed = [exact(brief(weight)) for weight in plain]  # rounded, unless they are short
    times = r"\frac{\lambda}{2}" if half else r"\lambda"
    squares = f"{w}_1^2" if free else f"({w}_0^2 + {w}_1^2)"
    q.show(
        given.story,
        wide_table({"$x$": x, "$y$": y}),
        f"Ridge regression fits $h(x) = {w}_0 + {w}_1 x$ by minimising",
        rf"$$J({w}) = \sum_i \left(y^{{(i)}} - h(x^{{(i)}})\right)^2 + {times} {squares},$$",
        rf"with strength $\lambda = {tex(strength)}$. The intercept is "
        f"{'not ' if free else ''}penalised. "
        f"With no penalty, least squares gives $({w}_0, {w}_1) = {tex(plain)}$.",
    )
    rivals = {HALF_DROPPED if half else HALVED: (not half, free), OTHER_INTERCEPT: (half, not free)}

    def loss(half: bool, free: bool, theta: Vec = plain) -> Expr:
        return ridge.loss(X, y, theta, strength, half_penalty=half, free_intercept=free)

    def system(half: bool, free: bool) -> Matrix:
        return ridge.system(X, strength, half_penalty=half, free_intercept=free)

    q.ask(
        "loss",
        "Find $J$ at the unpenalised weights.",
        loss(half, free),
        points=2,
        hint="Add up the squared errors of that line, and then add the penalty.",
        slips={NO_PENALTY: regression.loss(X, y, plain)} | {s: loss(*c) for s, c in rivals.items()},
        also=[] if printed == plain else [loss(half, free, printed)],
        work=lambda key: scoring(given, plain, key),
        standalone=True,
    )

    A = q.ask(
        "system",
        rf"Setting the gradient of $J$ to zero, and dividing by 2, gives $A {w} = X^\top y$, where "
        "$X$ has a row $(1, x)$ for each example. Find $A$.",
        system(half, free),
        points=2,
        hint=r"Without the penalty it is $X^\top X$. Differentiate the penalty to see "
        "what it adds.",
        slips={NO_PENALTY: gram} | {slip: system(*rule) for slip, rule in rivals.items()},
        possible=symmetric_with_positive_diagonal,
        work=lambda key: [
            rf"The squared errors have gradient $2 (X^\top X {w} - X^\top y)$. The penalty adds "
            rf"${'' if half else 2} \lambda {w}_j$ for each weight in it. After dividing by 2, "
            f"${times}$ is added to {'the last entry' if free else 'each entry'} of the diagonal.",
            r"The entries of $X^\top X$ are the number of examples, $\sum x$ and $\sum x^2$.",
            f"$$A = {tex(gram)} + {tex(key - gram)} = {tex(key)}$$",
        ],
    )

    solution = linalg.solve(A, moment)
    q.ask(
        "theta",
        f"Find the ridge weights $({w}_0, {w}_1)$.{caution(A, moment)}",
        solution,
        points=3,
        kind=vector([f"${w}_0$", f"${w}_1$"]),
        hint=r"Find $X^\top y$. Then invert $A$, or eliminate.",
        slips={NO_PENALTY: plain, NO_DETERMINANT: linalg.scale(linalg.determinant(A), solution)},
        work=lambda key: [
            rf"The weights are ${w} = A^{{-1}} X^\top y$. The penalty does not change $X^\top y$.",
            calc_array(r"X^\top y", moment, [sum_of("{}", y), sum_of("{} * {}", x, y)]),
            *inverting(w, "A", A, moment, key),
        ],
        standalone=True,
    )

    q.ask(
        "comparison",
        "Which of the two fits has the smaller value of each quantity? You need not calculate.",
        [FITS[i == 0] for i in given.order],
        kind=labels([QUANTITIES[i] for i in given.order], FITS),
        hint="Ask what each fit was chosen to minimise.",
        work=lambda key: [
            "The unpenalised fit has the least squared error of any line, and the ridge fit has "
            "the least $J$. Since ridge has more error but a smaller total, its penalty is smaller."
        ],
    )


def scoring(given: Given, theta: Vec, loss: Expr) -> Work:
    misses = regression.errors(regression.design(given.x), given.y, theta)
    times = Terms("{} / 2" if given.half_penalty else "{}", given.strength)
    squares = sum_of("{}^2", theta[1:] if given.free_intercept else theta)
    return [
        *([NOTATION] if given.half_penalty else []),
        f"The line predicts ${tex(linalg.add(misses, given.y))}$. Square its errors, and add "
        "the penalty.",
        calc("J", loss, "{} + {} * {}", sum_of("{}^2", linalg.scale(-1, misses)), times, squares),
    ]


FAMILY = Family(
    id="ridge",
    title="Ridge regression",
    topic="regression",
    courses=("foundations", "applied"),
    minutes=9,
    level=3,
    calculator=False,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
