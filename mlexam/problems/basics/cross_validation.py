"""Estimate a simple learner's error by three-fold cross-validation, and compare it with a rival."""

from collections.abc import Sequence
from typing import Literal

from sympy import Expr

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Terms,
    Work,
    arithmetic,
    calc,
    label,
    letters,
    listed,
    maybe,
    nonnegative,
    numeral,
    require,
    sum_of,
    table,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.patterns import mean_of
from mlexam.solvers import knn, validation
from mlexam.solvers.distances import manhattan
from mlexam.solvers.exact import Scalar, Vec, argmin, total
from mlexam.solvers.linalg import scale, subtract
from mlexam.solvers.statistics import mean

NO_REFIT = Slip("no-refit", "You trained on all six samples. Leave each fold out in its turn.")
OWN_FOLD = Slip("own-fold", "The whole fold is held out, so train on the other two folds only.")
SUMMED = Slip("summed", "Those are sums of squares. Divide each by the size of its fold.")
ABSOLUTE = Slip("absolute", "Those are mean absolute errors. Square each difference.")
NOT_AVERAGED = Slip("not-averaged", "That is the sum of the fold errors. Take their mean.")
BEST_FOLD = Slip("best-fold", "That goes by the best fold alone. Compare the means of all three.")

Learner = Literal["mean", "nearest"]

FOLDS = validation.k_fold(6, 3)
NO_MIDPOINTS = (0, 1, 3, 4, 9, 10, 12, 13)  # none is midway between two others, so none can tie
RULES = {
    "mean": "ignores $x$ and predicts the mean $y$ of its training samples",
    "nearest": "predicts the $y$ of the training sample whose $x$ is nearest",
}
STORIES = (
    "A courier records the distance, $x$, and the minutes of delay, $y$, for six deliveries.",
    "A grower records the days of sun, $x$, and the fruits picked, $y$, for six plants.",
    "A shop records the adverts placed, $x$, and the bicycles sold, $y$, in six weeks.",
    "A tutor records the hours of study, $x$, and the quiz mark, $y$, of six students.",
)


class Given(Givens, frozen=True):
    """`rival` holds the fold errors of a second learner."""

    story: str
    learner: Learner
    x: Numbers
    y: Numbers
    rival: Numbers

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("x y", 6)
        need.length("rival", 3)
        need.within("rival", 0)


def by_mean(x: Numbers, y: Numbers, query: Number) -> Expr:
    return mean(y)


def by_nearest(x: Numbers, y: Numbers, query: Number) -> Expr:
    return knn.regress([[value] for value in x], y, [query], 1, manhattan)


LEARNERS = {"mean": by_mean, "nearest": by_nearest}


def draw(rng: Rng, learner: Learner) -> Given:
    start = rng.integer(1, 5)
    x, y = [start + step for step in rng.sample(NO_MIDPOINTS, 6)], []
    if learner == "mean":  # fold sums that differ by multiples of 4 keep every mean whole
        base = rng.integer(4, 9)
        for shift in rng.sample([-2, 0, 2, 4], 3):
            spread = rng.nonzero(-2, 2)
            y += [base + shift + spread, base + shift - spread]
    else:
        y = [value // 2 + rng.integer(1, 6) for value in x]
    predictions = validation.held_out_predictions(LEARNERS[learner], x, y, FOLDS)
    errors = validation.fold_errors(y, predictions, FOLDS)
    require(mean(errors) >= 4 and max(errors) <= 40, "errors of a moderate size")
    centre = int(mean(errors)) + rng.choice([-2, -1, 2, 3])
    rival = [centre + offset for offset in rng.summing_to_zero(3, min(centre - 1, 8))]
    return Given(rng.choice(STORIES), learner, x, y, rival)


def pose(q: Question, given: Given) -> None:
    x, y, names, learner = given.x, given.y, letters(given.x), LEARNERS[given.learner]
    q.show(
        given.story,
        wide_table({"Sample": names, "Fold": [1, 1, 2, 2, 3, 3], "$x$": x, "$y$": y}),
        f"Learner 1 {RULES[given.learner]}. In 3-fold cross-validation, each fold in turn is held "
        "out as a validation set, and the learner is trained on the other two folds.",
    )

    held_out = validation.held_out_predictions(learner, x, y, FOLDS)
    own_fold = (
        [mean(y[i] for i in fold) for fold in FOLDS for _ in fold]
        if given.learner == "mean"
        else maybe(lambda: validation.held_out_predictions(learner, x, y, validation.k_fold(6, 6)))
    )
    predictions = q.ask(
        "predictions",
        "Find its prediction for each sample when that sample's fold is held out.",
        held_out,
        kind=vector(names),
        points=2,
        hint="Cover up one fold, and use only the four samples that you can still see.",
        slips={
            NO_REFIT: [learner(x, y, query) for query in x],
            OWN_FOLD: own_fold if own_fold != held_out else None,
        },
        work=lambda key: predicting(given, key),
    )

    squared = validation.fold_errors(y, predictions, FOLDS)
    errors = q.ask(
        "fold-errors",
        "Find the mean squared error on each held-out fold.",
        squared,
        kind=vector(["Fold 1", "Fold 2", "Fold 3"]),
        points=2,
        hint="Compare each of a fold's two predictions with its true $y$.",
        slips={
            SUMMED: scale(2, squared),
            ABSOLUTE: validation.fold_errors(
                y, predictions, FOLDS, lambda a, b: mean(map(abs, subtract(a, b)))
            ),
        },
        possible=nonnegative,
        work=lambda key: [
            "In each fold, square the two differences between prediction and truth, and average.",
            *(
                calc(f"E_{k + 1}", key[k], "({}) / 2", squares(fold, predictions, y))
                for k, fold in enumerate(FOLDS)
            ),
        ],
    )

    error = q.ask(
        "error",
        "Find the cross-validation error, which is the mean of the fold errors.",
        mean(errors),
        hint="Every fold counts the same.",
        slips={NOT_AVERAGED: total(errors)},
        possible=nonnegative,
        work=lambda key: [
            "Averaging makes the estimate depend less on which samples were held out.",
            calc("E", key, "{}", mean_of(errors)),
        ],
    )

    rival = given.rival
    q.ask(
        "choice",
        f"On the same folds, learner 2 has errors {listed([numeral(e) for e in rival])}. "
        "Which learner does cross-validation choose?",
        argmin([error, mean(rival)]),
        kind=label([0, 1], ["learner 1", "learner 2"]),
        hint="Summarise the second learner as you did the first.",
        slips={BEST_FOLD: maybe(lambda: argmin([min(errors), min(rival)]))},
        work=lambda key: [
            "Learner 2's cross-validation error is "
            f"{arithmetic(mean(rival), '{}', mean_of(rival))}, against "
            f"${tex(error)}$. Learner {key + 1} has the lower error, so it is chosen."
        ],
    )


def squares(fold: Sequence[int], predictions: Vec, y: Numbers) -> Terms:
    return sum_of("({} - {})^2", [predictions[i] for i in fold], [y[i] for i in fold])


def predicting(given: Given, predictions: Vec) -> Work:
    names, x = letters(given.x), given.x
    rests = [[i for i in range(len(x)) if i not in fold] for fold in FOLDS for _ in fold]
    columns: dict[str, Sequence[Scalar]] = {
        "Sample": names,
        "Trained on": [", ".join(names[i] for i in rest) for rest in rests],
    }
    if given.learner == "mean":
        columns["Prediction"] = [
            arithmetic(value, "{}", mean_of([given.y[i] for i in rest]))
            for value, rest in zip(predictions, rests, strict=True)
        ]
    else:
        columns["Nearest of them"] = [
            names[rest[argmin(manhattan([x[i]], [query]) for i in rest)]]
            for query, rest in zip(x, rests, strict=True)
        ]
        columns["Prediction"] = predictions
    return [
        "The learner is trained afresh for each fold, and never sees that fold.",
        table(columns),
    ]


FAMILY = Family(
    id="cross-validation",
    title="Cross-validation",
    topic="basics",
    courses=("applied",),
    minutes=6,
    level=2,
    calculator=False,
    options={"learner": tuple(RULES)},
    given=Given,
    draw=draw,
    pose=pose,
)
