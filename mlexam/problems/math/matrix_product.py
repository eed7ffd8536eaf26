"""Multiply two matrices in both orders, and regroup a longer product."""

from collections.abc import Sequence

from sympy import Matrix

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    calc,
    calc_array,
    choice,
    maybe,
    require,
    sum_of,
    tex,
)
from mlexam.problems import needs
from mlexam.solvers.exact import total
from mlexam.solvers.linalg import apply, columns, dot, multiply, product_shape

INNER_SIZES = Slip("inner-sizes", "The inner sizes must match, and the outer ones give the shape.")
TRANSPOSED = Slip("transposed", "You swapped rows and columns. The left factor gives the rows.")
ELEMENTWISE = Slip("elementwise", "You multiplied matching entries. Take a row times a column.")
ROW_BY_ROW = Slip("row-by-row", "Pair each row on the left with a column on the right, not a row.")
SWAPPED = Slip("swapped", "That is the product in the other order.")
REORDERED = Slip("reordered", "That is $BAC$. Factors may be regrouped, but not reordered.")
ALL_ONES = Slip("all-ones", "The identity has ones on its diagonal only, and changes nothing.")

UNDEFINED = "It is not defined."
STORIES = (
    "Two linear maps have these matrices.",
    "Two layers of a linear model have these weight matrices.",
    "Two steps that transform a feature vector are given by these matrices.",
)


class Given(Givens, frozen=True):
    """`factors` holds the shapes of M and N, and `entry` a row and a column, counted from 1."""

    story: str
    A: Sequence[Numbers]
    B: Sequence[Numbers]
    C: Numbers
    entry: tuple[int, int]
    factors: tuple[tuple[int, int], tuple[int, int]]
    offered: list[tuple[int, int]]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("A C", 2)
        need.length("B", 2, 4)
        need.columns("A", len(self.B))
        need.columns("B", 2)
        need.within("entry", 1, len(self.B))
        need.positive("factors offered")
        need.length("offered", 1, 6)
        (m, n), (p, r) = self.factors
        need(n == p or r == m, "factors can be multiplied in one order or the other")
        wanted = {(m, r), (n, p), (r, m)} if n == p else {(m, r), (p, n)}
        need(
            wanted <= set(self.offered),
            f"offered has {', '.join(str([*s]) for s in sorted(wanted))}",
        )


def draw(rng: Rng, inner: int) -> Given:
    A = [[rng.nonzero(-3, 4) for _ in range(inner)] for _ in range(2)]
    B = [rng.integers(2, -2, 3) for _ in range(inner)]
    if inner == 2 and rng.chance(50):  # pA + qI commutes with A
        p, q = rng.choice([-1, 1, 2]), rng.nonzero(-3, 3)
        B = [[p * A[i][j] + q * (i == j) for j in range(2)] for i in range(2)]
    require(all(map(any, B)) and max(abs(b) for row in B for b in row) < 7, "small, nonzero rows")
    m, n, p = rng.sample(range(2, 8), 3)
    factors = ((m, n), (n, p)) if rng.chance(75) else ((n, p), (m, n))
    C, (i, j) = [rng.nonzero(-2, 3), rng.nonzero(-2, 3)], rng.sample(range(1, inner + 1), 2)
    return Given(
        rng.choice(STORIES), A, B, C, (i, j), factors, rng.shuffled([(m, p), (p, m), (n, n)])
    )


def pose(q: Question, given: Given) -> None:
    A, B, C = Matrix(given.A), Matrix(given.B), given.C
    q.show(given.story, rf"$$A = {tex(A)}, \qquad B = {tex(B)}$$")

    AB = ask_product(q, "AB", A, B)
    if A.rows == A.cols:
        BA = ask_product(q, "BA", B, A)
        q.ask(
            "commute",
            "True or false: $AB = BA$ for these two matrices.",
            AB == BA,
            hint="Compare your two products, entry by entry.",
            work=lambda key: [
                "All four entries agree. Most pairs of matrices do not commute, but this one does."
                if key
                else "The two products differ. Matrix multiplication is not commutative."
            ],
            standalone=True,
        )
    else:
        ask_entry(q, B, A, *given.entry)

    result, reordered = apply(AB, C), apply(B, apply(A, C)) if A.rows == A.cols else None
    ones = apply(A, [total(apply(B, C))] * A.cols)
    q.ask(
        "regrouped",
        f"Let $C = {tex(Matrix(C))}$, and let $I$ be the ${A.cols} \\times {A.cols}$ identity "
        "matrix. Find $(AI)(BC)$.",
        result,
        hint="Simplify and regroup before you multiply, so that an earlier answer does the work.",
        slips={REORDERED: reordered if reordered != result else None, ALL_ONES: ones},
        work=lambda key: [
            "The identity changes nothing, so $AI = A$. Multiplication is associative, so "
            "$A(BC) = (AB)C$, and $AB$ is known.",
            calc_array("(AB)C", key, [sum_of("{} * {}", row, C) for row in AB.tolist()]),
        ],
        standalone=True,
    )
    ask_shape(q, given)


def ask_product(q: Question, name: str, left: Matrix, right: Matrix) -> Matrix:
    product = multiply(left, right)
    if left.shape == right.shape:
        swapped, by_rows = multiply(right, left), multiply(left, right.T)
        slips = {
            ELEMENTWISE: left.multiply_elementwise(right),
            ROW_BY_ROW: by_rows,
            SWAPPED: swapped,
        }
    else:
        slips = {TRANSPOSED: product.T}
    return q.ask(
        name.lower(),
        f"Find ${name}$.",
        product,
        points=2,
        hint=f"Each entry comes from one row of ${name[0]}$ and one column of ${name[1]}$.",
        slips={slip: value for slip, value in slips.items() if value != product},
        work=lambda key: [
            f"The entry in row $i$ and column $j$ is the dot product of row $i$ of ${name[0]}$ "
            f"with column $j$ of ${name[1]}$.",
            calc_array(
                name, key, [sum_of("{} * {}", r, c) for r in left.tolist() for c in columns(right)]
            ),
        ],
    )


def ask_entry(q: Question, B: Matrix, A: Matrix, i: int, j: int) -> None:
    row, column = B.tolist()[i - 1], columns(A)[j - 1]
    q.ask(
        "entry",
        f"Let $L = BA$. Find $l_{{{i}{j}}}$, its entry in row {i} and column {j}.",
        dot(row, column),
        hint="You need only one row of $B$ and one column of $A$.",
        slips={TRANSPOSED: dot(B.tolist()[j - 1], columns(A)[i - 1])},
        work=lambda key: [
            rf"$BA$ is ${B.rows} \times {A.cols}$, so it does not even have the shape of $AB$. "
            f"This entry is the dot product of row {i} of $B$ with column {j} of $A$.",
            calc(f"l_{{{i}{j}}}", key, "{}", sum_of("{} * {}", row, column)),
        ],
        standalone=True,
    )


def ask_shape(q: Question, given: Given) -> None:
    M, N = given.factors
    shape = maybe(lambda: product_shape(M, N))
    outer, inner = (M[0], N[1]), (M[1], N[0])
    q.ask(
        "shape",
        f"Another matrix $M$ is {size(M)}, and $N$ is {size(N)}. What is the shape of $MN$?",
        size(shape) if shape else UNDEFINED,
        kind=choice([*map(size, given.offered), UNDEFINED]),
        hint="Each row of $M$ has to be paired with a column of $N$. Compare their lengths.",
        slips={INNER_SIZES: size(inner), TRANSPOSED: size((N[1], M[0]))}
        if shape
        else {INNER_SIZES: size(outer), SWAPPED: size((N[0], M[1]))},
        work=lambda _: [
            f"A row of $M$ has {M[1]} entries, and a column of $N$ has {N[0]}. "
            + (
                f"They match, so $MN$ has the {M[0]} rows of $M$ and the {N[1]} columns of $N$."
                if shape
                else "They have no dot product, so $MN$ is not defined, although $NM$ is."
            )
        ],
    )


def size(shape: tuple[int, int]) -> str:
    return rf"${shape[0]} \times {shape[1]}$"


FAMILY = Family(
    id="matrix-product",
    title="Matrix products",
    topic="math",
    courses=("foundations",),
    minutes=6,
    level=1,
    calculator=False,
    options={"inner": (2, 3)},
    given=Given,
    draw=draw,
    pose=pose,
)
