"""The negative log-likelihood of a logistic regression, and its penalised objective."""

from typing import Annotated, Literal

from sympy import log

import mlexam.authoring as ml
from mlexam.solvers import linalg, logistic
from mlexam.solvers.exact import Vec, argmax, exact, precise, total

from ._batch import BIAS_PENALISED, Batch, ask_probabilities, by_example, draw_batch, show_batch
from ._linear import ask_scores

NO_MINUS = ml.Slip(
    "no-minus", "A cost is the negative of a log-likelihood. Change the sign.", execution=True
)

NORMS = {
    "l1": (r"(\lvert w_1 \rvert + \lvert w_2 \rvert)", "abs({})", 1),
    "squared": ("(w_1^2 + w_2^2)", "{}^2", 2),
}


class Given(ml.Givens, frozen=True):
    """`tenths` is the strength of the penalty, which only the applied course asks about."""

    batch: Batch
    norm: Literal["l1", "squared"]
    tenths: Annotated[ml.Number, ml.nonnegative]


def draw(rng: ml.Rng, course: ml.Course) -> Given:
    batch, tenths = draw_batch(rng, course), rng.choice([4, 5, 15, 20, 30])
    return Given(batch, "l1" if rng.chance(50) else "squared", tenths)


@ml.family("logistic-loss", "The logistic loss", draw, minutes=7, level=2, calculator=True)
def pose(q: ml.Question, given: Given) -> None:
    batch, y, m = given.batch, given.batch.y, len(given.batch.y)
    show_batch(q, batch)
    scores = ask_scores(q, batch.theta, batch.points, marks=1)
    p = ask_probabilities(q, batch, scores)

    prompt = "Find each example's cost: its negative log-likelihood, with natural logarithms."
    costs, kind = logistic.costs(batch.of_class_one(p), y), ml.vector(ml.letters(y))
    also = [logistic.costs([logistic.sigmoid(z) for z in scores], y)]
    costs = q.ask("costs", prompt, costs, kind=kind, points=2, also=also, possible=ml.positive)
    q.hint("An example's likelihood is the probability that the model gives to its true label.")
    advice = "Take the log of the probability of each example's true label."
    q.slip("wrong-branch", logistic.costs(batch.of_class_one(p), [1] * m), advice)
    advice = "Those are logarithms to base 10. Use the natural logarithm."
    q.slip("base-ten", linalg.scale(precise(1 / log(10)), costs), advice, execution=True)
    q.slip(NO_MINUS, linalg.scale(-1, costs))
    q.work(costing(batch, p, costs))

    summed, averaged = total(costs), batch.course == "foundations"
    name, combined = (r"J(\theta)", "mean") if averaged else ("L", "sum")
    prompt = f"Find the loss ${name}$, the {combined} of the costs."
    loss = q.ask("loss", prompt, summed / m if averaged else summed, possible=ml.positive)
    q.hint("Combine the costs that you found, in the way that the question says.")
    q.slip(NO_MINUS, -loss)
    q.work("The likelihoods of independent examples multiply, so their costs add.")
    if averaged:
        advice = "That is the sum. This loss divides by the number of examples."
        q.slip("sum-for-mean", summed, advice, execution=True)
        q.calc(name, ml.mean_of("{}", costs))
        return
    q.slip("mean-for-sum", summed / m, "That is the mean. This loss is the sum.", execution=True)
    q.calc(name, ml.sum_of("{}", costs))

    (b, *w), strength = batch.theta, exact(given.tenths) / 10
    written, term, power = NORMS[given.norm]
    size, other = (total(abs(weight) ** k for weight in w) for k in (power, 3 - power))
    prompt = (
        rf"Training minimises $L + \lambda {written}$, with $\lambda = {ml.tex(strength, True)}$. "
        "Find the value of this objective."
    )
    q.ask("objective", prompt, loss + strength * size)
    q.hint("Work out the penalty from the weights alone, and add it to your loss.")
    q.slip(BIAS_PENALISED, loss + strength * (size + abs(b) ** power))
    advice = "That uses another norm than the one in the objective."
    q.slip("other-norm", loss + strength * other, advice)
    advice = r"Here $\lambda$ multiplies the penalty, not the loss."
    q.slip("loss-scaled", strength * loss + size, advice, execution=True)
    q.slip(NO_MINUS, strength * size - loss)
    q.work("The penalty charges for large weights, and leaves the bias $b$ free.")
    q.calc(r"\text{objective}", "{} + {} * {}", loss, strength, ml.sum_of(term, w), decimals=True)


def costing(batch: Batch, p: Vec, costs: Vec) -> ml.Work:
    if batch.course == "foundations":
        yield (
            "The likelihood is the probability of the true label: $p$ if $y = 1$, and $1 - p$ if "
            r"$y = 0$. So the cost is $-\ln p$ or $-\ln(1 - p)$."
        )
    else:
        yield r"Each $p$ is already the probability of the true label, so the cost is $-\ln p$."
    cells = [
        ml.arithmetic(cost, "-ln({})" if y == event else "-ln(1 - {})", chance)
        for cost, chance, y, event in zip(costs, p, batch.y, batch.events, strict=True)
    ]
    yield by_example({"$y$": batch.y, "Cost": cells})
    yield f"{ml.letters(costs)[argmax(costs)]} costs the most: its true label is the least likely."
