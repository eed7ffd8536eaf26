"""The forward and Viterbi algorithms of a hidden Markov model.

`transition` has a row for each present state and a column for each next one. `emission` has a row
for each state and a column for each symbol. States and observations are indices.
"""

from collections.abc import Callable, Sequence

from mlexam.solvers import linalg
from mlexam.solvers.exact import Rows, Vec, Vector, argmax, total, vector


def arrivals(previous: Vector, transition: Rows) -> list[Vec]:
    """For each next state, each previous value times the chance of moving there.

    >>> arrivals([10, 20], [[0.7, 0.3], [0.4, 0.6]])
    [[7, 8], [3, 12]]
    """
    values = vector(previous)
    return [linalg.elementwise(values, column) for column in linalg.columns(transition)]


def forward_step(previous: Vector, transition: Rows, likelihoods: Vector) -> Vec:
    """Add up the ways into each state, and multiply by its chance of the new observation.

    >>> forward_step([10, 20], [[0.7, 0.3], [0.4, 0.6]], [0.2, 0.4])
    [3, 6]
    """
    return linalg.elementwise(map(total, arrivals(previous, transition)), likelihoods)


def viterbi_step(previous: Vector, transition: Rows, likelihoods: Vector) -> Vec:
    """The same, with the best way in for the sum of them.

    >>> viterbi_step([10, 20], [[0.7, 0.3], [0.4, 0.6]], [0.5, 0.25])
    [4, 3]
    """
    return linalg.elementwise(map(max, arrivals(previous, transition)), likelihoods)


def forward(
    start: Vector, transition: Rows, emission: Rows, observations: Sequence[int]
) -> list[Vec]:
    """A row for each time: the joint probability of the observations so far and each state.

    >>> forward([0.5, 0.5], [[0.5, 0.5], [0, 1]], [[1, 0], [0.5, 0.5]], [0, 1])
    [[1/2, 1/4], [0, 1/4]]
    """
    return _table(forward_step, start, transition, emission, observations)


def viterbi(
    start: Vector, transition: Rows, emission: Rows, observations: Sequence[int]
) -> list[Vec]:
    """A row for each time: the joint probability of the observations and the best path to a state.

    >>> viterbi([0.5, 0.5], [[0.5, 0.5], [0, 1]], [[1, 0], [0.5, 0.5]], [0, 1])
    [[1/2, 1/4], [0, 1/8]]
    """
    return _table(viterbi_step, start, transition, emission, observations)


def backtrack(table: Sequence[Vector], transition: Rows) -> list[int]:
    """The most probable path, from the table of `viterbi`. Undefined if there are two.

    >>> backtrack([[0.3, 0.2], [0.01, 0.09]], [[0.9, 0.1], [0.1, 0.9]])
    [1, 1]
    """
    path, moves = [argmax(table[-1])], linalg.columns(transition)
    for row in reversed(table[:-1]):
        path.insert(0, argmax(linalg.elementwise(row, moves[path[0]])))
    return path


def _table(
    step: Callable[[Vector, Rows, Vector], Vec],
    start: Vector,
    transition: Rows,
    emission: Rows,
    observations: Sequence[int],
) -> list[Vec]:
    likelihoods = linalg.columns(emission)
    if len(observations) == 0 or not set(observations) <= set(range(len(likelihoods))):
        raise ValueError("the observations must be one or more indices of emission's columns")
    table = [linalg.elementwise(start, likelihoods[observations[0]])]
    for symbol in observations[1:]:
        table.append(step(table[-1], transition, likelihoods[symbol]))
    return table
