"""Test Boolean rules on labelled examples, run Find-S, and count the version space."""

from itertools import combinations
from typing import Annotated

import mlexam.authoring as ml
from mlexam.solvers import conjunctions
from mlexam.solvers.conjunctions import Conjunction, predict
from mlexam.solvers.exact import divide

STORIES = (
    "A loan is approved ($y = 1$) or refused, from yes-or-no answers.",
    "A seedling thrives ($y = 1$) or fails, under conditions that are present or absent.",
    "A build passes ($y = 1$) or fails, with settings that are on or off.",
)

EITHER = -1  # the solver's None, which a blueprint's TOML cannot hold
Row = Annotated[list[int], ml.length(2, 8)]


class Given(ml.Givens, frozen=True):
    """A rule gives the value that it needs of each feature, or -1 to allow either."""

    story: str
    X: Annotated[list[Row], ml.length(2, 12)]
    y: Annotated[list[int], ml.length("X")]
    rules: Annotated[list[Row], ml.length(2, 6)]
    query: Row

    def check(self) -> None:
        rows = [*self.X, self.query]
        ml.require(all({*row} <= {0, 1} for row in rows), "X and query hold only 0 and 1")
        ml.require(
            all({*rule} <= {EITHER, 0, 1} for rule in self.rules), "rules hold only -1, 0 and 1"
        )
        widths = {len(row) for row in rows + self.rules}
        ml.require(len(widths) == 1, "X, rules and query have the same features")
        ml.require({*self.y} == {0, 1}, "y has both labels, 0 and 1")
        fit = conjunctions.most_specific(self.X, self.y)
        ml.require(not self.mistakes(fit), "y is given by some conjunction")
        ml.require(len({*map(written, self.candidates())}) == len(self.rules), "rules differ")
        fitting = {not self.mistakes(rule) for rule in self.candidates()}
        ml.require(len(fitting) == 2, "rules has one that fits and one that does not")

    def candidates(self) -> list[Conjunction]:
        return [[None if need == EITHER else need for need in rule] for rule in self.rules]

    def mistakes(self, rule: Conjunction) -> list[int]:
        rows = enumerate(zip(self.X, self.y, strict=True), 1)
        return [number for number, (x, y) in rows if predict(rule, x) != y]


def draw(rng: ml.Rng) -> Given:
    d = rng.choice([5, 6, 6, 6])
    start, order = [rng.integer(0, 1) for _ in range(d)], rng.sample(range(d), d)
    shared, free = order[:-2], order[-2:]

    def flipped(places: list[int]) -> list[int]:
        return [value ^ (j in places) for j, value in enumerate(start)]

    def keeping(places: list[int]) -> Conjunction:
        return [value if j in places else None for j, value in enumerate(start)]

    rows = [(flipped(places), 1) for places in ([], free[:1], free[rng.integer(0, 1) :])]
    for _ in range(rng.choice([2, 2, 3, 3, 4])):
        rows.append(
            (flipped(rng.sample(shared, rng.choice([1, 2, 2])) + free[: rng.integer(0, 2)]), 0)
        )
    ml.require(len({str(x) for x, _ in rows}) == len(rows), "examples that differ")
    X, y = zip(*rng.sample(rows, len(rows)), strict=True)
    usable = order[: len(shared) + 1]
    pool = [keeping([*places]) for size in (1, 2, 3) for places in combinations(usable, size)]
    negatives = [x for x, label in rows if not label]
    space = conjunctions.generalisations(keeping(shared), negatives)
    rules = rng.sample(space, min(rng.integer(1, 3), len(space)))
    rules += rng.sample([rule for rule in pool if rule not in space], 5 - len(rules))
    stored = [[EITHER if need is None else need for need in rule] for rule in rules]
    near = [flipped([*places, free[0]]) for size in (1, 2) for places in combinations(shared, size)]
    by_votes = {sum(predict(h, x) for h in space): x for x in near if x not in X}
    usual = [n for n in by_votes if n and (len(space) not in (2 * n, 4 * n) or rng.chance(40))]
    ml.require(bool(usual), "a vote above 0, and seldom a half or a quarter")
    query = by_votes[rng.choice(usual)]
    return Given(rng.choice(STORIES), [*X], [*y], rng.sample(stored, 5), query)


def written(rule: Conjunction) -> str:
    conditions = [f"x_{j} = {need}" for j, need in enumerate(rule, 1) if need is not None]
    return " and ".join(f"${condition}$" for condition in conditions) or "no condition"


@ml.family("version-space", "Concept learning", draw, minutes=8, level=2, course="standard")
def pose(q: ml.Question, given: Given) -> None:
    features = [f"$x_{j}$" for j in range(1, len(given.query) + 1)]
    columns = dict(zip(features, zip(*given.X, strict=True), strict=True))
    q.show(
        given.story,
        ml.table({"Example": range(1, len(given.y) + 1), **columns, "$y$": given.y}),
        "A hypothesis is a conjunction. For each feature, it needs a 1, needs a 0 or does not "
        "test it, and it predicts $y = 1$ exactly when all its conditions hold. It is consistent "
        "if it labels every example correctly.",
    )

    rules = given.candidates()
    names, wrong = [*map(written, rules)], [*map(given.mistakes, rules)]
    fitting = {name for name, rows in zip(names, wrong, strict=True) if not rows}
    prompt = "Which of these are consistent?"
    q.ask("consistent", prompt, fitting, kind=ml.select(names), points=2, standalone=True)
    q.hint("Try each rule on the negative examples as well as the positive ones.")
    covering = {
        n for n, rows in zip(names, wrong, strict=True) if not any(given.y[r - 1] for r in rows)
    }
    advice = "A consistent rule must also reject every negative example."
    q.slip("positives-only", covering if covering != fitting else None, advice)
    errors = [ml.listed([*map(str, rows)]) if rows else "none" for rows in wrong]
    q.work("One wrong example rules a hypothesis out.")
    q.work(ml.table({"Rule": names, "Examples that it gets wrong": errors}))

    fit = conjunctions.most_specific(given.X, given.y)
    key = {f for f, v in zip(features, fit, strict=True) if v is not None}
    prompt = "Find-S gives the most specific consistent hypothesis. Which features does it test?"
    tested = q.ask("specific", prompt, key, kind=ml.select(features), points=2)
    q.hint("Start from one positive example, and loosen it only as far as you must.")
    ones = {feature for feature, need in zip(features, fit, strict=True) if need}
    advice = "A feature that is 0 in every positive example gives a condition too."
    q.slip("ones-only", ones if ones and ones != key else None, advice)
    q.work(f"Keep the conditions that all the positive examples meet: {written(fit)}.")

    first = given.X[given.y.index(1)]
    own = [value if f in tested else None for f, value in zip(features, first, strict=True)]
    negatives = [x for x, y in zip(given.X, given.y, strict=True) if not y]
    space = conjunctions.generalisations(own, negatives)
    q.ask("count", "How many conjunctions are consistent?", len(space), points=2, standalone=True)
    q.hint("Each one keeps some of the conditions of the most specific one.")
    advice = "Leave out those that accept a negative example."
    q.slip("negatives-ignored", len(conjunctions.generalisations(own, [])), advice)
    q.work(
        "A conjunction accepts every positive example only if it is the last part's, with some "
        "conditions dropped or none. These also reject every negative one, so they are the version "
        "space."
    )
    votes, x = [predict(h, given.query) for h in space], ml.tex([*given.query])
    q.work(
        lambda: ml.table({"Hypothesis": map(written, space), "Prediction in the next part": votes})
    )

    prompt = f"What share of the consistent conjunctions predict $y = 1$ for $x = {x}$?"
    q.ask("vote", prompt, divide(sum(votes), len(votes)))
    q.hint("Try each consistent hypothesis on the new example.")
    q.work("Count them in the table. Where they disagree, the examples have not settled the label.")
    q.calc(r"\text{share}", "{} / {}", sum(votes), len(votes))
