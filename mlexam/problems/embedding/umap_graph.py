"""Weigh the edges of UMAP's neighbour graph, and make them symmetric."""

from collections.abc import Sequence
from itertools import permutations
from typing import Annotated

from sympy import Expr, exp

import mlexam.authoring as ml
from mlexam.solvers import umap
from mlexam.solvers.exact import divide, precise, smallest
from mlexam.solvers.probability import normalise

from ._distances import rounded_distances

NO_RHO = ml.Slip("no-rho", r"Subtract $\rho$, the distance to the nearest neighbour, first.")
AVERAGED = ml.Slip("averaged", "That is the mean of the two directions. Use the formula given.")

K = 3
TERM, UNION = "exp(-({} - {}) / {})", "{0} + {1} - {0} * {1}"
STORIES = ("six cells from a tissue sample", "six news articles", "six songs", "six photographs")


class Given(ml.Givens, frozen=True):
    story: str
    D: Annotated[Sequence[ml.Numbers], ml.length(K + 2, 8), ml.distance_table]
    sigmas: Annotated[ml.Numbers, ml.length("D"), ml.positive]
    source: Annotated[int, ml.index("D")]
    mutual: Annotated[int, ml.index("D")]
    one_way: Annotated[int, ml.index("D")]

    def check(self) -> None:
        a, b, c = (smallest(self.D[i], K + 1)[1:] for i in (self.source, self.mutual, self.one_way))
        what = "mutual and source are each other's neighbours"
        ml.require(self.mutual in a and self.source in b, what)
        what = "one_way has source among its 3 nearest neighbours, and source does not have one_way"
        ml.require(self.source in c and self.one_way not in a, what)


def draw(rng: ml.Rng) -> Given:
    x, y = rng.sample(range(20), 6), rng.sample(range(20), 6)
    D = rounded_distances(list(zip(x, y, strict=True)))
    ranked = [sorted(row) for row in D]

    def weighed(i: int, j: int) -> bool:
        """Whether j is a neighbour of i, past the nearest and with no tie for the last place."""
        return ranked[i][1] < D[i][j] <= ranked[i][K] < ranked[i][K + 1]

    triples = [
        (a, b, c)
        for a, b, c in permutations(range(6), 3)
        if weighed(a, b) and weighed(b, a) and weighed(c, a) and D[a][c] > ranked[a][K]
    ]
    ml.require(triples, "a mutual edge and a one-way edge at one point")
    # A bandwidth near the spread of a point's neighbours keeps every weight well above zero.
    sigmas = [max(2, row[K] - row[1] + rng.integer(-2, 1)) for row in ranked]
    return Given(rng.choice(STORIES), D, sigmas, *rng.choice(triples))


@ml.family("umap-graph", "The neighbour graph of UMAP", draw, minutes=7, level=2, calculator=True)
def pose(q: ml.Question, given: Given) -> None:
    D, sigmas, names = given.D, given.sigmas, ml.letters(given.D)
    a, b, c = given.source, given.mutual, given.one_way
    A, B, C, rho = names[a], names[b], names[c], [sorted(row)[1] for row in D]
    rows = {name: [*row, sigma] for name, row, sigma in zip(names, D, sigmas, strict=True)}
    q.show(
        f"UMAP is building the neighbour graph of {given.story}, with $k = {K}$. The table gives "
        r"their distances $d_{ij}$, and the bandwidth $\sigma_i$ to use for each.",
        ml.grid(["", *names, r"$\sigma_i$"], rows),
        r"A point is not its own neighbour, and $\rho_i$ is the distance from $i$ to its nearest "
        r"one. The directed weight from $i$ to $j$ is $w_{i \to j} = \exp(-(d_{ij} - \rho_i) / "
        r"\sigma_i)$ if $j$ is among the $k$ nearest neighbours of $i$, and 0 otherwise.",
    )

    def weights_from(i: int, k: int = K) -> dict[int, Expr]:
        others = [j for j in range(len(D)) if j != i]
        found = umap.weights([D[i][j] for j in others], k, sigmas[i])
        return dict(zip(others, found, strict=True))

    def without_rho(i: int, weight: Expr) -> Expr:
        return weight * precise(exp(-divide(rho[i], sigmas[i])))

    def neighbourhood(i: int) -> str:
        near = ml.listed([names[j] for j in smallest(D[i], K + 1)[1:]])
        nearest = rf"$\rho_{names[i]} = {ml.tex(rho[i])}$"
        return f"The nearest neighbours of {names[i]} are {near}, and {nearest}."

    def incoming(i: int, weight: Expr) -> ml.Work:
        yield neighbourhood(i)
        yield ml.calc(rf"w_{{{names[i]} \to {A}}}", weight, TERM, D[i][a], rho[i], sigmas[i])

    def outgoing(weights: dict[int, Expr]) -> ml.Work:
        cells = [
            ml.arithmetic(w, TERM, D[a][j], rho[a], sigmas[a]) if w != 0 else "$0$"
            for j, w in weights.items()
        ]
        yield (
            rf"{neighbourhood(a)} Subtracting $\rho$ gives the nearest one a weight of 1, so no "
            "point is left isolated."
        )
        yield ml.table({"Point $j$": [names[j] for j in weights], rf"$w_{{{A} \to j}}$": cells})

    out, prompt = weights_from(a), f"Find the directed weight from {A} to each other point."
    key, kind = list(out.values()), ml.vector([names[j] for j in out])
    answered = q.ask("directed", prompt, key, kind=kind, points=2, possible=ml.between_0_and_1)
    q.hint(r"Find the point's nearest neighbours and its $\rho$ from its row of the table.")
    q.slip(NO_RHO, [without_rho(a, w) for w in key])
    advice = "Only the $k$ nearest neighbours get a weight. The rest get 0."
    q.slip("every-point", list(weights_from(a, len(out)).values()), advice)
    q.slip("normalised", normalise(key), "UMAP does not scale a point's weights to add up to 1.")
    q.work(outgoing(out))
    forward = dict(zip(out, answered, strict=True))

    prompt, returning = rf"Find the directed weight $w_{{{B} \to {A}}}$.", weights_from(b)[a]
    back = q.ask("reverse", prompt, returning, points=2, possible=ml.between_0_and_1)
    q.hint(f"Start again from the row of {B}.")
    advice = r"That is the other direction. Each point has its own $\rho$ and $\sigma$."
    q.slip("same-weight", out[b], advice)
    q.slip(NO_RHO, without_rho(b, returning))
    q.work(incoming(b, returning))

    q.show(
        r"The graph is then made symmetric: the edge between $i$ and $j$ has weight "
        r"$w_{ij} = w_{i \to j} + w_{j \to i} - w_{i \to j} \, w_{j \to i}$."
    )
    there = forward[b]
    q.ask("mutual", f"Find the weight $w_{{{A}{B}}}$.", umap.union(there, back), standalone=True)
    q.hint("You have found both directions already.")
    q.slip(AVERAGED, (there + back) / 2)
    advice = "That is only the product of the two directions. Use the whole formula."
    q.slip("product", there * back, advice)
    q.slip("summed", there + back, "Subtract the product of the two directions from their sum.")
    q.work("Read each weight as the chance of an edge. This is the chance of at least one.")
    q.calc(f"w_{{{A}{B}}}", UNION, there, back)

    inward = weights_from(c)[a]
    q.ask("one-way", f"Find the weight $w_{{{A}{C}}}$.", umap.union(forward[c], inward), points=2)
    q.hint("Look at both directions, each from its own row of the table.")
    q.slip(AVERAGED, (forward[c] + inward) / 2)
    advice = "An edge stays if either point is a neighbour of the other."
    q.slip("one-direction", forward[c], advice)
    q.work(incoming(c, inward))
    q.work(f"{C} is not a neighbour of {A}, but one direction is enough to keep the edge.")
    q.calc(f"w_{{{A}{C}}}", UNION, forward[c], inward)
