"""Summaries of a sample with and without its outlier, and which of them are robust."""

from typing import Literal

from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    listed,
    numeral,
    require,
    select,
    series,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.solvers import statistics
from mlexam.solvers.exact import Vec, exact

UNSORTED = Slip("unsorted", "Sort the values before you count along them.")
POSITION = Slip("position", "That is the position in the sorted list. Give the value there.")
FROM_ZERO = Slip("from-zero", "The smallest value is at position 1, not at position 0.")
NOT_BETWEEN = Slip("not-interpolated", "The position is not whole, so go part of the way up.")
OLD_N = Slip("old-n", "One value has gone, so the mean divides by $n - 1$.")
ONLY_MEAN = Slip("only-mean", "The extremes, and so the range, are not robust either.")

Rule = Literal["linear", "weibull", "inverted_cdf"]
BETWEEN = "Between two positions, interpolate linearly."
RULES = {
    "linear": (f"$1 + (n - 1)p$. {BETWEEN}", "1 + ({} - 1) * {}"),
    "weibull": (f"$(n + 1)p$. {BETWEEN}", "({} + 1) * {}"),
    "inverted_cdf": ("$np$, rounded up if it is not whole.", "{} * {}"),
}
STORIES = (
    "A sensor logs {} temperatures, in degrees",
    "A courier times {} deliveries, in minutes",
    "A clerk types in the masses of {} crates, in kilograms",
    "A camera measures the speeds of {} cyclists, in kilometres an hour",
)
SUMMARY = vector(["mean", "median", "range"])


class Given(Givens, frozen=True):
    story: str
    x: Numbers
    outlier: Number
    worse: Number
    p: Rational
    rule: Rule

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x", 3, 20)
        need(self.x.count(self.outlier) == 1, "outlier is in x once")
        clean, both = [v for v in self.x if v != self.outlier], (self.outlier, self.worse)
        is_beyond = min(both) > max(clean) or max(both) < min(clean)
        need(
            is_beyond and self.worse != self.outlier,
            "outlier and worse differ, and are both above or both below the rest of x",
        )
        need.probability("p")
        position = statistics.quantile_position(len(self.x), self.p, self.rule)
        need(1 <= position <= len(self.x), "p gives a position within x")


def draw(rng: Rng, rule: Rule) -> Given:
    n, high = rng.integer(7, 8), rng.chance(70)
    # The mean is whole both with the outlier and without it.
    centre = rng.integer(12, 20) if high else 3 * n + rng.integer(2, 6)
    outlier = centre + n * (rng.integer(5, 9) if high else -3)
    offsets = rng.summing_to_zero(n - 1, 8)
    require(len(set(offsets)) >= n - 2, "at most one repeated value")
    x = rng.shuffled([outlier, *(centre + d for d in offsets)])
    p = Rational(rng.choice([20, 25, 30, 40, 60, 70, 75, 80] + [10, 90] * (rule != "weibull")), 100)
    return Given(rng.choice(STORIES).format(n), x, outlier, 10 * outlier if high else 0, p, rule)


def pose(q: Question, given: Given) -> None:
    x, n, p, rule = given.x, len(given.x), given.p, given.rule
    q.show(f"{given.story}: ${series(x)}$. The value {numeral(given.outlier)} is a mistake.")

    mean, median, spread = summary(x)
    middle = statistics.mean(x[(n - 1) // 2 : n // 2 + 1])
    first = q.ask(
        "summary",
        f"Find the mean, the median and the range (largest minus smallest) of all {n} values. "
        "The median of an even number of values is the mean of the middle two.",
        [mean, median, spread],
        kind=SUMMARY,
        points=2,
        hint="Sort the values first.",
        slips={UNSORTED: [mean, middle, spread]},
        possible=lambda found: min(x) < found[0] < max(x),
        work=lambda key: summarising(x, key),
    )

    name, position = f"${tex(p, decimals=True)}$-quantile", statistics.quantile_position(n, p, rule)
    key, i = statistics.quantile(x, p, rule), int(position)
    between = position != i
    q.require(
        not between or all(2 * abs(key - value) > 1 for value in x),
        "an interpolated quantile that does not round to one of the values",
    )
    q.ask(
        "quantile",
        f"Find the {name} of all {n} values. Number them from 1 in increasing order, and take the "
        f"$p$-quantile to be the value at position {RULES[rule][0]}",
        key,
        points=2,
        hint="Find the position first, then read the sorted list there.",
        slips={
            UNSORTED: read(x, position),
            POSITION: position,
            NOT_BETWEEN: exact(sorted(x)[i - 1]) if between else None,
            FROM_ZERO: read(sorted(x), position + 1) if position + 1 <= n else None,
        },
        work=lambda key: locating(given, position, key),
        standalone=True,
    )

    clean = [value for value in x if value != given.outlier]
    new_mean, *rest = summary(clean)
    q.ask(
        "cleaned",
        f"Leave out the {numeral(given.outlier)}, and find the mean, the median and the range "
        "again.",
        [new_mean, *rest],
        kind=SUMMARY,
        points=2,
        hint="Work as before, with one value fewer.",
        slips={OLD_N: [new_mean * (n - 1) / n, *rest]},
        also=[[(n * first[0] - given.outlier) / (n - 1), *rest]],
        work=lambda key: summarising(clean, key),
        standalone=True,
    )

    names = ["the mean", "the median", f"the {name}", "the minimum", "the maximum", "the range"]
    before, after = (
        [
            statistics.mean(v),
            statistics.median(v),
            statistics.quantile(v, p, rule),
            min(v),
            max(v),
            max(v) - min(v),
        ]
        for v in (x, [*clean, given.worse])
    )
    changed = [text for text, a, b in zip(names, before, after, strict=True) if a != b]
    q.ask(
        "changed",
        f"Suppose that the mistake had been {numeral(given.worse)} and not "
        f"{numeral(given.outlier)}. Which of these "
        f"summaries of all {n} values would be different?",
        set(changed),
        kind=select(names),
        hint="The sorted order stays the same. Which summaries use the size of the mistake?",
        slips={ONLY_MEAN: {names[0]}},
        work=lambda key: [
            "The mistake stays at the same end of the sorted list, so only the summaries that use "
            f"its size change: {listed(changed)}. "
            + (
                "A quantile is robust only if it is far enough from the ends, and this one is not."
                if names[2] in key
                else "The median and this quantile use other positions, so they are robust to it."
            )
        ],
    )


def summary(x: Numbers) -> Vec:
    return [statistics.mean(x), statistics.median(x), exact(max(x) - min(x))]


def read(values: Numbers, position: Expr) -> Expr:
    """What a student reads off a list that is not the right one, or at the wrong place."""
    i = int(position)
    return values[i - 1] + (position - i) * (values[min(i, len(values) - 1)] - values[i - 1])


def summarising(x: Numbers, key: Vec) -> Work:
    ordered, n = sorted(x), len(x)
    middle = (
        f"the middle value, ${tex(key[1])}$"
        if n % 2
        else "the mean of the middle two, "
        + arithmetic(key[1], "({} + {}) / 2", *ordered[n // 2 - 1 : n // 2 + 1], decimals=True)
    )
    return [
        f"In order, the {n} values are ${series(ordered)}$. The mean is "
        f"{arithmetic(key[0], '{} / {}', sum(x), n)}. The median is {middle}. The range is "
        f"{arithmetic(key[2], '{} - {}', max(x), min(x))}."
    ]


def locating(given: Given, position: Expr, key: Expr) -> Work:
    ordered, n, i = sorted(given.x), len(given.x), int(position)
    raw = n * given.p if given.rule == "inverted_cdf" else position
    found = f"The position is {arithmetic(raw, RULES[given.rule][1], n, given.p, decimals=True)}"
    if position == i:
        rounding = f", which rounds up to {i}" if raw != i else ""
        return [f"{found}{rounding}. The sorted list has ${tex(key)}$ there."]
    low, high = ordered[i - 1 : i + 1]
    return [
        f"{found}, between {numeral(low)} at position {i} and {numeral(high)} at position {i + 1}.",
        calc(
            f"q_{{{tex(given.p, decimals=True)}}}",
            key,
            "{} + {} * ({} - {})",
            low,
            position - i,
            high,
            low,
            decimals=True,
        ),
    ]


FAMILY = Family(
    id="median-quantiles",
    title="The median, quantiles and an outlier",
    topic="robust",
    courses=("applied",),
    minutes=7,
    level=1,
    calculator=False,
    options={"rule": tuple(RULES)},
    given=Given,
    draw=draw,
    pose=pose,
)
