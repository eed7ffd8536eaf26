"""EM for a topic model with no priors: probabilistic latent semantic analysis.

Each word of a document comes from a topic picked by that document's own proportions. `counts` has
a row per document and a column per word of the vocabulary. The steps are exact, and their
fractions grow very fast, so use `fit` for more than a round or two.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sympy import Expr, log

from mlexam.solvers import _em, linalg, probability
from mlexam.solvers.exact import Rows, Undefined, Vec, Vector, exact, precise, rows, total, vector


class Model(NamedTuple):
    """`proportions[d][k]` is P(topic k | document d), and `topics[k][w]` is P(word w | topic k)."""

    proportions: list[Vec]
    topics: list[Vec]


def model(proportions: Rows, topics: Rows) -> Model:
    """A model with exact parameters.

    >>> model([[0.5, 0.5]], [[0.9, 0.1], [0.3, 0.7]]).proportions
    [[1/2, 1/2]]
    """
    mixes = [_em.distribution(row, "a document's proportions") for row in rows(proportions)]
    words = [_em.distribution(row, "a topic's probabilities") for row in rows(topics)]
    if {len(row) for row in mixes} != {len(words)} or len({len(row) for row in words}) != 1:
        raise ValueError("each document needs a share of each topic, and each topic of each word")
    return Model(mixes, words)


def e_step(current: Model) -> list[list[Vec]]:
    """The responsibilities P(topic | word, document), indexed by document, word and topic.

    They are all zero for a word that a document cannot contain.

    >>> e_step(model([[0.5, 0.5]], [[0.9, 0.1], [0.3, 0.7]]))
    [[[3/4, 1/4], [1/8, 7/8]]]
    """

    def shares(mix: Vec, word: Vec) -> Vec:
        impossible = linalg.dot(mix, word).is_zero
        return [exact(0)] * len(mix) if impossible else probability.posterior(mix, word)

    words = linalg.columns(current.topics)
    return [[shares(mix, word) for word in words] for mix in current.proportions]


def expected_counts(document: Vector, responsibilities: Rows) -> list[Vec]:
    """How often each topic is expected to have given each word of one document: a row per topic.

    >>> expected_counts([4, 8], [["3/4", "1/4"], ["1/8", "7/8"]])
    [[3, 1], [1, 7]]
    """
    shares = rows(responsibilities)
    (n,) = _checked([vector(document)], 1, len(shares))
    if any(count > 0 and total(r).is_zero for count, r in zip(n, shares, strict=True)):
        raise Undefined("a document has a word that none of its topics can give")
    return [linalg.elementwise(n, r) for r in linalg.columns(shares)]


def m_step(counts: Rows, responsibilities: Iterable[Rows]) -> Model:
    """New proportions and new topics.

    >>> m_step([[4, 8]], [[["3/4", "1/4"], ["1/8", "7/8"]]])
    Model(proportions=[[1/3, 2/3]], topics=[[3/4, 1/4], [1/8, 7/8]])
    """
    documents, shares = rows(counts), list(responsibilities)
    if len(documents) != len(shares):
        raise ValueError("each document needs its own responsibilities")
    expected = [expected_counts(n, r) for n, r in zip(documents, shares, strict=True)]
    by_topic = zip(*expected, strict=True)
    return Model(
        [probability.normalise(map(total, document)) for document in expected],
        [probability.normalise(map(total, linalg.columns(topic))) for topic in by_topic],
    )


def log_likelihood(counts: Rows, current: Model) -> Expr:
    """The sum of count × ln P(word | document), with no multinomial coefficient.

    >>> round(float(log_likelihood([[1, 0]], model([[0.5, 0.5]], [[0.9, 0.1], [0.3, 0.7]]))), 4)
    -0.5108
    """
    documents = _checked(counts, len(current.proportions), len(current.topics[0]))
    chances = linalg.multiply(current.proportions, current.topics)
    cells = zip((n for row in documents for n in row), chances, strict=True)
    seen = [(n, p) for n, p in cells if n > 0]
    if any(p.is_zero for _, p in seen):
        raise Undefined("a document has a word that none of its topics can give")
    return total(n * precise(log(p)) for n, p in seen)


def fit(
    counts: Rows,
    start: Model,
    *,
    learn_topics: bool = True,
    steps: int | None = None,
    tolerance: float = 1e-10,
    max_steps: int = 100_000,
) -> Model:
    """Run EM in floating point, for `steps` rounds or until no parameter moves over `tolerance`.

    Without `learn_topics`, only the proportions change. Undefined if `max_steps` are not enough.

    >>> found = fit([[3, 1]], model([[0.5, 0.5]], [[0.9, 0.1], [0.3, 0.7]]), learn_topics=False)
    >>> [round(float(share), 6) for share in found.proportions[0]]
    [0.75, 0.25]
    """
    import numpy as np

    n = np.array(_checked(counts, len(start.proportions), len(start.topics[0])), dtype=float)

    def normalised(table: Any) -> Any:
        return table / table.sum(axis=1, keepdims=True)

    def step(mixes: Any, topics: Any) -> _em.Arrays:
        ratios = np.where(n > 0, n / (mixes @ topics), 0)
        new_topics = normalised(topics * (mixes.T @ ratios)) if learn_topics else topics
        return normalised(mixes * (ratios @ topics.T)), new_topics

    found = _em.iterate(step, start, steps, tolerance, max_steps)
    mixes, topics = ([_em.decimals(row) for row in table] for table in found)
    return Model(mixes, topics if learn_topics else start.topics)


def _checked(counts: Rows, documents: int, words: int) -> list[Vec]:
    table = rows(counts)
    if [len(row) for row in table] != [words] * documents:
        raise ValueError(f"the counts must have {documents} row(s) of {words} words")
    if any(n < 0 for row in table for n in row):
        raise ValueError("a count is negative")
    return table
