"""A family small enough to mark in one's head, and ways to spoil it."""

from dataclasses import replace

from sympy import Rational

from mlexam.authoring import Family, Givens, Slip, label, nonnegative
from mlexam.solvers.exact import divide

PRODUCT = Slip("product", "Add them.")
UPSIDE_DOWN = Slip("upside-down", "Divide the other way.")
SIZE = label(["small", "large"])
EXPLAINED = {"hint": "Follow the prompt.", "work": lambda key: ["By arithmetic."]}


class Given(Givens, frozen=True):
    a: int
    b: int
    c: int


def draw(rng):
    return Given(rng.integer(3, 60), rng.integer(3, 60), rng.integer(20, 110))


def pose(q, given):
    a, b, c = given.a, given.b, given.c
    q.show(f"Let $a = {a}$, $b = {b}$ and $c = {c}$.")
    total = q.ask(
        "total",
        "Find $s = a + b$.",
        Rational(a + b),
        slips={PRODUCT: Rational(a * b)},
        possible=nonnegative,
        **EXPLAINED,
    )
    ratio = q.ask(
        "ratio",
        "Find $r = c / (s - 1)$.",
        divide(c, total - 1),
        slips={UPSIDE_DOWN: divide(total - 1, c)},
        **EXPLAINED,
    )
    pair = q.ask("pair", "Find $(2r, 3r)$.", [2 * ratio, 3 * ratio], points=2, **EXPLAINED)
    size = "large" if pair[0] > 2 else "small"
    q.ask("size", "Is $r$ large, that is, above 1?", size, kind=SIZE, **EXPLAINED)


TOY = Family(
    id="toy",
    title="A toy",
    topic="math",
    courses=("foundations",),
    minutes=5,
    level=1,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)


def spoilt(**changes):
    return replace(TOY, **changes)
