"""Find t-SNE's probability for one pair of points in the data and in the map, and compare them."""

from itertools import combinations

from sympy import Expr, Rational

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
    label,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.solvers import mds, tsne
from mlexam.solvers.exact import Vec, argmax, divide, total
from mlexam.solvers.probability import normalise

SELF = Slip("self-included", "A point is not its own neighbour, so leave it out of the sum.")
UNNORMALISED = Slip("unnormalised", "That is the weight alone. Divide by the sum of the weights.")
NO_TWO = Slip("no-two", r"The exponent's denominator is $2\sigma^2$, not $\sigma^2$.")
AVERAGED = Slip("averaged", "Divide by $2n$, not by 2, so that all the pairs share one total.")
PAIRS_ONCE = Slip("pairs-once", "The sum runs over ordered pairs, so each pair counts twice.")
ONE_ROW = Slip(
    "one-row", "In the map, divide by the weights of all pairs, and not only those of A."
)
REVERSED = Slip("reversed", "A pair attracts when the map gives it too little probability.")

NAMES = "ABCD"
PULL, PUSH = "attract", "repel"
STORIES = (
    "four images of handwritten digits",
    "the gene activity of four cells",
    "the vectors of four words",
    "four recordings of birdsong",
)


class Given(Givens, frozen=True):
    story: str
    distances: Numbers
    variance: Number
    partner: int
    reverse: Rational
    places: Numbers

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("distances", 3)
        need.length("places", 4)
        need.positive("distances variance")
        need.within("partner", 1, 3)
        need.probability("reverse")


def draw(rng: Rng) -> Given:
    sigma = rng.integer(2, 5)
    distances = rng.sample(range(1, 2 * sigma + 2), 3)
    partner = rng.integer(1, 3)
    # If the others are twice as far from A, then A is the partner's nearest, and gets 1/3 or more.
    nearest = 2 * distances[partner - 1] <= sorted(distances)[1]
    reverse = Rational(rng.integer(7 if nearest else 2, 11), 20)
    places = rng.sample(range(6), 4)
    if rng.chance(20):  # pairs that are close in the map tend to repel, which is the rarer case
        closest = min((1, 2, 3), key=lambda j: abs(places[j] - places[0]))
        places[partner], places[closest] = places[closest], places[partner]
    return Given(rng.choice(STORIES), distances, sigma**2, partner, reverse, places)


def pose(q: Question, given: Given) -> None:
    j, n, other = given.partner, len(NAMES), NAMES[given.partner]
    q.show(
        f"t-SNE is drawing a map of {given.story}, A to D. In the data, point $i$ picks another "
        "point $j$ as its neighbour with probability",
        r"$$p_{j|i} = \frac{\exp(-d_{ij}^2 / (2\sigma_i^2))}"
        r"{\sum_{k \ne i} \exp(-d_{ik}^2 / (2\sigma_i^2))}$$",
        rf"Point A has $\sigma_A^2 = {tex(given.variance)}$, and these distances to the others.",
        grid(["Point $j$", *NAMES[1:]], {"Distance $d_{Aj}$": given.distances}),
    )

    weights = tsne.gaussian_weights(given.distances, given.variance)
    conditional = q.ask(
        "conditional",
        "Find $p_{j|A}$ for each of the other points.",
        normalise(weights),
        kind=vector(NAMES[1:]),
        points=3,
        hint="Find the three Gaussian weights, then scale them to add up to 1.",
        slips={
            SELF: normalise([1, *weights])[1:],
            UNNORMALISED: weights,
            NO_TWO: tsne.conditional(given.distances, divide(given.variance, 2)),
        },
        possible=between_0_and_1,
        work=lambda key: picking(given, weights, key),
    )

    joint = tsne.joint(conditional[j - 1], given.reverse, n)
    p = q.ask(
        "joint",
        rf"With its own $\sigma$, {other} has $p_{{A|{other}}} = {tex(given.reverse, True)}$. "
        f"Find $p_{{A{other}}}$, where "
        "$p_{ij} = (p_{j|i} + p_{i|j}) / (2n)$ for $n$ points.",
        joint,
        hint="Use the probability in each direction, and count all the points.",
        slips={AVERAGED: joint * n},
        possible=between_0_and_1,
        work=lambda key: [
            "Pool the two directions. Dividing by $2n$ makes all ordered pairs add up to 1.",
            calc(
                f"p_{{A{other}}}",
                key,
                "({} + {}) / (2 * {})",
                conditional[j - 1],
                given.reverse,
                n,
                decimals=True,
            ),
        ],
    )

    q.show(
        "The map is a line, on which the points now have these positions.",
        grid(["Point $i$", *NAMES], {"Position $y_i$": given.places}),
        r"In the map, $q_{ij} = w_{ij} / \sum_{k \ne l} w_{kl}$ with "
        "$w_{ij} = 1 / (1 + (y_i - y_j)^2)$. The sum is over all 12 ordered pairs of different "
        "points.",
    )
    Y = [[y] for y in given.places]
    W, share = tsne.student_weights(Y), tsne.map_affinities(Y)[0][j]
    q.require(abs(p - share) * 8 > share, "probabilities that clearly differ")
    q_map = q.ask(
        "map",
        f"Find $q_{{A{other}}}$.",
        share,
        points=3,
        hint="Find the weight of each of the six pairs. Each appears twice in the sum.",
        slips={UNNORMALISED: W[0][j], PAIRS_ONCE: 2 * share, ONE_ROW: normalise(W[0])[j]},
        possible=between_0_and_1,
        work=lambda key: mapping(given, W, key),
    )

    pulls = argmax([q_map, p]) == 1
    q.ask(
        "force",
        "t-SNE moves the points of the map by a force between each pair, which acts to bring "
        f"$q_{{ij}}$ closer to $p_{{ij}}$. Do A and {other} attract or repel?",
        PULL if pulls else PUSH,
        kind=label([PULL, PUSH]),
        hint="Compare the two probabilities. What happens to $q_{ij}$ as the two points approach?",
        slips={REVERSED: PUSH if pulls else PULL},
        work=lambda key: [
            rf"Here $p_{{A{other}}} \approx {tex(p, True)}$ is {'more' if pulls else 'less'} than "
            rf"$q_{{A{other}}} \approx {tex(q_map, True)}$, so the two are "
            f"{'further apart' if pulls else 'closer'} in the map than they should be: they {key}."
        ],
    )


def picking(given: Given, weights: Vec, p: Vec) -> Work:
    term, whole = "exp(-({}^2) / (2 * {}))", total(weights)
    powers = [
        arithmetic(w, term, d, given.variance)
        for w, d in zip(weights, given.distances, strict=True)
    ]
    return [
        "Nearer points get larger Gaussian weights. Divide each weight by the sum of the three, "
        rf"which is about ${tex(whole)}$.",
        table({"Point $j$": NAMES[1:], "Weight": powers, "$p_{j|A}$": p}),
    ]


def mapping(given: Given, W: list[Vec], share: Expr) -> Work:
    weights, names = mds.pairs(W), [a + b for a, b in combinations(NAMES, 2)]
    gaps = mds.pairs(mds.pairwise([[y] for y in given.places]))
    return [
        "The map's weights fall off slowly with distance, which leaves room for far points. "
        "Each of the six pairs appears twice among the ordered pairs.",
        grid(["Pair", *names], {"$|y_i - y_j|$": gaps, "$w_{ij}$": weights}),
        calc(r"\sum_{k \ne l} w_{kl}", 2 * total(weights), "2 * {}", sum_of("{}", weights)),
        calc(
            f"q_{{A{NAMES[given.partner]}}}",
            share,
            "{} / {}",
            W[0][given.partner],
            2 * total(weights),
        ),
    ]


FAMILY = Family(
    id="tsne-affinities",
    title="Neighbour probabilities in t-SNE",
    topic="embedding",
    courses=("applied",),
    minutes=8,
    level=3,
    calculator=True,
    given=Given,
    draw=draw,
    pose=pose,
)
