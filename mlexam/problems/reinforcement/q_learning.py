"""Q-learning along a short episode, and the chance of an action when exploring."""

from typing import Annotated, Any, Literal

from sympy import Rational

import mlexam.authoring as ml
from mlexam.solvers import q_learning
from mlexam.solvers.exact import Vec, argmax, rows

from ._processes import UNDISCOUNTED

NEXT_ACTION = ml.Slip(
    "next-action", "That is SARSA. Q-learning uses the next state's best action, taken or not."
)
OLD_KEPT = ml.Slip("old-not-subtracted", r"Add $\alpha$ times the target less the old value.")
TERMINAL = ml.Slip("terminal-valued", "Nothing follows a terminal state, so its value is 0.")
STALE = ml.Slip("stale-table", "Use the entry that step 1 has changed.")

STORIES = (
    ("A robot learns to cross a warehouse.", ["left", "ahead", "right"]),
    ("A program learns to play a card game.", ["draw", "hold", "swap"]),
    ("A drone learns to deliver a parcel.", ["climb", "hover", "dive"]),
)


class Given(ml.Givens, frozen=True):
    """Step i takes `taken[i]` in `visited[i]`. The last leads to `end`, or a terminal state."""

    story: str
    states: Annotated[list[str], ml.length(1, 12), ml.distinct]
    actions: Annotated[list[str], ml.length(2, 5), ml.distinct]
    table: Annotated[list[ml.Numbers], ml.length("states"), ml.columns("actions")]
    visited: Annotated[list[int], ml.length(2, 8), ml.index("states")]
    taken: Annotated[list[int], ml.length("visited"), ml.index("actions")]
    rewards: Annotated[ml.Numbers, ml.length("visited")]
    rate: Annotated[Rational, ml.positive, ml.within(0, 1)]
    discount: Annotated[Rational, ml.between_0_and_1]
    epsilon: Annotated[Rational, ml.between_0_and_1]
    among_all: bool
    end: Annotated[int | None, ml.index("states")] = None


def draw(rng: ml.Rng, explore: Literal["all", "others"]) -> Given:
    """The episode explores at its second step, and comes back to a state that it has updated."""
    story, actions = rng.choice(STORIES)
    table: list[ml.Numbers] = [[*rng.sample(range(1, 9), 3)] for _ in "ABC"]
    home, away = rng.sample(range(3), 2)
    first, last = rng.sample(range(3), 2)
    taken = [first, rng.choice([a for a in range(3) if a != argmax(table[away])]), last]
    rewards: ml.Numbers = [
        rng.nonzero(-2, 8),
        rng.nonzero(-3, 4),
        rng.choice([-10, -6, 10, 12, 20]),
    ]
    rate, discount = (Rational(rng.choice(v), 10) for v in ([1, 2, 2, 4], [5, 5, 5, 9]))
    epsilon = Rational(rng.choice([6, 12, 15, 18, 24, 30, 36]), 100)
    episode = [home, away, home], taken, rewards
    return Given(
        story, list("ABC"), actions, table, *episode, rate, discount, epsilon, explore == "all"
    )


@ml.family("q-learning", "Q-learning", draw, minutes=8, level=2, course="standard")
def pose(q: ml.Question, given: Given) -> None:
    rate, gamma, Q = given.rate, given.discount, rows(given.table)
    steps = list(
        zip(given.visited, given.taken, given.rewards, [*given.visited[1:], given.end], strict=True)
    )
    s, a, r, after = *steps[0][:3], given.visited[1]
    entries = [f"$Q$({given.states[i]}, {given.actions[j]})" for i, j, _, _ in steps]
    episode: dict[str, Any] = {
        "Step": range(1, len(steps) + 1),
        "State": [given.states[i] for i in given.visited],
        "Action": [given.actions[j] for j in given.taken],
        "Reward": given.rewards,
        "Next": ["terminal" if i is None else given.states[i] for *_, i in steps],
    }
    q.show(
        f"{given.story} These are its values $Q(s, a)$ so far, and the steps that it takes next.",
        ml.grid(["State", *given.actions], dict(zip(given.states, Q, strict=True))),
        ml.table(episode),
        "After each step, Q-learning moves one entry towards a target, with learning rate "
        rf"$\alpha = {ml.exactly(rate)}$ and discount $\gamma = {ml.exactly(gamma)}$.",
    )

    first = q_learning.learn(Q, steps[:1], rate, gamma)[0]
    q.require(first.target != first.old, "an update that changes its entry")
    target = q.ask("target", "Find the target of step 1.", first.target, points=2)
    q.hint("Add what the step earned to what can be expected from the next state on.")
    q.slip(NEXT_ACTION, r + gamma * Q[after][given.taken[1]])
    q.slip(UNDISCOUNTED, r + max(Q[after]))
    q.work(
        r"The target is $r + \gamma \max_{a'} Q(s', a')$. It takes the best action of the next "
        "state, whichever action is really taken there."
    )
    best = ml.Terms(f"max({', '.join(['{}'] * len(Q[after]))})", *Q[after])
    q.calc(r"\text{target}", "{} + {} * {}", r, gamma, best, decimals=True)

    key = q_learning.update(Q[s][a], target, rate)
    new = q.ask("update", f"Find {entries[0]} after step 1.", key)
    q.hint("The learning rate is the share of the way that the entry moves.")
    q.slip(OLD_KEPT, Q[s][a] + rate * target)
    q.work(r"The entry moves part of the way: $Q \leftarrow Q + \alpha (\text{target} - Q)$.")
    q.calc("Q", "{} + {} * ({} - {})", Q[s][a], rate, target, Q[s][a], decimals=True)

    Q[s][a] = new
    later = q_learning.learn(Q, steps[1:], rate, gamma)
    values, kind = [u.new for u in later], ml.vector([f"step {i + 2}" for i in range(len(later))])
    prompt = "For each later step, find the new value of the entry that it updates."
    news = q.ask("later", prompt, values, kind=kind, points=3)
    q.hint("Work with the table as it stands at that step. Ask what can follow the last one.")
    looped = [*steps[1:-1], (*steps[-1][:3], given.visited[-1] if given.end is None else given.end)]
    rivals = {
        TERMINAL: q_learning.learn(Q, looped, rate, gamma),
        STALE: q_learning.learn(given.table, steps[1:], rate, gamma),
        UNDISCOUNTED: q_learning.learn(Q, steps[1:], rate, 1),
    }
    for slip, updates in rivals.items():
        wrong = [u.new for u in updates]
        q.slip(slip, wrong if wrong != values else None)
    q.slip(OLD_KEPT, [u.old + rate * u.target for u in later])
    q.work(updating(given, rows(Q), later, entries))

    for (i, j, _, _), value in zip(steps[1:], news, strict=True):
        Q[i][j] = value
    among = "all the actions" if given.among_all else "the other actions"
    prompt = (
        f"After these steps it takes the greedy action, except that with probability "
        f"${ml.exactly(given.epsilon)}$ it picks evenly among {among}. Find the chance of each "
        f"action in state {given.states[s]}."
    )
    chances = q_learning.epsilon_greedy(Q[s], given.epsilon, given.among_all)
    q.ask("chances", prompt, chances, kind=ml.vector(given.actions), points=2)
    q.hint("Find the greedy action in the updated table, and then share out the exploring.")
    other = q_learning.epsilon_greedy(Q[s], given.epsilon, not given.among_all)
    q.slip("other-rule", other, f"Exploring picks among {among} here.", execution=True)
    share = ml.Terms("{} / {}", given.epsilon, len(chances) - (not given.among_all))
    greedy = ml.Terms(
        "1 - {}" + " + {}" * given.among_all, given.epsilon, *[share] * given.among_all
    )
    q.work(
        f"State {given.states[s]} now has ${ml.tex(Q[s], True)}$, so its greedy action is "
        f"“{given.actions[argmax(Q[s])]}”. Exploring is shared among {among}."
    )
    q.calc(
        "P", [greedy if j == argmax(Q[s]) else share for j in range(len(chances))], decimals=True
    )


def updating(
    given: Given, Q: list[Vec], later: list[q_learning.Update], entries: list[str]
) -> ml.Work:
    for i, after in enumerate([*given.visited[2:], given.end], 1):
        target, old, new, table = later[i - 1]
        if after is None:
            why = f"A terminal state has value 0, so the target is the reward, ${ml.tex(target)}$."
        else:
            terms = "{} + {} * {}", given.rewards[i], given.discount, max(Q[after])
            why = (
                f"The best value in {given.states[after]} is now ${ml.tex(max(Q[after]), True)}$, "
                f"so the target is {ml.arithmetic(target, *terms, decimals=True)}."
            )
        yield f"Step {i + 1} updates {entries[i]}. {why}"
        yield ml.calc("Q", new, "{} + {} * ({} - {})", old, given.rate, target, old, decimals=True)
        Q = table
