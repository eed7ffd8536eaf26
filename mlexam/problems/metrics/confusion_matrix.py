"""Count a classifier's results into a confusion matrix, and read its rates from it."""

from sympy import Matrix

from mlexam.problems import needs
from mlexam.problems.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    grid,
    maybe,
    require,
    sum_of,
    table,
    vector,
    wide_table,
)
from mlexam.solvers import metrics
from mlexam.solvers.exact import Vec, total

TRANSPOSED = Slip(
    "transposed", "Here the rows are the true classes, and the columns the predictions."
)
ACCURACY = Slip("accuracy", "That is the accuracy. The error counts the entries off the diagonal.")
COUNT = Slip("count", "That is the number of mistakes. Divide it by the number of examples.")
PRECISION = Slip("precision-for-recall", "Divide by each row's total, not by each column's.")
RECALL = Slip("recall-for-precision", "Divide by the column's total, not by the row's.")
OVER_ALL = Slip("divided-by-n", "Divide by the total of one class, not by all the examples.")

STORIES = {
    2: (
        ("A filter labels emails", ("ham", "spam")),
        ("A scanner labels banknotes", ("fake", "real")),
        ("A screening test labels patients", ("ill", "well")),
    ),
    3: (
        ("A camera trap labels animals", ("cat", "dog", "fox")),
        ("A phone app labels trees", ("ash", "elm", "oak")),
        ("A road camera labels vehicles", ("bus", "car", "van")),
    ),
}


class Given(Givens, frozen=True):
    story: str
    classes: tuple[str, ...]
    y: list[int]
    predictions: list[int]
    focus: int

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("classes", 2, 5)
        need.distinct("classes")
        need.length("y predictions", 2, needs.FITS_A_PAGE)
        need.index("y predictions focus", len(self.classes))
        need(len(set(self.y)) == len(self.classes), "y has every class")
        need(self.focus in self.predictions, "focus is a class that is predicted")
        need(self.y != self.predictions, "predictions has a mistake")


def draw(rng: Rng, classes: int) -> Given:
    n, kinds = rng.integer(9, 10) if classes == 2 else rng.integer(10, 12), range(classes)
    pairs = [(i, j) for i in kinds for j in kinds if i != j]
    cases = [(i, i) for i in kinds] + [rng.choice(pairs) for _ in range(rng.integer(3, 4))]
    cases += [(i, i) for i in rng.integers(n - len(cases), 0, classes - 1)]
    y, predictions = map(list, zip(*rng.shuffled(cases), strict=True))
    uneven = [
        i
        for i in kinds
        if y.count(i) != predictions.count(i) and predictions.count(i) > cases.count((i, i))
    ]
    require(uneven, "a class whose precision is neither 1 nor its recall")
    return Given(*rng.choice(STORIES[classes]), y, predictions, rng.choice(uneven))


def pose(q: Question, given: Given) -> None:
    classes, n, focus = given.classes, len(given.y), given.focus
    y, predictions = ([classes[c] for c in row] for row in (given.y, given.predictions))
    q.show(
        f"{given.story}. Each column below is one of its {n} test examples.",
        wide_table({"True": y, "Predicted": predictions}),
    )

    counts = metrics.confusion_matrix(y, predictions, classes)
    matrix = q.ask(
        "matrix",
        "Find the confusion matrix of counts, with a row for each true class and a column for "
        f"each predicted class, both in the order {', '.join(classes)}.",
        counts,
        points=2,
        hint="Go through the examples, and add one to a single cell for each.",
        slips={TRANSPOSED: counts.T},
        possible=lambda m: all(x.is_Integer and 0 <= x <= n for x in m),
        work=lambda key: tallying(classes, key),
    )

    error = metrics.confusion_error(matrix)
    mistakes = [matrix[i, j] for i in range(matrix.rows) for j in range(matrix.cols) if i != j]
    q.ask(
        "error",
        "Find the classification error, as a fraction of the examples.",
        error,
        hint="The diagonal holds the examples that are classified correctly.",
        also=[total(mistakes) / n, 1 - matrix.trace() / n],  # a miscounted matrix may not total n
        slips={ACCURACY: 1 - error, COUNT: total(mistakes)},
        work=lambda key: [
            "The mistakes are the entries off the diagonal.",
            calc(r"\text{error}", key, "{} / {}", sum_of("{}", filter(None, mistakes)), n),
        ],
        standalone=True,
    )

    kinds = range(len(classes))
    q.ask(
        "recall",
        "Find each class's recall: the fraction of its examples that are classified correctly.",
        [metrics.recall(matrix, i) for i in kinds],
        kind=vector(classes),
        hint="All the examples of one true class lie in one line of the matrix.",
        slips={
            PRECISION: maybe(lambda: [metrics.precision(matrix, i) for i in kinds]),
            OVER_ALL: [matrix[i, i] / n for i in kinds],
        },
        work=lambda key: recalling(classes, matrix, key),
        standalone=True,
    )
    column = matrix.T.tolist()[focus]
    q.ask(
        "precision",
        f"Find the precision for {classes[focus]}: of the examples predicted to be "
        f"{classes[focus]}, the fraction that truly are.",
        metrics.precision(matrix, focus),
        hint="All the examples with one prediction lie in one line of the matrix.",
        slips={RECALL: metrics.recall(matrix, focus), OVER_ALL: column[focus] / n},
        work=lambda key: [
            f"Divide the diagonal entry for {classes[focus]} by the total of its column.",
            calc(r"\text{precision}", key, "{} / {}", column[focus], sum_of("{}", column)),
        ],
    )


def tallying(classes: tuple[str, ...], matrix: Matrix) -> Work:
    rows = {f"True {name}": row for name, row in zip(classes, matrix.tolist(), strict=True)}
    return [
        "Each example adds one to the cell in its true class's row and its prediction's column.",
        grid(["", *(f"Predicted {name}" for name in classes)], rows),
    ]


def recalling(classes: tuple[str, ...], matrix: Matrix, recalls: Vec) -> Work:
    shares = [
        arithmetic(recalls[i], "{} / {}", row[i], sum_of("{}", row))
        for i, row in enumerate(matrix.tolist())
    ]
    return [
        "Divide each diagonal entry by the total of its row.",
        table({"Class": classes, "Recall": shares}),
    ]


FAMILY = Family(
    id="confusion-matrix",
    title="A confusion matrix",
    topic="metrics",
    courses=("applied",),
    minutes=5,
    level=1,
    calculator=False,
    options={"classes": tuple(STORIES)},
    given=Given,
    draw=draw,
    pose=pose,
)
