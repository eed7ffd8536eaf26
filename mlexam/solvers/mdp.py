"""Value iteration and policy evaluation in a Markov decision process.

A model has an entry for each state, which maps each of its actions to the outcomes
`(probability, next state, reward)`. A terminal state has no actions. `rewards` are paid for being
in each state, as in R(s) + max ..., and are 0 unless they are given.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from sympy import Expr

from mlexam.solvers import linalg
from mlexam.solvers.exact import Scalar, Vec, Vector, argmax, exact, total, vector

Model: TypeAlias = Sequence[Mapping[str, Sequence[tuple[Scalar, int, Scalar]]]]


def action_values(
    model: Model, values: Vector, discount: Scalar, rewards: Sequence[Scalar] = ()
) -> list[dict[str, Expr]]:
    """Q(s, a): the expected reward, plus the discounted value of the state that follows.

    >>> action_values([{"wait": [(1, 0, 1)], "quit": [(1, 1, 2)]}, {}], [4, 0], 0.5)
    [{'wait': 3, 'quit': 2}, {}]
    """
    V, gamma = vector(values), exact(discount)
    return [
        {
            action: paid + total(exact(p) * (exact(r) + gamma * V[s]) for p, s, r in outcomes)
            for action, outcomes in actions.items()
        }
        for actions, paid in zip(model, _by_state(model, rewards), strict=True)
    ]


def sweep(model: Model, values: Vector, discount: Scalar, rewards: Sequence[Scalar] = ()) -> Vec:
    """Each state's best action value, all from the old values. A terminal state has its reward.

    >>> sweep([{"wait": [(1, 0, 1)], "quit": [(1, 1, 2)]}, {}], [4, 0], 0.5)
    [3, 0]
    """
    Q, paid = action_values(model, values, discount, rewards), _by_state(model, rewards)
    return [max(row.values(), default=r) for row, r in zip(Q, paid, strict=True)]


def transitions(model: Model, policy: Mapping[int, str]) -> list[Vec]:
    """The chance of each next state from each state. `policy` leaves out the terminal states.

    >>> transitions([{"wait": [(1, 0, 1)], "quit": [(1, 1, 2)]}, {}], {0: "quit"})
    [[0, 1], [0, 0]]
    """
    states = range(len(model))
    ways = [model[s][policy[s]] if s in policy else () for s in states]
    return [[total(exact(p) for p, to, _ in row if to == s) for s in states] for row in ways]


def policy_values(P: Sequence[Vector], expected_rewards: Vector, discount: Scalar) -> Vec:
    """The V that solves the Bellman equations V = r + gamma P V.

    >>> policy_values([[1]], [3], 0.5)
    [6]
    """
    gamma = exact(discount)
    A = [[int(s == to) - gamma * p for to, p in enumerate(vector(row))] for s, row in enumerate(P)]
    return linalg.solve(A, expected_rewards)


def greedy(values: Mapping[str, Scalar]) -> str:
    """The one action of a state that has the largest value.

    >>> greedy({"wait": 3, "quit": 2})
    'wait'
    """
    return list(values)[argmax(values.values())]


def _by_state(model: Model, rewards: Sequence[Scalar]) -> Vec:
    return vector(rewards) or vector([0] * len(model))
