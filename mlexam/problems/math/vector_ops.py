"""Add and scale vectors, and take their dot products."""

from sympy import Rational

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    calc,
    calc_array,
    require,
    sum_of,
    tex,
)
from mlexam.problems import needs
from mlexam.solvers.exact import total, vector
from mlexam.solvers.linalg import add, dot, elementwise, scale, subtract

ELEMENTWISE = Slip("elementwise", "Those are the products of matching entries. A sum adds them.")
DIFFERENCE = Slip("difference", "You subtracted. Add each entry, keeping its sign.")
FIRST_ONLY = Slip("first-only", "The number multiplies every entry, not only the first.")
SHIFTED = Slip("shifted", "You added the number to each entry. Multiply by it.")
PRODUCT_OF_SUMS = Slip("product-of-sums", "Multiply matching entries first, and then add.")
SIGNS_DROPPED = Slip("signs-dropped", "Keep the signs: a product with one minus sign is negative.")
NOT_SCALED = Slip("not-scaled", r"The first factor is $a\mathbf{x}$, and you used $\mathbf{x}$.")

X, Y = r"\mathbf{x}", r"\mathbf{y}"
MULTIPLES = ("-4", "-3", "-2", "3", "4", "5", "1/2", "-1/2", "3/2")
STORIES = (
    "Two examples in a dataset have these feature vectors.",
    "A robot arm makes two moves, each given by the turn of every joint.",
    "Two viewers score the same films, with negative scores for dislikes.",
    "A language model represents two words by these vectors.",
)


class Given(Givens, frozen=True):
    story: str
    x: Numbers
    y: Numbers
    a: Rational

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x y", 2, 6)


def draw(rng: Rng, dimensions: int) -> Given:
    a = Rational(rng.choice(MULTIPLES))
    x = [a.q * rng.nonzero(-4, 4) for _ in range(dimensions)]
    y = [rng.nonzero(-5, 5) for _ in range(dimensions)]
    require(any(u * v < 0 for u, v in zip(x, y, strict=True)), "a negative product")
    return Given(rng.choice(STORIES), x, y, a)


def pose(q: Question, given: Given) -> None:
    x, y, a = given.x, given.y, given.a
    q.show(given.story, rf"$${X} = {tex(x)}, \qquad {Y} = {tex(y)}$$")

    both = q.ask(
        "sum",
        f"Find ${X} + {Y}$.",
        add(x, y),
        hint="Work on one position at a time.",
        slips={ELEMENTWISE: elementwise(x, y), DIFFERENCE: subtract(x, y)},
        work=lambda key: [
            "Vectors add entry by entry.",
            calc_array(f"{X} + {Y}", key, [Terms("{} + {}", *p) for p in zip(x, y, strict=True)]),
        ],
    )

    multiple = q.ask(
        "multiple",
        f"Find $a{X}$ for $a = {tex(a)}$.",
        scale(a, x),
        hint="A multiple of a vector has as many entries as the vector.",
        slips={FIRST_ONLY: scale(a, x[:1]) + vector(x[1:]), SHIFTED: add(x, [a] * len(x))},
        work=lambda key: [
            "The number multiplies every entry.",
            calc_array(f"a{X}", key, [Terms("{} * {}", a, entry) for entry in x]),
        ],
    )

    q.ask(
        "dot",
        rf"Find ${X} \cdot {Y}$.",
        dot(x, y),
        hint="Pair the entries by position. The result is one number, not a list of products.",
        slips={
            PRODUCT_OF_SUMS: total(x) * total(y),
            SIGNS_DROPPED: total(map(abs, elementwise(x, y))),
        },
        work=lambda key: [
            "A dot product multiplies matching entries and adds the results, giving one number.",
            calc(rf"{X} \cdot {Y}", key, "{}", sum_of("{} * {}", x, y)),
        ],
        standalone=True,
    )

    combined = rf"(a{X}) \cdot ({X} + {Y})"
    q.ask(
        "combined",
        f"With the same $a$, find ${combined}$.",
        dot(multiple, both),
        hint="You have already found the vector in each bracket.",
        slips={NOT_SCALED: dot(x, both)},
        work=lambda key: [
            "Take the dot product of the two vectors found above.",
            calc(combined, key, "{}", sum_of("{} * {}", multiple, both)),
        ],
    )


FAMILY = Family(
    id="vector-ops",
    title="Vector operations",
    topic="math",
    courses=("foundations",),
    minutes=4,
    level=1,
    calculator=False,
    options={"dimensions": (2, 3, 4)},
    given=Given,
    draw=draw,
    pose=pose,
)
