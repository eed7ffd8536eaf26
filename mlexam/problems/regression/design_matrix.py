"""Write a table as X and y, and decide whether the normal equation can be used."""

from collections.abc import Sequence
from itertools import combinations

from sympy import Matrix

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    label,
    matching,
    require,
    table,
    tex,
)
from mlexam.problems import needs
from mlexam.solvers import linalg, regression

NO_ONES = Slip("no-ones", "Include the column of ones, for $x_0 = 1$.")
ONES_LAST = Slip("ones-last", r"The ones go with $\theta_0$, so they are the first column.")
TRANSPOSED = Slip("transposed", "$X$ has a row for each example and a column for each weight.")
OUTER = Slip("outer", r"That is the size of $X X^\top$. The product $X^\top X$ pairs up columns.")

# The story, the target and its range, and features that suit small whole numbers.
STORIES = (
    (
        "An agent predicts the rent of a flat.",
        "Rent",
        (40, 95),
        ("Floor", "Age (years)", "Windows", "Km to centre"),
    ),
    (
        "A garage predicts the hours that a repair takes.",
        "Hours",
        (10, 40),
        ("Age (years)", "Faults", "Parts", "Past visits"),
    ),
    (
        "A teacher predicts a student's exam mark.",
        "Mark",
        (45, 95),
        ("Labs done", "Hours of study", "Quizzes", "Absences"),
    ),
    (
        "A grower predicts the fruit that a tree bears.",
        "Fruit",
        (30, 90),
        ("Age (years)", "Height (m)", "Feeds", "Frosts"),
    ),
)


class Given(Givens, frozen=True):
    """`position` is the target's column, and `larger` the (m, n) that `sizes` are offered for."""

    story: str
    names: list[str]
    examples: Sequence[Numbers]
    target: str
    y: Numbers
    position: int
    larger: tuple[int, int]
    sizes: list[tuple[int, int]]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("names", 1, 6)
        need.length("examples y", 2, needs.FITS_A_PAGE)
        need.columns("examples", len(self.names))
        need(all(map(any, zip(*self.examples, strict=True))), "examples has no column of zeros")
        need(len({*self.names, self.target}) > len(self.names), "names and target all differ")
        need.index("position", len(self.names) + 1)
        need.within("larger", 2)
        need.length("sizes", 1, 8)
        m, n = self.larger
        wanted = {(m, n), (m, n + 1), (n + 1, m), (n, n), (n + 1, n + 1), (m, m)}
        need(wanted <= set(self.sizes), f"sizes has {', '.join(str([*s]) for s in sorted(wanted))}")


def draw(rng: Rng) -> Given:
    story, target, span, names = rng.choice(STORIES)
    case = "independent" if rng.chance(50) else rng.choice(["wide", "wide", "line", "line", "sum"])
    shapes = {"wide": [(4, 4), (3, 3)], "line": [(3, 2), (4, 2), (4, 3)], "sum": [(4, 3)]}
    m, n = rng.choice(shapes.get(case, [(3, 2), (4, 2), (4, 3)]))
    columns = [rng.sample(range(1, 7), m) for _ in range(n)]
    if case == "line":
        start, slope = rng.choice([(0, 2), (0, 3), (2, 1), (3, 1), (8, -1), (10, -1)])
        columns[-1] = [start + slope * value for value in columns[0]]
    if case == "sum":
        columns[2] = [a + b for a, b in zip(columns[0], columns[1], strict=True)]
    examples = [list(row) for row in zip(*rng.shuffled(columns), strict=True)]
    if case == "independent":
        require(regression.rank(regression.design(examples)) > n, "independent columns")
    y = rng.sample(range(*span), m)
    M, N = 10 * rng.integer(3, 50), rng.integer(5, 12)
    sizes = rng.shuffled([(M, N), (M, N + 1), (N + 1, M), (N, N), (N + 1, N + 1), (M, M)])
    position = rng.choice([0, n, n])
    return Given(story, list(names[:n]), examples, target, y, position, (M, N), sizes)


def pose(q: Question, given: Given) -> None:
    X = regression.design(given.examples)
    columns = list(zip(given.names, zip(*given.examples, strict=True), strict=True))
    columns.insert(given.position, (given.target, tuple(given.y)))
    q.show(
        rf"{given.story} The model is $h_\theta(x) = \theta^\top x$, with $x_0 = 1$ for the "
        r"intercept, and is to be fitted by $\theta = (X^\top X)^{-1} X^\top y$. Keep the "
        "examples and the features in the order of the table.",
        table(dict(columns)),
    )
    q.ask(
        "design",
        "Write down the design matrix $X$.",
        X,
        hint="Each example is a row, which starts with $x_0$. The target is not a feature.",
        slips={
            NO_ONES: Matrix(given.examples),
            ONES_LAST: Matrix([[*row, 1] for row in given.examples]),
            TRANSPOSED: X.T,
        },
        work=lambda key: [
            "Each row is a 1 and then one example's features. The column "
            f"“{given.target}” stays out."
        ],
        standalone=True,
    )
    q.ask(
        "targets",
        "Write down $y$.",
        list(given.y),
        hint="Look for the column that the model is to predict.",
        work=lambda key: [
            f"It is the column “{given.target}”, with one entry for each row of $X$."
        ],
        standalone=True,
    )

    invertible = regression.rank(X) == X.cols
    q.ask(
        "invertible",
        r"Is $X^\top X$ invertible? You need not multiply it out.",
        invertible,
        kind=label([True, False], ["invertible", "not invertible"]),
        points=2,
        hint="Ask whether any column of $X$, counting the ones, can be made from the others.",
        work=lambda key: [
            r"$X^\top X$ is invertible exactly when the columns of $X$ are independent: none is "
            "a sum of multiples of the others.",
            *(independent(X) if key else dependent(X)),
        ],
        standalone=True,
    )

    m, n = given.larger
    q.ask(
        "shapes",
        f"Another data set has {m} examples, each with {n} measured features and a target. For "
        r"the same kind of model, what size is each matrix, as rows by columns?",
        sized((m, n + 1), (n + 1, n + 1)),
        kind=matching(["$X$", r"$X^\top X$"], sized(*given.sizes)),
        hint="Count the weights. A product has the rows of its first factor and the columns "
        "of its second.",
        slips={
            NO_ONES: sized((m, n), (n, n)),
            TRANSPOSED: sized((n + 1, m), (m, m)),
            OUTER: sized((m, n + 1), (m, m)),
        },
        work=lambda key: [
            rf"With the column of ones, $X$ is ${m} \times {n + 1}$. So $X^\top$ is "
            rf"${n + 1} \times {m}$, and $X^\top X$ is ${n + 1} \times {n + 1}$."
        ],
    )


def sized(*shapes: tuple[int, int]) -> list[str]:
    return [rf"${rows} \times {columns}$" for rows, columns in shapes]


def independent(X: Matrix) -> Work:
    first, *rest = X.tolist()
    gaps = [linalg.subtract(row, first)[1:] for row in rest]
    square = next(rows for rows in combinations(gaps, X.cols - 1) if linalg.determinant(rows) != 0)
    return [
        "Subtract the first example from the others, which clears the column of ones. Among "
        f"the differences in the features, these {len(square)} rows have a nonzero determinant:",
        rf"$$\det {tex(Matrix(square))} = {tex(linalg.determinant(square))}$$",
        "So the columns are independent, and the normal equation has one solution.",
    ]


def dependent(X: Matrix) -> Work:
    ending = r"Many $\theta$ fit equally well, and the formula cannot be used."
    if X.rows < X.cols:
        return [
            f"With {X.rows} rows, at most {X.rows} of the {X.cols} columns can be independent. "
            f"{ending} It needs at least as many examples as weights. Software may still print an "
            "inverse, but only because of rounding error."
        ]
    rows, columns = X.tolist(), linalg.columns(X)
    j = next(j for j in range(1, X.cols) if regression.rank(columns[: j + 1]) <= j)
    multiples = regression.least_squares([row[:j] for row in rows], columns[j])
    terms = [
        f"{'+' if c > 0 else '-'} {'' if abs(c) == 1 else tex(abs(c))} x_{k}"
        for k, c in enumerate(multiples)
        if c != 0
    ]
    return [
        f"Call the columns $x_0$ to $x_{X.cols - 1}$. In every row, "
        f"$x_{j} = {' '.join(terms).removeprefix('+ ')}$. {ending}"
    ]


FAMILY = Family(
    id="design-matrix",
    title="The design matrix",
    topic="regression",
    courses=("foundations",),
    minutes=5,
    level=2,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
