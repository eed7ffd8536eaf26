"""A small Markov decision process: its givens, its table, and one step of looking ahead."""

from typing import Annotated

from sympy import Expr, Rational

import mlexam.authoring as ml
from mlexam.solvers import mdp
from mlexam.solvers.exact import Vec

UNDISCOUNTED = ml.Slip(
    "undiscounted", r"Multiply the next state's value by $\gamma$.", execution=True
)


class Move(ml.Givens, frozen=True):
    state: str
    action: str
    to: str
    probability: Rational
    reward: ml.Number


class Process(ml.Givens, frozen=True):
    """`rewards` is by state, or is empty if moves pay. A state with no move is terminal."""

    story: str
    states: Annotated[list[str], ml.length(2, 6), ml.distinct]
    moves: Annotated[list[Move], ml.length(2, 24)]
    rewards: ml.Numbers
    discount: Annotated[Rational, ml.between_0_and_1]
    focus: Annotated[int, ml.index("states")]

    def check(self) -> None:
        named = {state for move in self.moves for state in (move.state, move.to)}
        ml.require(named <= set(self.states), "moves go between the states")
        chances = [[p for p, _, _ in ways] for state in self.model() for ways in state.values()]
        is_whole = all(sum(p) == 1 and min(p) > 0 for p in chances)
        ml.require(is_whole, "moves of one state and action have chances above 0 that add up to 1")
        ml.require(
            len(self.rewards) in (0, len(self.states)), "rewards is empty, or has one a state"
        )
        is_paid_twice = self.rewards and any(move.reward for move in self.moves)
        ml.require(not is_paid_twice, "rewards is empty if a move has a reward")
        ml.require(len(self.model()[self.focus]) > 1, "focus is a state with a choice of actions")

    def model(self) -> list[dict[str, list[tuple[Rational, int, ml.Number]]]]:
        model: list[dict[str, list[tuple[Rational, int, ml.Number]]]] = [{} for _ in self.states]
        for m in self.moves:
            outcome = m.probability, self.states.index(m.to), m.reward
            model[self.states.index(m.state)].setdefault(m.action, []).append(outcome)
        return model


def show(
    q: ml.Question, given: Process, task: str, V: str, ending: str, *figure: ml.Figure
) -> None:
    """The process, and then the `task`, which leads up to the formula for Q from the values `V`.

    `ending` leads up to the value of a terminal state.
    """
    moves = given.moves
    columns = {
        "$s$": [m.state for m in moves],
        "$a$": [m.action for m in moves],
        "$s'$": [m.to for m in moves],
        r"$P(s' \mid s, a)$": [f"${ml.exactly(m.probability)}$" for m in moves],
    }
    if given.rewards:
        paid = (
            f"Being in {ml.listed(given.states)} pays $R = {ml.tex(given.rewards)}$, in that order."
        )
        formula = rf"R(s) + \gamma \sum_{{s'}} P(s' \mid s, a) {V}(s')"
    else:
        columns["$r$"] = [f"${ml.tex(m.reward)}$" for m in moves]
        paid = "Each move pays its reward $r$."
        formula = rf"\sum_{{s'}} P(s' \mid s, a) \left(r + \gamma {V}(s')\right)"
    q.show(
        f"{given.story} Action $a$ leads from state $s$ to $s'$ as follows.",
        *figure,
        ml.table(columns),
        rf"{paid} The discount is $\gamma = {ml.exactly(given.discount)}$. {task}",
        f"$$Q(s, a) = {formula}.$$",
    )
    if not all(given.model()):
        value = "$R(s)$" if given.rewards else "0"
        q.show(f"A state with no action is terminal. {ending} {value}.")


def backing_up(
    given: Process, V: Vec, states: range | list[int], policy: dict[int, str] | None = None
) -> ml.Work:
    model, gamma = given.model(), given.discount
    Q = mdp.action_values(model, V, gamma, given.rewards)
    for s in states:
        for action in [policy[s]] if policy else model[s]:
            p, to, r = zip(*model[s][action], strict=True)
            after = [V[i] for i in to]
            if given.rewards:
                mean = ml.sum_of("{} * {}", p, after) if len(p) > 1 else after[0]
                terms = ml.Terms("{} + {} * {}", given.rewards[s], gamma, mean)
            else:
                ends = ml.each_of("{} + {} * {}", r, gamma, after)
                terms = ml.sum_of("{} * {}", p, ends) if len(p) > 1 else ends[0]
            line = ml.arithmetic(Q[s][action], "{}", terms, decimals=True)
            yield f"{given.states[s]}, {action}: {line}"


def ask_actions(q: ml.Question, given: Process, V: Vec, prompt: str) -> list[dict[str, Expr]]:
    """Ask for Q in the focus. Returns Q in every state, with the student's values in that one."""
    model, focus = given.model(), given.focus
    Q = mdp.action_values(model, V, given.discount, given.rewards)
    own = q.ask("actions", prompt, [*Q[focus].values()], kind=ml.vector([*Q[focus]]), points=2)
    plain = [*mdp.action_values(model, V, 1, given.rewards)[focus].values()]
    q.slip(UNDISCOUNTED, plain if plain != own else None)
    Q[focus] = dict(zip(Q[focus], own, strict=True))
    return Q


def ask_greedy(
    q: ml.Question, given: Process, Q: list[dict[str, Expr]], name: str, prompt: str
) -> list[int]:
    """Ask for the best action in each state that is not terminal, and return those states."""
    acting = [s for s, row in enumerate(Q) if row]
    policy = [mdp.greedy(Q[s]) for s in acting]
    q.require(all(max(Q[s].values()) - min(Q[s].values()) > 0.1 for s in acting), "no close call")
    actions = list(dict.fromkeys(move.action for move in given.moves))
    kind = ml.labels([given.states[s] for s in acting], actions)
    q.ask(name, prompt, policy, kind=kind, points=2)
    return acting
