"""Summaries of a sample with and without its outlier, and which of them are robust."""

from typing import Annotated, Literal

from sympy import Expr, Rational

import mlexam.authoring as ml
from mlexam.solvers import statistics
from mlexam.solvers.exact import Vec, exact

UNSORTED = ml.Slip("unsorted", "Sort the values before you count along them.")

Rule = Literal["linear", "weibull", "inverted_cdf"]
BETWEEN = "Between two positions, interpolate linearly."
RULES = {  # the position, the rest of its sentence, and its arithmetic
    "linear": ("$1 + (n - 1)p$", f". {BETWEEN}", "1 + ({} - 1) * {}"),
    "weibull": ("$(n + 1)p$", f". {BETWEEN}", "({} + 1) * {}"),
    "inverted_cdf": ("$np$", ", rounded up if it is not whole.", "{} * {}"),
}
STORIES = (
    "A sensor logs {} temperatures, in degrees",
    "A courier times {} deliveries, in minutes",
    "A clerk types in the masses of {} crates, in kilograms",
    "A camera measures the speeds of {} cyclists, in kilometres an hour",
)
SUMMARY = ml.vector(["mean", "median", "range"])


class Given(ml.Givens, frozen=True):
    story: str
    x: Annotated[ml.Numbers, ml.length(3, 20)]
    outlier: ml.Number
    worse: ml.Number
    p: Annotated[Rational, ml.strictly_between_0_and_1]
    rule: Rule

    def check(self) -> None:
        ml.require(self.x.count(self.outlier) == 1, "outlier is in x once")
        clean, both = [v for v in self.x if v != self.outlier], (self.outlier, self.worse)
        is_beyond = min(both) > max(clean) or max(both) < min(clean)
        what = "outlier and worse differ, and are both above or both below the rest of x"
        ml.require(is_beyond and self.worse != self.outlier, what)
        n = len(self.x)  # the other rules cannot leave the list
        is_within = self.rule != "weibull" or 1 <= (n + 1) * self.p <= n
        ml.require(is_within, "p gives a position within x")


def draw(rng: ml.Rng, rule: Rule) -> Given:
    n, high = rng.integer(7, 8), rng.chance(70)
    # The mean is whole both with the outlier and without it.
    centre = rng.integer(12, 20) if high else 3 * n + rng.integer(2, 6)
    outlier = centre + n * (rng.integer(5, 9) if high else -3)
    offsets = rng.summing_to_zero(n - 1, 8)
    ml.require(len(set(offsets)) >= n - 2, "at most one repeated value")
    x = rng.shuffled([outlier, *(centre + d for d in offsets)])
    p = Rational(rng.choice([20, 25, 30, 40, 60, 70, 75, 80] + [10, 90] * (rule != "weibull")), 100)
    return Given(rng.choice(STORIES).format(n), x, outlier, 10 * outlier if high else 0, p, rule)


@ml.family("median-quantiles", "The median, quantiles and an outlier", draw, minutes=7, level=1)
def pose(q: ml.Question, given: Given) -> None:
    x, n, p, rule, mistake = given.x, len(given.x), given.p, given.rule, ml.numeral(given.outlier)
    q.show(f"{given.story}: ${ml.series(x)}$. The value {mistake} is a mistake.")

    prompt = (
        f"Find the mean, the median and the range (largest minus smallest) of all {n} values. "
        "The median of an even number of values is the mean of the middle two."
    )
    key, low, high = summary(x), min(x), max(x)
    mean, _, spread = q.ask(
        "summary", prompt, key, kind=SUMMARY, points=2, possible=lambda found: low < found[0] < high
    )
    q.hint("Sort the values first.")
    q.slip(UNSORTED, [mean, unsorted_middle(x), spread])
    q.work(summarising(x))

    name, position = f"${ml.tex(p, True)}$-quantile", statistics.quantile_position(n, p, rule)
    quantile, i = statistics.quantile(x, p, rule), int(position)
    is_clear = position == i or all(2 * abs(quantile - value) > 1 for value in x)
    q.require(is_clear, "an interpolated quantile that does not round to one of the values")
    prompt = (
        f"Find the {name} of all {n} values. Number them from 1 in increasing order, and take the "
        f"$p$-quantile to be the value at position {RULES[rule][0]}{RULES[rule][1]}"
    )
    q.ask("quantile", prompt, quantile, points=2, standalone=True)
    q.hint("Find the position first, then read the sorted list there.")
    q.slip(UNSORTED, read(x, position))
    q.slip(
        "position",
        position,
        "That is the position in the sorted list. Give the value there.",
        execution=True,
    )
    advice = "The position is not whole, so go part of the way up."
    q.slip("not-interpolated", exact(sorted(x)[i - 1]) if position != i else None, advice)
    advice = "The smallest value is at position 1, not at position 0."
    q.slip(
        "from-zero",
        read(sorted(x), position + 1) if position + 1 <= n else None,
        advice,
        execution=True,
    )
    q.work(locating(given, position, quantile))

    clean = [value for value in x if value != given.outlier]
    new_mean, *rest = cleaned = summary(clean)
    prompt = f"Leave out the {mistake}, and find the mean, the median and the range again."
    also = [[(n * mean - given.outlier) / (n - 1), *rest]]
    q.ask("cleaned", prompt, cleaned, kind=SUMMARY, points=2, also=also, standalone=True)
    q.hint("Work as before, with one value fewer.")
    advice = "One value has gone, so the mean divides by $n - 1$."
    q.slip("old-n", [new_mean * (n - 1) / n, *rest], advice, execution=True)
    middle = unsorted_middle(clean)
    q.slip(UNSORTED, [new_mean, middle, rest[1]] if middle != rest[0] else None)
    q.work(summarising(clean))

    def summaries(v: ml.Numbers) -> list[Expr | int]:
        mean, median, spread = summary(v)
        return [mean, median, statistics.quantile(v, p, rule), min(v), max(v), spread]

    names = ["the mean", "the median", f"the {name}", "the minimum", "the maximum", "the range"]
    before, after = summaries(x), summaries([*clean, given.worse])
    changed = [text for text, a, b in zip(names, before, after, strict=True) if a != b]
    prompt = (
        f"Suppose that the mistake had been {ml.numeral(given.worse)} and not {mistake}. Which of "
        f"these summaries of all {n} values would be different?"
    )
    q.ask("changed", prompt, set(changed), kind=ml.select(names))
    q.hint("The sorted order stays the same. Which summaries use the size of the mistake?")
    q.slip("only-mean", {names[0]}, "The extremes, and so the range, are not robust either.")
    moral = "The median and this quantile use other positions, so they are robust to it."
    if names[2] in changed:
        moral = "A quantile is robust only if it is far enough from the ends, and this one is not."
    q.work(
        "The mistake stays at the same end of the sorted list, so only the summaries that use "
        f"its size change: {ml.listed(changed)}. {moral}"
    )


def summary(x: ml.Numbers) -> Vec:
    return [statistics.mean(x), statistics.median(x), exact(max(x) - min(x))]


def unsorted_middle(x: ml.Numbers) -> Expr:
    return statistics.mean(x[(len(x) - 1) // 2 : len(x) // 2 + 1])


def read(values: ml.Numbers, position: Expr) -> Expr:
    """What a student reads off a list that is not the right one, or at the wrong place."""
    i = int(position)
    return values[i - 1] + (position - i) * (values[min(i, len(values) - 1)] - values[i - 1])


def summarising(x: ml.Numbers) -> ml.Work:
    (mean, median, spread), ordered, n = summary(x), sorted(x), len(x)
    middle = f"the middle value, ${ml.tex(median)}$"
    if n % 2 == 0:
        two = ml.Terms("({} + {}) / 2", ordered[n // 2 - 1], ordered[n // 2])
        middle = f"the mean of the middle two, {ml.arithmetic(median, '{}', two, decimals=True)}"
    yield (
        f"In order, the {n} values are ${ml.series(ordered)}$. The mean is their sum over "
        f"their number, {ml.arithmetic(mean, '{} / {}', sum(x), n)}. The median is {middle}. "
        f"The range is {ml.arithmetic(spread, '{} - {}', max(x), min(x))}."
    )


def locating(given: Given, position: Expr, quantile: Expr) -> ml.Work:
    n, p, i = len(given.x), given.p, int(position)
    raw = n * p if given.rule == "inverted_cdf" else position
    formula, _, template = RULES[given.rule]
    found = f"The position {formula} is {ml.arithmetic(raw, template, n, p, decimals=True)}"
    if position == i:
        rounding = f", which rounds up to {i}" if raw != i else ""
        yield f"{found}{rounding}. The sorted list has ${ml.tex(quantile)}$ there."
        return
    low, high = sorted(given.x)[i - 1 : i + 1]
    below, above = f"{ml.numeral(low)} at position {i}", f"{ml.numeral(high)} at position {i + 1}"
    yield (
        f"{found}, between {below} and {above}. Its fractional part says what share of the gap "
        "between those two values to add to the lower one."
    )
    terms = ml.Terms("{} + {} * ({} - {})", low, position - i, high, low)
    yield ml.calc(f"q_{{{ml.tex(p, decimals=True)}}}", quantile, "{}", terms, decimals=True)
