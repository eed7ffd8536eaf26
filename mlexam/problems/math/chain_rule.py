"""Differentiate a composite function by the chain rule."""

import re

from sympy import Expr, Symbol

from mlexam import answers
from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    expression,
    formula,
    maybe,
    require,
    tex,
    tidy,
    typeset,
)
from mlexam.authoring.question import Redraw
from mlexam.problems import needs
from mlexam.solvers.calculus import chain, compose, derivative, value_at

UNCHANGED = Slip("not-differentiated", "That is the function itself. Differentiate it.")
CONSTANT_KEPT = Slip("constant-kept", "A constant term has derivative zero.")
INNER_DROPPED = Slip("inner-dropped", "Multiply by the inner derivative, $dy/dx$, as well.")
OUTER_AT_X = Slip(
    "outer-at-x", "The outer derivative is taken at $y$. Put in $y$'s formula, not $x$."
)
ADDED = Slip("added", "The chain rule multiplies the two derivatives.")
VALUE_OF_Z = Slip("value-of-z", "That is $z$ at the point. Put the point into its derivative.")

x, y = Symbol("x"), Symbol("y")

# Each outer function, values of y at which its derivative is rational, and the rule for it.
POWER = "Bring the power down as a factor, and lower it by one"
OUTERS = (
    ("{}y^2", (-3, -2, 2, 3), f"{POWER}."),
    ("{}y^3", (-2, -1, 2), f"{POWER}."),
    ("{}y^4", (-1, 1, 2), f"{POWER}."),
    ("{}e^y", (0,), "The exponential $e^y$ is its own derivative."),
    ("{}e^(-y)", (0,), "The derivative of $e^{-y}$ is $-e^{-y}$."),
    ("{}ln(y)", (2, 3, 4, 5), r"The derivative of $\ln y$ is $1/y$."),
    ("{}sqrt(y)", (4, 9), rf"{POWER}, with $\sqrt{{y}} = y^{{1/2}}$."),
    ("{}y^(-1)", (2, 3), f"{POWER}."),
)
STORIES = (
    "In a small model, a loss $z$ depends on an output $y$, which depends on a weight $x$.",
    "A signal $x$ passes through two stages. The first gives $y$, and the second gives $z$.",
    "A score $z$ is computed from a feature $y$, which is computed from an input $x$.",
)


class Given(Givens, frozen=True):
    story: str
    outer: str
    rule: str
    inner: str
    point: Number

    def check(self) -> None:
        need = needs.Needs(self)
        need.within("point", -10, 10)
        for name, text, variable in (("outer", self.outer, y), ("inner", self.inner, x)):
            need(len(text) <= 40 and text.count("^") <= 3, f"{name} is a short formula")
            try:
                read = answers.read("expression", text)
            except answers.Unreadable as error:
                raise Redraw(f"{name} is a modest formula. {str(error).rstrip('.')}") from None
            is_modest = expression(variable).value(read, variable) is not None
            need(is_modest, f"{name} is a modest formula in {variable}")
        terms = re.fullmatch(r"(?:[-+*\d ]|x(?:\^\d(?!\d))?)+", self.inner.replace("**", "^"))
        need(terms, "inner is a sum of terms such as 3x^2")
        middle = value_at(formula(self.inner), x, self.point)
        need(abs(middle) <= 100, "inner is within ±100 at point")
        z = maybe(lambda: value_at(formula(self.outer), y, middle))
        need(z is not None, "point is one at which z has a value")


def draw(rng: Rng) -> Given:
    outer, targets, rule = rng.choice(OUTERS)
    point = rng.nonzero(-2, 3)
    varying = rng.integer(1, 3) * x ** rng.integer(2, 3) + rng.integer(-4, 4) * x
    constant = rng.choice(targets) - value_at(varying, x, point)
    require(0 < abs(constant) < 10, "a small constant term")
    inner = str(varying + constant).replace("**", "^")
    return Given(rng.choice(STORIES), outer.format(rng.choice(["", 2, 3, 5])), rule, inner, point)


def pose(q: Question, given: Given) -> None:
    outer, inner, point = formula(given.outer), formula(given.inner), given.point
    q.show(given.story, rf"$$z = {typeset(given.outer)}, \qquad y = {typeset(given.inner)}$$")

    slope = derivative(outer, y)
    dz_dy = q.ask(
        "outer",
        r"Find $\frac{dz}{dy}$.",
        slope,
        kind=expression(y),
        hint="Treat $y$ as the variable, and forget $x$ for now.",
        also=[compose(slope, y, inner)],
        slips={UNCHANGED: outer if outer != slope else None},
        work=lambda key: [given.rule, rf"$$\frac{{dz}}{{dy}} = {tex(key)}$$"],
    )

    dy_dx = q.ask(
        "inner",
        r"Find $\frac{dy}{dx}$.",
        derivative(inner, x),
        kind=expression(x),
        hint="Differentiate one term at a time.",
        slips={CONSTANT_KEPT: maybe(lambda: derivative(inner, x) + value_at(inner, x, 0))},
        work=lambda key: [
            "Each term $ax^n$ gives $nax^{n-1}$, and the constant gives nothing.",
            rf"$$\frac{{dy}}{{dx}} = {tex(key)}$$",
        ],
    )

    at_y = compose(dz_dy, y, inner)
    dz_dx = q.ask(
        "chain",
        r"Find $\frac{dz}{dx}$ in terms of $x$. You need not expand it.",
        chain(dz_dy, y, inner, dy_dx),
        kind=expression(x),
        points=2,
        hint="Combine your two derivatives, then replace $y$ by its formula.",
        slips={INNER_DROPPED: at_y, OUTER_AT_X: chain(dz_dy, y, x, dy_dx), ADDED: at_y + dy_dx},
        work=lambda _: [
            "A change in $x$ is scaled by each stage in turn, so the two rates multiply.",
            rf"$$\frac{{dz}}{{dx}} = \frac{{dz}}{{dy}} \frac{{dy}}{{dx}} = "
            rf"{tex(at_y)} \cdot \left({tex(dy_dx)}\right)$$",
        ],
    )

    value = value_at(dz_dx, x, point)
    from_factors = maybe(lambda: value_at(at_y * dy_dx, x, point))
    q.require(tidy(value, size=300) and value != 0, "a small value that is not zero")
    q.ask(
        "value",
        rf"Evaluate $\frac{{dz}}{{dx}}$ at $x = {tex(point)}$.",
        value,
        hint="Work out $y$ at that point first.",
        also=[] if from_factors is None else [from_factors],
        slips={VALUE_OF_Z: maybe(lambda: value_at(compose(outer, y, inner), x, point))},
        work=lambda key: evaluating(key, point, inner, dz_dy, dy_dx),
    )


def evaluating(key: Expr, point: Number, inner: Expr, dz_dy: Expr, dy_dx: Expr) -> Work:
    middle = value_at(inner, x, point)
    first, second = value_at(dz_dy, y, middle), value_at(dy_dx, x, point)
    return [
        f"At $x = {tex(point)}$, $y = {tex(middle)}$. So $dz/dy = {tex(dz_dy)} = {tex(first)}$ and "
        f"$dy/dx = {tex(dy_dx)} = {tex(second)}$ there.",
        calc(r"\frac{dz}{dx}", key, "{} * {}", first, second),
    ]


FAMILY = Family(
    id="chain-rule",
    title="The chain rule",
    topic="math",
    courses=("foundations",),
    minutes=5,
    level=2,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
