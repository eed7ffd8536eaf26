"""Turn a conditional probability round by Bayes' theorem."""

import re
from math import gcd

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Question,
    Rng,
    Slip,
    arithmetic,
    between_0_and_1,
    calc,
    grid,
    numeral,
    require,
    sum_of,
)
from mlexam.problems import needs
from mlexam.solvers import probability
from mlexam.solvers.exact import Vec, divide, total
from mlexam.solvers.linalg import scale

CONDITIONAL = Slip("conditional", r"That is $P(B \mid A)$. Multiply it by $P(A)$.")
OPPOSITE = Slip("opposite-rate", "One rate in the text is for “not $B$”. Take it from 1 first.")
ONE_CASE = Slip("one-case", "$B$ can also happen without $A$. Add those cases too.")
UNWEIGHTED = Slip("unweighted", "Weight each case's rate by the probability of that case.")
REVERSED = Slip("reversed", "That is the probability of the observation given $A$. Turn it round.")
UNNORMALISED = Slip("unnormalised", "That is a joint. Divide by the probability of what is given.")
NO_PRIOR = Slip("no-prior", "You treated the cases as equally likely. Use their priors.")
COMPLEMENT = Slip("complement", r"$1 - P(A \mid B)$ is $P(\text{not } A \mid B)$. $B$ still holds.")


class Story(Givens, frozen=True):
    """`text` takes the priors p0, p1, ... and the rates of B, r0, r1, ..., or their complements."""

    text: str
    events: str
    cases: tuple[str, ...]


TWO_CASES = (
    Story(
        "Of the patients at a clinic, {p0}% have flu. A test is positive for {r0}% of those with "
        "flu, and negative for {not_r1}% of those without it.",
        "a patient has flu, and $B$ that the test is positive",
        ("flu", "no flu"),
    ),
    Story(
        "Of the emails in an inbox, {p0}% are spam. A link appears in {r0}% of the spam, and in "
        "{r1}% of the other emails.",
        "an email is spam, and $B$ that it has a link",
        ("spam", "not spam"),
    ),
    Story(
        "Of the parts from a workshop, {p0}% are cracked. A scanner flags {r1}% of the sound "
        "parts, and fails to flag {not_r0}% of the cracked ones.",
        "a part is cracked, and $B$ that it is flagged",
        ("cracked", "sound"),
    ),
    Story(
        "In one town it rains on {p0}% of days. Rain is forecast for {r0}% of the rainy days, and "
        "for {r1}% of the dry ones.",
        "a day is rainy, and $B$ that rain was forecast for it",
        ("rainy", "dry"),
    ),
    Story(
        "Each year {p1}% of a gym's members stay, and the rest leave. Of those who stay, {r1}% "
        "have complained. Of those who leave, {r0}% have.",
        "a member leaves, and $B$ that the member has complained",
        ("leaves", "stays"),
    ),
)
THREE_CASES = (
    Story(
        "A grocer buys {p0}% of its pears from farm 1, {p1}% from farm 2 and {p2}% from farm 3. "
        "On arrival, {r0}% of farm 1's pears are ripe, {r1}% of farm 2's and {r2}% of farm 3's.",
        "a pear is from farm 1, and $B$ that it is ripe on arrival",
        ("farm 1", "farm 2", "farm 3"),
    ),
    Story(
        "A student takes the train on {p1}% of days, walks on {p2}% and takes the bus on the rest. "
        "She is late on {r0}% of bus days, {r1}% of train days and {r2}% of walking days.",
        "she takes the bus, and $B$ that she is late",
        ("bus", "train", "walk"),
    ),
    Story(
        "A news site's articles are {p0}% sport, {p1}% politics and {p2}% business. The word "
        "“win” is in {r0}% of the sport articles, {r1}% of the politics and {r2}% of the business.",
        "an article is about sport, and $B$ that it has the word “win”",
        ("sport", "politics", "business"),
    ),
)


class Given(Givens, frozen=True):
    """Percentages for each case. The first case is the event A."""

    story: Story
    priors: Numbers
    rates: Numbers

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("priors rates story.cases", 2, 6)
        need.positive("priors")
        need.distribution("priors", 100)
        need.within("rates", 0, 100)
        text, cases = self.story.text, range(len(self.priors))
        priors = {f"p{i}" for i in cases}
        rates = [{f"r{i}", f"not_r{i}"} for i in cases]
        slots = set(re.findall(r"\{([^{}]*)\}", text))
        is_told = len(priors - slots) <= 1 and all(len(rate & slots) == 1 for rate in rates)
        need(
            is_told,
            "story.text has {p0} and so on for the priors, and {r0} or {not_r0} for each rate",
        )
        is_known = slots <= priors.union(*rates) and "{" not in re.sub(r"\{\w+\}", "", text)
        need(is_known, "story.text has nothing else in braces")


def draw(rng: Rng, cases: int) -> Given:
    if cases == 2:
        priors = [rng.choice([2, 4, 5, 10, 15, 20, 25, 30, 40])]
        rates = [5 * rng.integer(10, 19), 5 * rng.integer(1, 8)]
    else:
        priors = [10 * p for p in rng.sample(range(1, 6), 2)]
        rates = [10 * r for r in rng.sample(range(1, 9), 3)]
    priors.append(100 - sum(priors))
    evidence = sum(p * r for p, r in zip(priors, rates, strict=True))
    require(evidence // gcd(priors[0] * rates[0], evidence) <= 100, "a tidy posterior")
    return Given(rng.choice(TWO_CASES if cases == 2 else THREE_CASES), priors, rates)


def pose(q: Question, given: Given) -> None:
    priors, rates = scale("1/100", given.priors), scale("1/100", given.rates)
    prior, rate = priors[0], rates[0]
    figures = {"p": given.priors, "r": given.rates, "not_r": [100 - r for r in given.rates]}
    named = {f"{name}{i}": numeral(x) for name, xs in figures.items() for i, x in enumerate(xs)}
    q.show(given.story.text.format(**named), f"Let $A$ be the event that {given.story.events}.")

    stated = [1 - r if f"not_r{i}" in given.story.text else r for i, r in enumerate(rates)]
    first, *rest = probability.joint(priors, rates)
    misread, *rest_misread = probability.joint(priors, stated)
    joint = q.ask(
        "joint",
        "Find the joint probability $P(A, B)$.",
        first,
        hint="First $A$ has to happen, and then $B$ has to happen given $A$.",
        slips={CONDITIONAL: rate, OPPOSITE: misread if misread != first else None},
        possible=between_0_and_1,
        work=lambda key: [
            "Take the share of cases with $A$, and then the share of those with $B$.",
            *turned_round(given.story, stated[:1], rates[:1]),
            calc(r"P(A, B) = P(B \mid A) P(A)", key, "{} * {}", rate, prior, decimals=True),
        ],
    )

    evidence = q.ask(
        "evidence",
        "Find $P(B)$.",
        total([joint, *rest]),
        points=2,
        hint="List the ways in which $B$ can happen, and find the joint probability of each.",
        slips={
            ONE_CASE: joint,
            UNWEIGHTED: total(rates),
            OPPOSITE: total([joint, *rest_misread]) if rest_misread != rest else None,
        },
        possible=between_0_and_1,
        work=lambda key: [
            "Marginalise: exactly one of these cases holds, so add their joint probabilities.",
            *turned_round(given.story, stated, rates),
            grid(
                ["", *given.story.cases],
                {r"$P(\text{case})$": priors, r"$P(B \mid \text{case})$": rates},
                decimals=True,
            ),
            calc("P(B)", key, "{}", sum_of("{} * {}", rates, priors), decimals=True),
        ],
    )

    posterior = q.ask(
        "posterior",
        r"Find $P(A \mid B)$.",
        divide(joint, evidence),
        hint="Of all the cases with $B$, what share also have $A$?",
        also=[divide(first, evidence)],
        slips={REVERSED: rate, UNNORMALISED: joint, NO_PRIOR: probability.normalise(rates)[0]},
        work=lambda key: [
            "By Bayes' theorem, the posterior is the joint's share of $P(B)$.",
            calc(
                r"P(A \mid B) = \frac{P(B \mid A) P(A)}{P(B)}",
                key,
                "{} / {}",
                joint,
                evidence,
                decimals=True,
            ),
        ],
        standalone=True,
    )

    asked, missed = r"P(A \mid \text{not } B)", (1 - rate) * prior
    q.ask(
        "otherwise",
        f"Now suppose that $B$ does not happen. Find ${asked}$.",
        divide(missed, 1 - evidence),
        points=2,
        hint="Use Bayes' theorem again, with “not $B$” in place of $B$.",
        also=[divide(prior - joint, 1 - evidence)],
        slips={REVERSED: 1 - rate, UNNORMALISED: missed, COMPLEMENT: 1 - posterior},
        work=lambda key: [
            r"The same theorem holds, with $P(\text{not } B \mid A) = 1 - P(B \mid A)$ and "
            r"$P(\text{not } B) = 1 - P(B)$.",
            calc(asked, key, "((1 - {}) * {}) / (1 - {})", rate, prior, evidence, decimals=True),
        ],
    )


def turned_round(story: Story, stated: Vec, rates: Vec) -> list[str]:
    """The working for each rate that the story gives as its complement."""
    return [
        rf"The text gives the rate of “not $B$”, so $P(B \mid \text{{{case}}})$ is "
        f"{arithmetic(rate, '1 - {}', told, decimals=True)}."
        for case, told, rate in zip(story.cases, stated, rates, strict=False)
        if told != rate
    ]


FAMILY = Family(
    id="bayes-rule",
    title="Bayes’ theorem",
    topic="math",
    courses=("foundations",),
    minutes=6,
    level=2,
    calculator=False,
    options={"cases": (2, 3)},
    given=Given,
    draw=draw,
    pose=pose,
)
