"""What naive nearest-neighbour search costs, and how to choose k."""

from mlexam.authoring import Family, Givens, Question, Rng, Slip, calc, matching, table
from mlexam.problems import needs
from mlexam.solvers import knn

NO_FEATURES = Slip("dimensions-dropped", "Multiply by the number of features too.")
ONE_QUERY = Slip("queries-dropped", "That is the cost of one query. Each query starts afresh.")
ONLY_K = Slip("only-k", "To find the $k$ nearest, the search must measure all $n$ distances.")
NO_BYTES = Slip("values-counted", "That is the number of values. Multiply by the bytes in each.")
EVEN = Slip("even", "That is below $\\sqrt{n}$, but it is even.")
NOT_BELOW = Slip("not-below", "That is not below $\\sqrt{n}$. Square it to check.")

STORIES = ("photos of plants", "recordings of birds", "scanned letters", "customer reviews")


class Given(Givens, frozen=True):
    story: str
    symbol: str
    n: int
    features: int
    queries: int
    size: int
    k: int
    classes: int
    order: list[int]

    def check(self) -> None:
        need = needs.Needs(self)
        is_letter = len(self.symbol) == 1 and self.symbol.isalpha()
        need(is_letter and self.symbol not in "nk", "symbol is one letter, other than n or k")
        need.within("n classes features queries size", 2)
        need.within("k", 2, self.n)
        need.order("order", 5)


def draw(rng: Rng, course: str) -> Given:
    # Odd squares test that the rule is strict.
    n = rng.choice([225, 625, 1225, 2025]) if rng.chance(15) else 100 * rng.integer(2, 50)
    odd, even = rng.choice([3, 5, 7, 9]), rng.choice([4, 6, 8])
    k, classes = rng.choice([(odd, 2), (odd, 2), (even, 2), (odd, rng.integer(3, 5))])
    return Given(
        story=rng.choice(STORIES),
        symbol="m" if course == "foundations" else "d",
        n=n,
        features=rng.choice([10, 20, 30, 40, 100, 200]),
        queries=rng.choice([5, 50, 300, 500]),
        size=rng.choice([2, 4, 8]),
        k=k,
        classes=classes,
        order=rng.shuffled(range(5)),
    )


def pose(q: Question, given: Given) -> None:
    n, m, s, k, queries = given.n, given.features, given.symbol, given.k, given.queries
    q.show(
        f"A $k$-nearest-neighbour classifier with $k = {k}$ puts {given.story} into "
        f"{given.classes} classes. It has $n = {n}$ training examples, each with ${s} = {m}$ "
        "features. It uses the naive algorithm: for each query it finds the Euclidean distance to "
        "every training example, and then sorts those distances by comparing them."
    )

    costs = ["no computation", f"$O({s}n)$", r"$O(n \log n)$", f"$O({s}k)$", f"$O({s}n^2)$"]
    stages = ["Training, once the data are stored", "One query's distances", "Sorting them"]
    reasons = [
        "the stored examples are the whole model",
        f"each of $n$ distances takes a pass over ${s}$ features",
        "that is the cost of a good comparison sort of $n$ values",
    ]
    q.ask(
        "stages",
        "Match each stage to the closest description of its cost.",
        costs[:3],
        kind=matching(stages, [costs[i] for i in given.order]),
        hint="Ask what each stage has to loop over.",
        work=lambda key: [table({"Stage": stages, "Cost": key, "Why": reasons})],
        standalone=True,
    )
    q.ask(
        "operations",
        "Count one operation for each feature of each distance, and ignore the sorting. "
        f"How many operations do {queries} queries take?",
        queries * n * m,
        hint="Find the cost of one distance, then of one query, then of them all.",
        slips={NO_FEATURES: queries * n, ONE_QUERY: n * m, ONLY_K: queries * k * m},
        work=lambda key: [
            "Every query is compared with every training example, in every feature.",
            calc(r"\text{operations}", key, "{} * {} * {}", queries, n, m),
        ],
        standalone=True,
    )
    q.ask(
        "memory",
        f"Each feature value takes {given.size} bytes. How many bytes must the classifier keep "
        "in order to answer queries, not counting the labels?",
        n * m * given.size,
        hint="Which training examples might a future query need?",
        slips={NO_FEATURES: n * given.size, NO_BYTES: n * m},
        work=lambda key: [
            "Any example might be a neighbour, so the whole training set is kept.",
            calc(r"\text{bytes}", key, "{} * {} * {}", n, m, given.size),
        ],
        standalone=True,
    )
    largest = knn.largest_odd_k(n)
    q.ask(
        "largest-k",
        r"A rule of thumb asks for $k < \sqrt{n}$. Find the largest odd $k$ that it allows.",
        largest,
        hint="Compare $k^2$ with $n$.",
        slips={EVEN: largest + 1 if (largest + 1) ** 2 < n else None, NOT_BELOW: largest + 2},
        work=lambda key: [
            f"The rule says that $k^2 < {n}$. Now ${key}^2 = {key**2}$ is below that, and the "
            f"next odd number is too large, since ${key + 2}^2 = {(key + 2) ** 2}$."
        ],
        standalone=True,
    )
    q.ask(
        "tie",
        f"True or false: with $k = {k}$ and {given.classes} classes, and one vote per neighbour, "
        "the vote can end in a tie for first place.",
        knn.can_tie(k, given.classes),
        hint="Try to share out the votes so that the two leading classes are level.",
        work=lambda key: [tying(k, key)],
    )


def tying(k: int, can_tie: bool) -> str:
    if not can_tie:
        return f"Two equal shares would add up to an even number, and {k} is odd."
    if k % 2 == 0:
        return f"The votes can split {k // 2} to {k // 2}."
    return (
        f"The votes can split {k // 2}, {k // 2} and 1. "
        "An odd $k$ rules out a tie only when there are two classes."
    )


FAMILY = Family(
    id="knn-cost",
    title="The cost of nearest neighbours",
    topic="knn",
    courses=("foundations", "applied"),
    minutes=5,
    level=1,
    calculator=False,
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
