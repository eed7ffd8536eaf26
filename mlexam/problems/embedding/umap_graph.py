"""Weigh the edges of UMAP's neighbour graph, and make them symmetric."""

from collections.abc import Sequence
from itertools import permutations

from sympy import Expr, exp

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Numbers,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    between_0_and_1,
    calc,
    grid,
    letters,
    listed,
    require,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.embedding._distances import rounded_distances
from mlexam.solvers import umap
from mlexam.solvers.exact import exact, precise, smallest
from mlexam.solvers.probability import normalise

NO_RHO = Slip("no-rho", r"Subtract $\rho$, the distance to the nearest neighbour, first.")
EVERY_POINT = Slip("every-point", "Only the $k$ nearest neighbours get a weight. The rest get 0.")
NORMALISED = Slip("normalised", "UMAP does not scale a point's weights to add up to 1.")
SAME_WEIGHT = Slip(
    "same-weight", r"That is the other direction. Each point has its own $\rho$ and $\sigma$."
)
AVERAGED = Slip("averaged", "That is the mean of the two directions. Use the formula given.")
PRODUCT = Slip("product", "That is only the product of the two directions. Use the whole formula.")
SUMMED = Slip("summed", "Subtract the product of the two directions from their sum.")
ONE_DIRECTION = Slip("one-direction", "An edge stays if either point is a neighbour of the other.")

K = 3
TERM = "exp(-({} - {}) / {})"
STORIES = ("six cells from a tissue sample", "six news articles", "six songs", "six photographs")


class Given(Givens, frozen=True):
    story: str
    D: Sequence[Numbers]
    sigmas: Numbers
    source: int
    mutual: int
    one_way: int

    def check(self) -> None:
        need = needs.Needs(self)
        need.distances("D", K + 2, 8)
        need.length("sigmas", len(self.D))
        need.positive("sigmas")
        need.index("source mutual one_way", len(self.D))
        a, b, c = (smallest(self.D[i], K + 1)[1:] for i in (self.source, self.mutual, self.one_way))
        need(self.mutual in a and self.source in b, "mutual and source are each other's neighbours")
        need(
            self.source in c and self.one_way not in a,
            "one_way has source among its 3 nearest neighbours, and source does not have one_way",
        )


def draw(rng: Rng) -> Given:
    D = rounded_distances(
        list(zip(rng.sample(range(20), 6), rng.sample(range(20), 6), strict=True))
    )
    ranked = [sorted(row) for row in D]

    def weighed(i: int, j: int) -> bool:
        """Whether j is a neighbour of i, past the nearest and with no tie for the last place."""
        return ranked[i][1] < D[i][j] <= ranked[i][K] < ranked[i][K + 1]

    triples = [
        (a, b, c)
        for a, b, c in permutations(range(6), 3)
        if weighed(a, b) and weighed(b, a) and weighed(c, a) and D[a][c] > ranked[a][K]
    ]
    require(triples, "a mutual edge and a one-way edge at one point")
    # A bandwidth near the spread of a point's neighbours keeps every weight well above zero.
    sigmas = [max(2, row[K] - row[1] + rng.integer(-2, 1)) for row in ranked]
    return Given(rng.choice(STORIES), D, sigmas, *rng.choice(triples))


def pose(q: Question, given: Given) -> None:
    D, names, a, b, c = given.D, letters(given.D), given.source, given.mutual, given.one_way
    A, B, C = names[a], names[b], names[c]
    q.show(
        f"UMAP is building the neighbour graph of {given.story}, with $k = {K}$. The table gives "
        r"their distances $d_{ij}$, and the bandwidth $\sigma_i$ to use for each.",
        grid(
            ["", *names, r"$\sigma_i$"],
            {name: [*row, sigma] for name, row, sigma in zip(names, D, given.sigmas, strict=True)},
        ),
        r"A point is not its own neighbour, and $\rho_i$ is the distance from $i$ to its nearest "
        r"one. The directed weight from $i$ to $j$ is $w_{i \to j} = \exp(-(d_{ij} - \rho_i) / "
        r"\sigma_i)$ if $j$ is among the $k$ nearest neighbours of $i$, and 0 otherwise.",
    )

    def weights_from(i: int, k: int = K) -> dict[int, Expr]:
        others = [j for j in range(len(D)) if j != i]
        found = umap.weights([D[i][j] for j in others], k, given.sigmas[i])
        return dict(zip(others, found, strict=True))

    def without_rho(i: int, weight: Expr) -> Expr:
        return weight * precise(exp(-exact(rho(given, i)) / given.sigmas[i]))

    out = weights_from(a)
    answered = q.ask(
        "directed",
        f"Find the directed weight from {A} to each other point.",
        list(out.values()),
        kind=vector([names[j] for j in out]),
        points=2,
        hint=r"Find the point's nearest neighbours and its $\rho$ from its row of the table.",
        slips={
            NO_RHO: [without_rho(a, w) for w in out.values()],
            EVERY_POINT: list(weights_from(a, len(out)).values()),
            NORMALISED: normalise(out.values()),
        },
        possible=between_0_and_1,
        work=lambda _: weighing(given, out),
    )
    forward = dict(zip(out, answered, strict=True))

    returning = weights_from(b)[a]
    back = q.ask(
        "reverse",
        rf"Find the directed weight $w_{{{B} \to {A}}}$.",
        returning,
        points=2,
        hint=f"Start again from the row of {B}.",
        slips={SAME_WEIGHT: out[b], NO_RHO: without_rho(b, returning)},
        possible=between_0_and_1,
        work=lambda key: incoming(given, b, key),
    )

    q.show(
        r"The graph is then made symmetric: the edge between $i$ and $j$ has weight "
        r"$w_{ij} = w_{i \to j} + w_{j \to i} - w_{i \to j} \, w_{j \to i}$."
    )
    there = forward[b]
    q.ask(
        "mutual",
        f"Find the weight $w_{{{A}{B}}}$.",
        umap.union(there, back),
        hint="You have found both directions already.",
        slips={AVERAGED: (there + back) / 2, PRODUCT: there * back, SUMMED: there + back},
        work=lambda key: [
            "Read each weight as the chance of an edge. This is the chance of at least one.",
            calc(f"w_{{{A}{B}}}", key, "{0} + {1} - {0} * {1}", there, back),
        ],
        standalone=True,
    )

    inward = weights_from(c)[a]
    q.ask(
        "one-way",
        f"Find the weight $w_{{{A}{C}}}$.",
        umap.union(forward[c], inward),
        points=2,
        hint="Look at both directions, each from its own row of the table.",
        slips={AVERAGED: (forward[c] + inward) / 2, ONE_DIRECTION: forward[c]},
        work=lambda key: [
            *incoming(given, c, inward),
            f"{C} is not a neighbour of {A}, but one direction is enough to keep the edge.",
            calc(f"w_{{{A}{C}}}", key, "{0} + {1} - {0} * {1}", forward[c], inward),
        ],
    )


def rho(given: Given, i: int) -> Number:
    return sorted(given.D[i])[1]


def neighbourhood(given: Given, i: int) -> str:
    names, near = letters(given.D), smallest(given.D[i], K + 1)[1:]
    return (
        f"The nearest neighbours of {names[i]} are {listed([names[j] for j in near])}, "
        rf"and $\rho_{names[i]} = {tex(rho(given, i))}$."
    )


def weighing(given: Given, weights: dict[int, Expr]) -> Work:
    names, a = letters(given.D), given.source
    cells = [
        arithmetic(w, TERM, given.D[a][j], rho(given, a), given.sigmas[a]) if w != 0 else "$0$"
        for j, w in weights.items()
    ]
    return [
        rf"{neighbourhood(given, a)} Subtracting $\rho$ gives the nearest one a weight of 1, so no "
        "point is left isolated.",
        table({"Point $j$": [names[j] for j in weights], rf"$w_{{{names[a]} \to j}}$": cells}),
    ]


def incoming(given: Given, i: int, weight: Expr) -> Work:
    names, a = letters(given.D), given.source
    name = rf"w_{{{names[i]} \to {names[a]}}}"
    return [
        neighbourhood(given, i),
        calc(name, weight, TERM, given.D[i][a], rho(given, i), given.sigmas[i]),
    ]


FAMILY = Family(
    id="umap-graph",
    title="The neighbour graph of UMAP",
    topic="embedding",
    courses=("applied",),
    minutes=7,
    level=2,
    calculator=True,
    given=Given,
    draw=draw,
    pose=pose,
)
