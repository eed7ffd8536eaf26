"""Two sweeps of value iteration, and the policy that is greedy for their result."""

from typing import Annotated, Literal

from sympy import Rational

import mlexam.authoring as ml
from mlexam.solvers import mdp
from mlexam.solvers.exact import vector

from ._processes import UNDISCOUNTED, Move, Process, ask_actions, ask_greedy, backing_up, show

IN_PLACE = ml.Slip(
    "in-place", "Within a sweep, use only the values of the sweep before.", execution=True
)

STORIES = (
    ("A robot works in three rooms.", ("rest", "push")),
    ("A boat fishes in three bays.", ("drift", "sail")),
    ("A food van trades at three markets.", ("coast", "drive")),
)


class Given(Process, frozen=True):
    values: Annotated[ml.Numbers, ml.length("states")]


def draw(rng: ml.Rng, reward: Literal["move", "state"]) -> Given:
    """The first action surely moves left. The second tries to move right, and may fail."""
    (story, (sure, risky)), by_move = rng.choice(STORIES), reward == "move"
    k, moves = rng.choice([5, 5, 6, 8]), []
    for state, left, right in ("AAB", "BAC", "CBC"):
        pay = [by_move * r for r in (rng.integer(1, 4), rng.integer(2, 10), rng.integer(-3, 0))]
        moves.append(Move(state, sure, left, Rational(1), pay[0]))
        moves.append(Move(state, risky, right, Rational(k if right != state else 10, 10), pay[1]))
        moves += [Move(state, risky, state, Rational(10 - k, 10), pay[2])] * (right != state)
    rewards = [] if by_move else rng.sample(range(-3, 7), 3)
    values = [0, 0, 0] if by_move else rng.sample(range(0, 11, 2), 3)
    discount = Rational(rng.choice([5, 5, 8, 9]), 10)
    return Given(story, list("ABC"), moves, [*rewards], discount, rng.integer(0, 1), [*values])


@ml.family(
    "value-iteration",
    "Value iteration",
    draw,
    minutes=10,
    level=2,
    course="standard",
    calculator=True,
    style="figure",
)
def pose(q: ml.Question, given: Given) -> None:
    states, model, gamma, rewards = given.states, given.model(), given.discount, given.rewards
    task = (
        f"Value iteration starts from $V_0 = {ml.tex(given.values)}$ for {ml.listed(states)}. A "
        r"sweep updates all the states at once, to $V_{k+1}(s) = \max_a Q(s, a)$, where"
    )
    show(q, given, task, "V_k", "A sweep sets its value to", drawn(given))

    V = vector(given.values)
    for k in (1, 2):
        old, key = V, mdp.sweep(model, V, gamma, rewards)
        V = q.ask(
            f"sweep-{k}", f"Find $V_{k}$ for each state.", key, kind=ml.vector(states), points=k + 1
        )
        q.hint(f"Find the value of each action from $V_{k - 1}$, and keep the best in each state.")
        overwritten = list(old)
        for s in range(len(states)):
            overwritten[s] = mdp.sweep(model, overwritten, gamma, rewards)[s]
        for slip, value in {
            UNDISCOUNTED: mdp.sweep(model, old, 1, rewards),
            IN_PLACE: overwritten,
        }.items():
            q.slip(slip, value if value != key else None)
        q.work(f"Put $V_{k - 1}$ into $Q(s, a)$, averaging over where each action may lead.")
        q.work(backing_up(given, old, range(len(states))))
        q.work(f"Each state takes its largest, so $V_{k} = {ml.tex(key, True)}$.")

    focus = given.focus
    prompt = (
        f"Using $V_2$ for the next state, find $Q(s, a)$ for each action in state {states[focus]}."
    )
    Q = ask_actions(q, given, V, prompt)
    q.hint("Look one step ahead, as in a sweep, but take no maximum.")
    q.work("This is the first half of a third sweep.", backing_up(given, V, [focus]))

    prompt = "Find the action of each state under the policy that is greedy for $V_2$."
    acting = ask_greedy(q, given, Q, "policy", prompt)
    q.hint("Compare the actions by their reward and by the value of where they lead.")
    if not rewards:
        now = mdp.action_values(model, V, 0)
        advice = "That goes by the next reward alone. Add the discounted value of the next state."
        q.slip("short-sighted", lambda: [mdp.greedy(now[s]) for s in acting], advice)
    q.work(
        "Do the same in any other state, and take the action with the largest $Q(s, a)$ in each."
    )
    q.work(backing_up(given, V, [s for s in acting if s != focus]))


def drawn(given: Given) -> ml.Figure:
    actions: dict[tuple[int, int], dict[str, None]] = {}
    for m in given.moves:
        ends = given.states.index(m.state), given.states.index(m.to)
        actions.setdefault(ends, {})[m.action] = None
    nodes = tuple(ml.diagrams.Node(name, (i, 0)) for i, name in enumerate(given.states))
    edges = tuple(
        ml.diagrams.Edge(a, b, ", ".join(names), arrow=True, bend=0.15 if abs(a - b) < 2 else 0.3)
        for (a, b), names in actions.items()
    )
    alt = "The states, with an arrow for each move of the table."
    return ml.plots.figure(alt, ml.diagrams.Diagram(nodes, edges, (80, 50)))
