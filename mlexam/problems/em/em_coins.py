"""One round of EM for two coins of unknown bias."""

from sympy import Expr, Rational

from mlexam.authoring import (
    Family,
    Givens,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    between_0_and_1,
    calc,
    maybe,
    nonnegative,
    positive,
    sum_of,
    table,
    tex,
    vector,
)
from mlexam.problems import needs
from mlexam.problems.em._slips import HARD, NO_PRIOR, UNNORMALISED, hardened
from mlexam.solvers import coin_mixture, linalg, probability
from mlexam.solvers.exact import Vec, divide, total

OTHER_COIN = Slip("other-coin", "That belongs to the other coin.")
ALL_TOSSES = Slip("all-tosses", "Divide by this coin's expected tosses, and not by all the tosses.")
ODDS = Slip("odds", "Divide the heads by the heads and tails together, and not by the tails.")

STORIES = (
    "A magician has two bent coins, A and B.",
    "A box holds two trick coins, A and B.",
    "A museum tests two ancient coins, A and B.",
    "A referee owns two worn coins, A and B.",
)


class Given(Givens, frozen=True):
    story: str
    tosses: list[str]
    biases: tuple[Rational, Rational]
    prior: Rational

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("tosses", 1, 9)
        is_sound = all(0 < len(run) <= 20 and set(run) <= {"H", "T"} for run in self.tosses)
        need(is_sound, "tosses has runs of 1 to 20 letters, each H or T")
        need.probability("biases prior")


def draw(rng: Rng) -> Given:
    n, low = rng.integer(4, 5), rng.integer(2, 6)
    a, b = (Rational(tenths, 10) for tenths in rng.shuffled([low, low + rng.integer(2, 3)]))
    tosses = ["".join(rng.shuffled("H" * h + "T" * (n - h))) for h in rng.sample(range(n + 1), 3)]
    return Given(rng.choice(STORIES), tosses, (a, b), Rational(rng.choice([3, 4, 5, 5, 6, 7]), 10))


def pose(q: Question, given: Given) -> None:
    sets = [(tosses.count("H"), tosses.count("T")) for tosses in given.tosses]
    model = coin_mixture.coins(given.biases, [given.prior, 1 - given.prior])
    theta_a, theta_b, prior = (tex(x, decimals=True) for x in (*given.biases, given.prior))
    q.show(
        f"{given.story} For each set of tosses one coin was picked, A with probability ${prior}$ "
        "and otherwise B, but nobody recorded which.",
        table({"Set $i$": range(1, len(sets) + 1), "Tosses": map(" ".join, given.tosses)}),
        rf"The chances of heads are now estimated as $\theta_A = {theta_a}$ and "
        rf"$\theta_B = {theta_b}$. Do one round of EM, in which the M-step updates only these two.",
    )

    likelihoods = coin_mixture.likelihoods(sets, model)
    first, second = linalg.columns(coin_mixture.e_step(sets, model))
    q.require(all(0.04 < share < 0.96 for share in first), "no set is nearly certain")
    q.require(Rational(1, 2) not in first, "no set is a toss-up")
    unweighted = [probability.normalise(pair)[0] for pair in likelihoods]
    r = q.ask(
        "responsibilities",
        "E-step: for each set, find the probability $r_i$ that it came from coin A.",
        first,
        kind=vector([f"$r_{i}$" for i in range(1, len(sets) + 1)]),
        points=3,
        hint="Find how likely the set's tosses are under each coin, then use Bayes' rule.",
        slips={
            NO_PRIOR: unweighted if unweighted != first else None,
            UNNORMALISED: [given.prior * pair[0] for pair in likelihoods],
            OTHER_COIN: second,
        },
        possible=between_0_and_1,
        work=lambda key: e_step(sets, model, key),
    )

    rest = [1 - share for share in r]
    of_a, of_b = coin_mixture.expected_counts(sets, zip(r, rest, strict=True))
    hard_a, hard_b = coin_mixture.expected_counts(sets, [(x, 1 - x) for x in hardened(r)])
    heads, tails = q.ask(
        "counts",
        "Find the expected numbers of heads and of tails that coin A gave, over all the sets.",
        of_a,
        kind=vector(["heads", "tails"]),
        points=2,
        hint="Coin A gets a share of each set's heads and tails.",
        slips={HARD: hard_a, OTHER_COIN: of_b},
        possible=nonnegative,
        work=lambda key: [
            "Coin A is credited with the share $r_i$ of each set's heads and tails.",
            *counting("A", sets, r, key),
        ],
    )

    everything = linalg.apply(linalg.columns(sets), [1] * len(sets))
    q.ask(
        "bias-a",
        r"M-step: find the new $\theta_A$.",
        divide(heads, heads + tails),
        hint="Estimate the bias as if the expected counts had been observed.",
        slips={ALL_TOSSES: heads / total(everything), ODDS: maybe(lambda: divide(heads, tails))},
        work=lambda key: [
            "The most likely bias is the fraction of heads among the coin's expected tosses.",
            bias("A", heads, tails, key),
        ],
        standalone=True,
    )

    left = linalg.subtract(everything, [heads, tails])  # B has whatever A has not
    q.ask(
        "bias-b",
        r"Find the new $\theta_B$.",
        divide(of_b[0], total(of_b)),
        points=2,
        hint="Whatever share of a set does not go to coin A goes to coin B.",
        also=[left[0] / total(left)] if positive(left) else [],
        slips={
            ALL_TOSSES: of_b[0] / total(everything),
            HARD: maybe(lambda: divide(hard_b[0], total(hard_b))),
        },
        work=lambda key: [
            "Coin B is credited with the rest of each set, the share $1 - r_i$.",
            *counting("B", sets, rest, of_b),
            bias("B", of_b[0], of_b[1], key),
        ],
    )


def e_step(sets: list[tuple[int, int]], model: coin_mixture.Coins, r: Vec) -> Work:
    def scored(coin: int) -> list[str]:
        prior, p = model.weights[coin], model.biases[coin]
        return [
            arithmetic(
                prior * pair[coin], "{} * {}^{} * {}^{}", prior, p, h, 1 - p, t, decimals=True
            )
            for (h, t), pair in zip(sets, coin_mixture.likelihoods(sets, model), strict=True)
        ]

    return [
        r"A set with $h$ heads and $t$ tails has likelihood $\theta^h (1 - \theta)^t$. Multiply by "
        "each coin's prior, and take A's share of the total. A binomial coefficient would cancel.",
        table(
            {
                "$i$": range(1, len(sets) + 1),
                "Coin A, $a_i$": scored(0),
                "Coin B, $b_i$": scored(1),
                "$r_i = a_i / (a_i + b_i)$": r,
            },
            decimals=True,
        ),
    ]


def counting(coin: str, sets: list[tuple[int, int]], shares: Vec, counts: Vec) -> Work:
    return [
        calc(f"{side}_{coin}", count, "{}", sum_of("{} * {}", shares, column), decimals=True)
        for side, count, column in zip("HT", counts, linalg.columns(sets), strict=True)
    ]


def bias(coin: str, heads: Expr, tails: Expr, key: Expr) -> str:
    name = rf"\theta_{coin} = \frac{{H_{coin}}}{{H_{coin} + T_{coin}}}"
    return calc(name, key, "{0} / ({0} + {1})", heads, tails, decimals=True)


FAMILY = Family(
    id="em-coins",
    title="EM for two coins",
    topic="em",
    courses=("applied",),
    minutes=9,
    level=2,
    calculator=True,
    given=Given,
    draw=draw,
    pose=pose,
)
