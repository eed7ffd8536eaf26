"""Solve the Bellman equations of a fixed policy, and improve it once."""

from typing import Annotated, Literal

from sympy import Rational

import mlexam.authoring as ml
from mlexam.solvers import mdp
from mlexam.solvers.exact import Vec

from ._processes import UNDISCOUNTED, Move, Process, ask_actions, ask_greedy, backing_up, show

STORIES = (
    ("A rover explores sites A and B until it returns to its base, C.", ("scan", "dig")),
    ("A player moves between levels A and B until the game ends at C.", ("hold", "jump")),
    ("A machine is in condition A or B until it is retired, in C.", ("run", "tune")),
)


class Given(Process, frozen=True):
    """`policy` has an action for each state that is not terminal, in order."""

    policy: Annotated[list[str], ml.length(2, 6)]

    def check(self) -> None:
        super().check()
        acting = [actions for actions in self.model() if actions]
        fits = len(acting) == len(self.policy) and all(map(dict.__contains__, acting, self.policy))
        ml.require(fits, "policy has one of its actions for each state that is not terminal")

    def choices(self) -> dict[int, str]:
        acting = [s for s, actions in enumerate(self.model()) if actions]
        return dict(zip(acting, self.policy, strict=True))


def draw(rng: ml.Rng, reward: Literal["move", "state"]) -> Given:
    """The values are drawn first, and the rewards are made to fit, so that both are whole."""
    (story, actions), by_move = rng.choice(STORIES), reward == "move"
    gamma, unit = rng.choice([(Rational(4, 5), 5), (Rational(4, 5), 5), (Rational(1, 2), 8)])
    V = dict(zip("ABC", (unit * v for v in rng.sample(range(-2, 6), 3)), strict=True))
    V["C"] *= not by_move
    policy, moves, rewards = [rng.choice(actions) for _ in "AB"], [], []
    for state, other, chosen in zip("AB", "BA", policy, strict=True):
        k, end, spread = rng.choice([1, 2, 2, 3]), rng.choice([state, "C"]), rng.integer(-1, 1)
        mean = int(V[state] - gamma * (k * V[other] + (4 - k) * V[end]) / 4)
        for to, share, off in sorted([(other, k, 4 - k), (end, 4 - k, -k)]):
            moves.append(
                Move(state, chosen, to, Rational(share, 4), by_move * (mean + spread * off))
            )
        to, (rest,) = rng.choice([s for s in V if s != state]), {*actions} - {chosen}
        pay = int(V[state] - gamma * V[to]) + rng.nonzero(-5, 5)
        moves.append(Move(state, rest, to, Rational(1), by_move * pay))
        rewards.append(mean)
    moves.sort(key=lambda move: (move.state, actions.index(move.action)))
    paid = [] if by_move else [*rewards, V["C"]]
    return Given(story, list("ABC"), moves, [*paid], gamma, rng.integer(0, 1), policy)


@ml.family(
    "policy-evaluation",
    "Evaluating and improving a policy",
    draw,
    minutes=10,
    level=2,
    course="standard",
    calculator=True,
)
def pose(q: ml.Question, given: Given) -> None:
    model, gamma, policy = given.model(), given.discount, given.choices()
    names, paid = [given.states[s] for s in policy], given.rewards or [0] * len(model)
    rule = ml.listed([f"**{a}** in {name}" for name, a in zip(names, given.policy, strict=True)])
    task = rf"The policy $\pi$ is to {rule}. Its values satisfy $V(s) = Q(s, \pi(s))$, where"
    show(q, given, task, "V", "Its value is known to be")

    def in_all_states(values: Vec) -> Vec:
        acting = dict(zip(policy, values, strict=True))
        return [acting.get(s, Rational(paid[s])) for s in range(len(model))]

    ends = in_all_states([Rational(0)] * len(policy))
    known = [mdp.action_values(model, ends, gamma, given.rewards)[s][a] for s, a in policy.items()]
    terms = " + ".join(rf"k_{{{n}}} V(\text{{{name}}})" for n, name in enumerate(names, 1))
    prompt = (
        f"Write the Bellman equations of {ml.listed(names)} in the form $V(s) = c + {terms}$, "
        "where $c$ holds all that is known. Give each one's $c$."
    )
    c = q.ask("constants", prompt, known, kind=ml.vector(names))
    q.hint("Put the policy's action into $Q(s, a)$, and collect the terms with no unknown value.")
    q.work(r"$c$ is what is left of $Q(s, \pi(s))$ with each unknown value set to 0.")
    q.work(backing_up(given, ends, [*policy], policy))

    P = [[row[s] for s in policy] for row in mdp.transitions(model, policy) if any(row)]
    key, prompt = mdp.policy_values(P, c, gamma), "Solve the equations for the values."
    V = q.ask("values", prompt, key, kind=ml.vector(names), points=3)
    q.hint("There are as many linear equations as unknown values.")
    q.slip(UNDISCOUNTED, lambda: mdp.policy_values(P, c, 1))
    advice = "That is one sweep from zero. Each value stands on both sides of the equations."
    q.slip("one-sweep", c, advice)
    q.work("Each $k$ is the discount times the chance of that next state.")
    q.work(solving(names, [[gamma * p for p in row] for row in P], c, key))

    V, focus = in_all_states(V), given.focus
    prompt = f"Find $Q(s, a)$ for each action in state {given.states[focus]}."
    Q = ask_actions(q, given, V, prompt)
    q.hint("Take the action once, and follow the policy from wherever it leads.")
    q.work("The policy's own action gives $V(s)$ again.", backing_up(given, V, [focus]))

    prompt = "Policy iteration now takes the policy that is greedy for $V$. Find its actions."
    ask_greedy(q, given, Q, "improved", prompt)
    q.hint("In each state, compare the value of each action.")
    q.work("Do the same in any other state, and take the largest $Q(s, a)$ in each.")
    q.work(backing_up(given, V, [s for s in policy if s != focus]))


def solving(names: list[str], weights: list[Vec], constants: Vec, values: Vec) -> ml.Work:
    unknowns = [rf"V(\text{{{name}}})" for name in names]
    for unknown, row, c in zip(unknowns, weights, constants, strict=True):
        terms = [f"{ml.tex(k)} {other}" for k, other in zip(row, unknowns, strict=True) if k]
        yield f"$${unknown} = {' + '.join([ml.tex(c), *terms])}$$"
    found = [f"${unknown} = {ml.tex(v)}$" for unknown, v in zip(unknowns, values, strict=True)]
    yield f"Solve one equation for its own value, and put that into the next: {ml.listed(found)}."
