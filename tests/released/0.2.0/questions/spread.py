from mlexam.authoring import Family, Givens, Question, Rng, Slip, calc, require, sum_of, wide_table
from mlexam.solvers.exact import total

SUM = Slip("sum", "That is the sum. Divide it by the number of values.")
SAMPLE = Slip("n-minus-1", "This question divides by $n$, and you used $n - 1$.")


class Given(Givens, frozen=True):
    x: list[int]

    def check(self) -> None:  # for givens that a blueprint pins
        require(len(self.x) >= 2, "x has at least two readings")


def draw(rng: Rng) -> Given:
    centre = rng.integer(5, 20)  # the answer first, and the data from it
    return Given([centre + offset for offset in rng.summing_to_zero(4, 4)])


def pose(q: Question, given: Given) -> None:
    x, n = given.x, len(given.x)
    q.show("A sensor gives these readings.", wide_table({"$x$": x}))
    mean = q.ask(
        "mean",
        "Find their mean.",
        total(x) / n,
        hint="Add the readings, and divide by their number.",
        slips={SUM: total(x)},
        work=lambda key: [calc(r"\bar{x}", key, "{} / {}", sum_of("{}", x), n)],
    )
    squares = total((value - mean) ** 2 for value in x)  # from the student's mean, when marking
    q.ask(
        "variance",
        "Find their variance, dividing by $n$.",
        squares / n,
        hint="Average the squared distances from the mean.",
        slips={SAMPLE: squares / (n - 1)},
        work=lambda key: [calc("v", key, "{} / {}", sum_of("({} - {})^2", x, [mean] * n), n)],
    )


FAMILY = Family(
    id="spread", title="Mean and variance", topic="statistics", courses=("foundations", "applied"),
    minutes=3, level=1, calculator=False, given=Given, draw=draw, pose=pose,
)  # fmt: skip
