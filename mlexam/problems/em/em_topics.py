"""One round of EM for a document that mixes two topics."""

from functools import cache
from itertools import product
from math import gcd

from sympy import Rational

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    between_0_and_1,
    calc,
    grid,
    nonnegative,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.em._slips import HARD, NO_PRIOR, UNNORMALISED, hardened
from mlexam.solvers import linalg, probability, topic_model
from mlexam.solvers.exact import Vec, divide, total
from mlexam.solvers.statistics import mean

OTHER_TOPIC = Slip("other-topic", "That belongs to the other topic.")
NO_COUNTS = Slip("counts-ignored", "A word counts once for each time that it occurs.")
NOT_A_SHARE = Slip("not-a-share", "That is a number of words. Divide by the document's length.")
BY_LENGTH = Slip("divided-by-length", "Divide by the topic's own expected number of words.")

TENTHS = [row for row in product(range(1, 7), repeat=4) if sum(row) == 10]
# Each vocabulary runs from the first topic's most typical word to the second's.
STORIES = (
    ("A news article", ("sport", "finance"), ("goal", "team", "loss", "bank")),
    ("A blog post", ("cooking", "travel"), ("oven", "spice", "market", "train")),
    ("A lecture", ("biology", "computing"), ("gene", "cell", "virus", "code")),
    ("A review", ("music", "film"), ("song", "score", "star", "scene")),
)


class Given(Givens, frozen=True):
    story: str
    names: tuple[str, str]
    words: list[str]
    counts: list[int]
    topics: list[list[Rational]]
    proportion: Rational

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("words counts", 2, 8)
        need.distinct("names words")
        need.positive("counts")
        need.length("topics", 2)
        need.columns("topics", len(self.words))
        need.distribution("topics")
        need.probability("proportion")


def draw(rng: Rng) -> Given:
    story, names, words = rng.choice(STORIES)
    a, b = rng.choice([(1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)])
    first, second = rng.choice(tidy_topics(a, b))
    # A count that its responsibility's denominator divides has a whole expected count.
    units = [denominator(a * p, b * r) for p, r in zip(first, second, strict=True)]
    counts = [unit * rng.integer(1, max(1, 12 // unit)) for unit in units]
    order = rng.shuffled(range(4))
    topics = [[Rational(row[i], 10) for i in order] for row in (first, second)]
    return Given(
        story,
        names,
        [words[i] for i in order],
        [counts[i] for i in order],
        topics,
        Rational(a, a + b),
    )


def denominator(a: int, b: int) -> int:
    return (a + b) // gcd(a, b)


@cache
def tidy_topics(a: int, b: int) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Pairs of topics that suit the vocabularies, and give small fractions at odds of a to b."""
    return [
        (p, r)
        for p, r in product(TENTHS, TENTHS)
        if all(p[i] * r[i + 1] > p[i + 1] * r[i] for i in range(3))
        and all(denominator(a * x, b * y) <= 13 for x, y in zip(p, r, strict=True))
    ]


def pose(q: Question, given: Given) -> None:
    counts, theta, (name, other) = given.counts, given.proportion, given.names
    rows = {
        rf"$P(w \mid \text{{{n}}})$": row for n, row in zip(given.names, given.topics, strict=True)
    }
    q.show(
        f"{given.story} is modelled as a mixture of two topics. Each word in it comes from the "
        rf"{name} topic with probability $\theta$, and otherwise from the {other} topic. The table "
        "gives the current model of each topic, and how often each word of the vocabulary occurs.",
        grid(["Word $w$", *given.words], {**rows, "Count $n_w$": counts}, decimals=True),
        rf"At present $\theta = {tex(theta)}$. Do one round of EM on this document alone, with no "
        r"smoothing. The M-step updates both $\theta$ and the topics.",
    )

    (shares,) = topic_model.e_step(topic_model.model([[theta, 1 - theta]], given.topics))
    first, second = linalg.columns(shares)
    r = q.ask(
        "responsibilities",
        f"E-step: for each word, find the probability $r_w$ that an occurrence of it came "
        f"from the {name} topic.",
        first,
        kind=vector(given.words),
        points=3,
        hint="Use Bayes' rule for each word, with the topic proportions as the priors.",
        slips={
            NO_PRIOR: [probability.normalise(pair)[0] for pair in linalg.columns(given.topics)],
            UNNORMALISED: linalg.scale(theta, given.topics[0]),
            OTHER_TOPIC: second,
        },
        possible=between_0_and_1,
        work=lambda key: e_step(given, key),
    )

    expected, rest = topic_model.expected_counts(counts, [(x, 1 - x) for x in r])
    m = q.ask(
        "counts",
        f"For each word, find the expected number of its occurrences that came from the "
        f"{name} topic.",
        expected,
        kind=vector(given.words),
        hint="Every occurrence of a word is shared between the topics in the same way.",
        slips={HARD: linalg.elementwise(counts, hardened(r)), OTHER_TOPIC: rest},
        possible=lambda m: nonnegative(m) and nonnegative(linalg.subtract(counts, m)),
        work=lambda key: [
            "The topic is credited with the share $r_w$ of each word's count.",
            table(
                {
                    "Word $w$": given.words,
                    "$m_w = n_w r_w$": [
                        arithmetic(x, "{} * {}", n, share)
                        for x, n, share in zip(key, counts, r, strict=True)
                    ],
                }
            ),
        ],
    )

    length = total(counts)
    q.ask(
        "proportion",
        r"M-step: find the new $\theta$.",
        total(m) / length,
        hint="What fraction of the document do you now expect to have come from this topic?",
        slips={NO_COUNTS: mean(r), NOT_A_SHARE: total(m)},
        work=lambda key: [
            "The new proportion is the topic's expected share of all the words in the document.",
            calc(
                r"\theta = \frac{\sum m_w}{\sum n_w}",
                key,
                "{} / {}",
                sum_of("{}", m),
                sum_of("{}", counts),
            ),
        ],
        standalone=True,
    )

    word = given.words[0]
    chance = rf"P(\text{{{word}}} \mid \text{{{name}}})"
    q.ask(
        "word-probability",
        f"Find the new ${chance}$.",
        divide(m[0], total(m)),
        points=2,
        hint="Look only at the occurrences that are credited to this topic.",
        slips={BY_LENGTH: m[0] / length, NO_COUNTS: divide(r[0], total(r))},
        work=lambda key: [
            "A topic's new distribution is its expected counts, scaled to add up to 1.",
            calc(chance, key, "{} / {}", m[0], sum_of("{}", m)),
        ],
    )


def e_step(given: Given, r: Vec) -> Work:
    theta = given.proportion
    first, second = (
        [arithmetic(prior * p, "{} * {}", prior, p, decimals=True) for p in topic]
        for prior, topic in zip((theta, 1 - theta), given.topics, strict=True)
    )
    name, other = (n.capitalize() for n in given.names)
    return [
        "Multiply each topic's proportion by its probability of the word. The responsibility is "
        "the first topic's share of the two products.",
        table(
            {
                "Word $w$": given.words,
                f"{name}, $a_w$": first,
                f"{other}, $b_w$": second,
                "$r_w = a_w / (a_w + b_w)$": r,
            }
        ),
    ]


FAMILY = Family(
    id="em-topics",
    title="EM for a topic model",
    topic="em",
    courses=("applied",),
    minutes=7,
    level=2,
    calculator=False,
    given=Given,
    draw=draw,
    pose=pose,
)
