"""Read joint, marginal and conditional probabilities from a two-way table."""

from typing import Annotated

from msgspec import Meta
from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    between_0_and_1,
    calc,
    grid,
    maybe,
    require,
    sum_of,
)
from mlexam.problems import needs
from mlexam.problems.patterns import partition
from mlexam.solvers import probability
from mlexam.solvers.exact import Scalar, divide, exact, total
from mlexam.solvers.linalg import scale

WITHIN_ROW = Slip("within-row", "That is a share of one row. A joint is a share of everything.")
ROW_TO_ONE = Slip("row-to-one", "It is the whole table that sums to one, not each row.")
COUNT = Slip("count", "That is a count. Divide it by the total of the table.")
WRONG_MARGINAL = Slip("wrong-marginal", "You added the wrong way. Sum over the other variable.")
JOINT = Slip("joint", "That is the joint. Divide it by the probability of what is given.")
REVERSED = Slip("reversed", "Divide by the probability of what is given, which is after the bar.")


class Story(Givens, frozen=True):
    cases: str
    variables: str
    rows: tuple[str, str]
    columns: tuple[str, str, str]


STORIES = (
    Story(
        "commutes",
        "the weather, $A$, and the way of travelling, $B$",
        ("dry", "wet"),
        ("bike", "bus", "car"),
    ),
    Story(
        "emails", "the type, $A$, and the length, $B$", ("spam", "ham"), ("short", "medium", "long")
    ),
    Story(
        "café orders",
        "the size, $A$, and the drink, $B$",
        ("small", "large"),
        ("tea", "coffee", "juice"),
    ),
    Story(
        "football matches",
        "a team's venue, $A$, and its result, $B$",
        ("home", "away"),
        ("win", "draw", "loss"),
    ),
)


Count = Annotated[
    int, Meta(description="For probabilities, give 0.15 as 15, and set counted = false.")
]


class Given(Givens, frozen=True):
    """Unless `counted`, the sheet shows each count's share of the total, and hides `cell`."""

    story: Story
    counts: list[list[Count]]
    cell: tuple[int, int]
    counted: bool

    def check(self) -> None:
        need = needs.Needs(self)
        need.distinct("story.rows story.columns")
        need.length("counts", 2)
        need.columns("counts", 3)
        need.within("counts", 0)
        need(self.cell[0] in range(2) and self.cell[1] in range(3), "cell is from [0, 0] to [1, 2]")


def draw(rng: Rng, table: str) -> Given:
    n = rng.choice([20, 25, 40, 50] if table == "counts" else [20, 25, 50])
    cells = partition(rng, n, 6)
    require(2 * max(cells) < n, "no cell holds half of the table")
    cell = rng.integer(0, 1), rng.integer(0, 2)
    return Given(rng.choice(STORIES), [cells[:3], cells[3:]], cell, table == "counts")


def pose(q: Question, given: Given) -> None:
    story, counts, (i, j) = given.story, given.counts, given.cell
    a, b = rf"A = \text{{{story.rows[i]}}}", rf"B = \text{{{story.columns[j]}}}"
    table, n = probability.joint_table(counts).tolist(), sum(map(sum, counts))
    others = [p for r, row in enumerate(table) for c, p in enumerate(row) if (r, c) != (i, j)]
    show(q, given, table)

    joint = q.ask(
        "joint",
        f"Find the joint probability $P({a}, {b})$.",
        table[i][j],
        hint="Compare one cell with the whole table."
        if given.counted
        else "The probabilities of the six cells sum to one.",
        slips={WITHIN_ROW: divide(counts[i][j], sum(counts[i])), COUNT: exact(counts[i][j])}
        if given.counted
        else {ROW_TO_ONE: 1 - total(table[i]) + table[i][j]},
        possible=between_0_and_1,
        work=lambda key: (
            [
                f"Both things hold in {counts[i][j]} of the {n} {story.cases}.",
                calc(f"P({a}, {b})", key, "{} / {}", counts[i][j], n),
            ]
            if given.counted
            else [
                "The cells cover every outcome once, so together they sum to one.",
                calc(f"P({a}, {b})", key, "1 - ({})", sum_of("{}", others), decimals=True),
            ]
        ),
    )
    table[i][j] = joint
    by_row, by_column = probability.marginals(table)

    def ask_marginal(name: str, event: str, cells: list[Expr], wrong: Expr) -> Expr:
        return q.ask(
            name,
            f"Find the marginal probability $P({event})$.",
            total(cells),
            hint="The other variable may take any of its values.",
            slips={WRONG_MARGINAL: wrong},
            possible=between_0_and_1,
            work=lambda key: [
                f"Marginalise: add up all the cells with ${event}$.",
                calc(f"P({event})", key, "({}) / {}", sum_of("{}", scale(n, cells)), n)
                if given.counted
                else calc(f"P({event})", key, "{}", sum_of("{}", cells), decimals=True),
            ],
        )

    def ask_conditional(name: str, event: str, known: str, marginal: Expr, other: Expr) -> None:
        asked = rf"P({event} \mid {known})"
        q.ask(
            name,
            f"Find ${asked}$.",
            divide(joint, marginal),
            hint="Keep only the cases in which the condition after the bar holds.",
            slips={JOINT: joint, REVERSED: maybe(lambda: divide(joint, other))},
            work=lambda key: [
                f"Given ${known}$, only that share of the table is left. "
                f"So divide the joint probability by $P({known})$.",
                calc(asked, key, "{} / {}", joint, marginal, decimals=True),
            ],
            standalone=True,
        )

    p_a = ask_marginal("row-marginal", a, table[i], by_column[j])
    p_b = ask_marginal("column-marginal", b, [row[j] for row in table], by_row[i])
    ask_conditional("given-row", b, a, p_a, p_b)
    ask_conditional("given-column", a, b, p_b, p_a)


def show(q: Question, given: Given, table: list[list[Expr]]) -> None:
    story, (i, j) = given.story, given.cell
    cells: list[list[Scalar]] = [list(row) for row in (given.counts if given.counted else table)]
    if given.counted:
        q.show(
            f"The table counts {sum(map(sum, given.counts))} {story.cases} by {story.variables}. "
            "One of them is picked at random."
        )
    else:
        cells[i][j] = "?"
        q.show(
            f"A model of {story.cases} gives the joint probabilities of {story.variables}. "
            "One entry is missing."
        )
    rows = {f"$A$ = {name}": row for name, row in zip(story.rows, cells, strict=True)}
    q.show(grid(["", *(f"$B$ = {name}" for name in story.columns)], rows, decimals=True))


FAMILY = Family(
    id="joint-table",
    title="Joint, marginal and conditional probability",
    topic="math",
    courses=("foundations",),
    minutes=5,
    level=1,
    calculator=False,
    options={"table": ("counts", "probabilities")},
    given=Given,
    draw=draw,
    pose=pose,
)
