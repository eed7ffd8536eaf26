"""The closing parts that several naive Bayes families share: a posterior, and the class."""

from sympy import Expr

from mlexam.authoring import (
    Question,
    Slip,
    Work,
    between_0_and_1,
    calc,
    label,
    maybe,
    product_of,
    sum_of,
    tex,
)
from mlexam.authoring.notation import is_short
from mlexam.solvers import linalg, probability
from mlexam.solvers.exact import DIGITS, Vec, argmax, product

OTHER_CLASS = Slip("other-class", "That is the value for the other class.")
NO_PRIOR = Slip("no-prior", "Weight each likelihood by its class's prior before you normalise.")
UNNORMALISED = Slip(
    "unnormalised", "That is prior times likelihood. Divide it by the total over all the classes."
)
LIKELIHOOD_ONLY = Slip("likelihood-only", "That class has the larger likelihood, but priors count.")


def ask_posterior(q: Question, priors: Vec, factors: list[Vec], c: int = 1) -> Expr:
    """Ask for P(y = c | x). The likelihoods are the product of `factors`, each a list by class."""
    by_class = linalg.columns(factors)
    likelihoods = [product(row) for row in by_class]
    joint = probability.joint(priors, likelihoods)
    posteriors = probability.normalise(joint)
    q.require(0.05 < posteriors[c] < 0.95, "no class is nearly certain")

    def normalising(key: Expr) -> Work:
        # Fractions help only where all of them are short enough to print.
        terms = joint if all(map(is_short, [key, *joint])) else [x.evalf(DIGITS) for x in joint]
        return [
            "By Bayes' rule, a class's posterior is its share of the total of prior times "
            "likelihood.",
            *(
                calc(f"P(x, y = {k})", joint[k], "{}", product_of("{}", [priors[k], *row]))
                for k, row in enumerate(by_class)
            ),
            calc(rf"P(y = {c} \mid x)", key, "{} / {}", terms[c], sum_of("{}", terms)),
        ]

    return q.ask(
        "posterior",
        rf"Find the posterior $P(y = {c} \mid x)$.",
        posteriors[c],
        points=2,
        hint="Multiply each likelihood by its prior. The posteriors are in the same ratio.",
        slips={
            NO_PRIOR: probability.normalise(likelihoods)[c],
            UNNORMALISED: joint[c],
            OTHER_CLASS: 1 - posteriors[c] if len(priors) == 2 else None,
        },
        possible=between_0_and_1,
        work=normalising,
    )


def ask_class(q: Question, posterior: Expr, priors: Vec, likelihoods: Vec) -> None:
    """Ask which of two classes is predicted, given P(y = 1 | x)."""
    by_joint = maybe(lambda: argmax(probability.joint(priors, likelihoods)))
    q.ask(
        "class",
        "Which value of $y$ does the classifier predict?",
        argmax([1 - posterior, posterior]),
        kind=label([0, 1]),
        hint="The two posteriors sum to one.",
        slips={LIKELIHOOD_ONLY: maybe(lambda: argmax(likelihoods))},
        also=[] if by_joint is None else [by_joint],  # the decision needs no normalising
        work=lambda key: [
            rf"The posteriors are ${tex(1 - posterior)}$ for $y = 0$ and ${tex(posterior)}$ for "
            f"$y = 1$. The classifier picks the larger, $y = {key}$."
        ],
    )
