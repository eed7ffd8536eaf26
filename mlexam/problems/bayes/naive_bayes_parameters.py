"""Count the parameters of naive Bayes, against those of the full joint distribution."""

from math import prod

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    calc,
    nonnegative,
    product_of,
    require,
    sum_of,
)
from mlexam.problems import needs
from mlexam.solvers import naive_bayes

NOT_FREE = Slip(
    "not-free", "Probabilities that sum to one fix the last of them. Leave that one out."
)
ONE_EACH = Slip("one-each", "A feature with $K$ values needs $K - 1$ numbers, not just one.")
NO_PRIOR = Slip("no-prior", "The prior $P(y)$ has parameters too.")
WHOLE_PRIOR = Slip("whole-prior", "The priors sum to one, so the last of them is not free.")
ONE_CLASS = Slip("one-class", "Every class has its own distribution for each feature.")
NO_CLASS = Slip("no-class", "The table covers $y$ too: each class has its own set of cells.")
MEANS_ONLY = Slip("means-only", "A Gaussian has a variance as well as a mean.")
NEW_ONLY = Slip("new-only", "Those are the new parameters. Add the ones that were there before.")

STORIES = (
    "A help desk sorts its tickets",
    "A botanist sorts plants",
    "A bank sorts its customers",
    "A news site sorts its articles",
    "A clinic sorts its patients",
)


class Given(Givens, frozen=True):
    """There are `binary` features with two values, and `wide` with `values` each."""

    story: str
    classes: int
    binary: int
    wide: int
    values: int
    added: int
    gaussian: bool

    def check(self) -> None:
        need = needs.Needs(self)
        need.within("classes binary values added", 2, 30)
        need.within("wide", 1, 10)


def draw(rng: Rng, course: str) -> Given:
    classes, binary, wide, values = (
        rng.integer(2, 5),
        rng.integer(2, 6),
        rng.integer(1, 2),
        rng.integer(3, 5),
    )
    require(classes * 2**binary * values**wide <= 1600, "a table that can be sized by hand")
    added = rng.integer(2, 10)
    return Given(rng.choice(STORIES), classes, binary, wide, values, added, course == "applied")


def pose(q: Question, given: Given) -> None:
    C, binary, wide, K = given.classes, given.binary, given.wide, given.values
    levels = [2] * binary + [K] * wide
    others = (
        f"one feature with {K} values" if wide == 1 else f"{wide} features with {K} values each"
    )
    q.show(
        f"{given.story} into {C} classes, using {binary} binary features and {others}. "
        "Count only **free** parameters: leave out any probability that is fixed because a "
        "distribution sums to one."
    )

    each = q.ask(
        "per-class",
        r"How many free parameters does naive Bayes need for $P(x \mid y = c)$, for one class $c$?",
        naive_bayes.parameters(levels, n_classes=1),
        hint="Within a class, each feature has a distribution of its own.",
        slips={NOT_FREE: sum(levels), ONE_EACH: len(levels)},
        possible=nonnegative,
        work=lambda key: [
            "The features are independent within a class, so each has its own distribution. "
            "A distribution over $K$ values has $K - 1$ free probabilities.",
            calc(r"\text{per class}", key, "{}", sum_of("{} * ({} - 1)", [binary, wide], [2, K])),
        ],
    )

    whole = q.ask(
        "naive",
        "How many does the whole naive Bayes model of $P(x, y)$ need?",
        C * each + naive_bayes.parameters([], C),
        hint=r"The model is $P(y) P(x \mid y)$. Count both factors.",
        slips={NO_PRIOR: C * each, WHOLE_PRIOR: C * each + C, ONE_CLASS: each + C - 1},
        possible=nonnegative,
        work=lambda key: [
            f"Each of the {C} classes needs that many, and the prior is one more distribution, "
            f"over {C} values.",
            calc(r"\text{naive Bayes}", key, "{0} * {1} + ({0} - 1)", C, each),
        ],
    )

    q.ask(
        "joint",
        "How many does a full table of $P(x, y)$ need, with no independence assumed?",
        naive_bayes.full_joint_parameters(levels, C),
        hint="The table has a cell for every combination of a class and the features' values.",
        slips={
            NOT_FREE: C * prod(levels),
            NO_CLASS: prod(levels) - 1,
            NO_PRIOR: C * (prod(levels) - 1),
        },
        work=lambda key: [
            "Every combination of values has its own cell, and all the cells sum to one.",
            calc(
                r"\text{full table}",
                key,
                "{} * {} - 1",
                C,
                product_of("{}^{}", [2, K], [binary, wide]),
            ),
            "This count multiplies with each new feature, so it takes far more data to estimate.",
        ],
        standalone=True,
    )

    m = given.added
    if given.gaussian:
        new = naive_bayes.parameters([], n_classes=1, gaussians=m)
        added = f"{m} real-valued features, each Gaussian with its own parameters in each class"
        needs = "a mean and a variance"
    else:
        new = naive_bayes.parameters([2] * m, n_classes=1)
        added, needs = f"{m} more binary features", "one probability"
    q.ask(
        "extended",
        f"The naive Bayes model gains {added}. How many free parameters does it now have in all?",
        whole + C * new,
        hint="Find what one new feature needs in one class. The prior does not change.",
        slips={
            NEW_ONLY: C * new,
            ONE_CLASS: None if given.gaussian and C == 2 else whole + new,  # as for means only
            MEANS_ONLY: whole + C * m if given.gaussian else None,
            NOT_FREE: None if given.gaussian else whole + 2 * C * m,
        },
        work=lambda key: [
            f"Each of the {m} new features needs {needs} in each of the {C} classes.",
            calc(r"\text{in all}", key, "{} + {} * {} * {}", whole, m, new // m, C),
        ],
    )


FAMILY = Family(
    id="naive-bayes-parameters",
    title="Counting the parameters of naive Bayes",
    topic="bayes",
    courses=("foundations", "applied"),
    minutes=4,
    level=2,
    calculator=False,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
