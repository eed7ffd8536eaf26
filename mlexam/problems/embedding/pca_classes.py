"""Project two classes onto the first principal component, and see whether they stay apart."""

from collections.abc import Sequence
from itertools import combinations, product
from operator import mul

from mlexam.authoring import (
    DIRECTION,
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    exactly,
    label,
    letters,
    listed,
    plots,
    sum_of,
    table,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.embedding._direction import SMALLEST, pointing
from mlexam.problems.patterns import lettered_by_class, point_table
from mlexam.records.figures import Figure, Layer
from mlexam.solvers import linalg, pca
from mlexam.solvers.exact import Vec, precise

NOT_UNIT = Slip("not-unit", "Scale the direction to unit length before you project.")
MOST_VARIANCE = Slip(
    "most-variance", "The first component has the most variance, but PCA never sees the classes."
)

FIRST, SECOND, NEITHER = "first", "second", "neither"
OUTCOMES = {(True, False): FIRST, (False, True): SECOND, (False, False): NEITHER}
Ints = Sequence[int]
ACROSS = [t for t in product((-1, 0, 1), repeat=6) if sum(t) == 0 and any(t)]
STORIES = (
    ("Six cells are measured for size and texture.", ("benign", "malignant")),
    ("Six wines are scored for acidity and body.", ("red", "white")),
    ("Six recordings are measured for pitch and loudness.", ("speech", "music")),
    ("Six leaves are measured for length and width.", ("oak", "beech")),
)


class Given(Givens, frozen=True):
    story: str
    classes: tuple[str, str]
    points: Sequence[Point]
    y: list[int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points y", 6)
        need.within("points", -needs.IN_A_FIGURE, needs.IN_A_FIGURE)
        need.classes("y")
        need(not any(map(sum, zip(*self.points, strict=True))), "points have the mean (0, 0)")
        C = pca.covariance(self.points, ddof=1)
        need(C[0, 1] != 0, "points have features that are correlated")
        need(
            pca.eigenvalues(C)[0].is_Rational,
            "points give a covariance matrix whose eigenvalues are rational, since the sheet "
            "prints them",
        )


def draw(rng: Rng) -> Given:
    # Uncorrelated scores along two perpendicular whole vectors make those the components.
    a, b = rng.choice([(1, 1), (1, 2), (2, 1), (1, 3), (3, 1)])
    b *= rng.choice([1, -1])
    wanted, fitting = rng.choice(list(OUTCOMES)), None
    while not fitting:  # the outcome is fixed first, so that the rarer ones are not lost
        along = rng.summing_to_zero(6, 4 if a == abs(b) else 3)
        fitting = layouts(rng, along, wanted) if len(set(along)) >= 5 else None
    across, group = rng.choice(fitting)
    points = [(s * a - t * b, s * b + t * a) for s, t in zip(along, across, strict=True)]
    return Given(*rng.choice(STORIES), points, [int(i in group) for i in range(6)])


def layouts(rng: Rng, along: list[int], wanted: tuple[bool, bool]) -> list[tuple[Ints, Ints]]:
    """Some second scores, each with the points of one class, that give the outcome wanted."""
    uncorrelated = [t for t in ACROSS if sum(map(mul, along, t)) == 0]
    return [
        (across, group)
        for across in rng.sample(uncorrelated, min(6, len(uncorrelated)))
        if len(set(zip(along, across, strict=True))) == 6
        for group in combinations(range(6), 3)
        if (apart(along, group), apart(across, group)) == wanted
    ]


def apart(z: Ints, group: Ints) -> bool:
    inside, outside = [z[i] for i in group], [z[i] for i in range(len(z)) if i not in group]
    return max(inside) < min(outside) or max(outside) < min(inside)


def pose(q: Question, given: Given) -> None:
    points, y, names = given.points, given.y, letters(given.points)
    C = pca.covariance(points, ddof=1)
    larger, smaller = pca.eigenvalues(C)
    q.show(
        f"{given.story} The data have been centred, so their mean is $(0, 0)$.",
        point_table(points, {"Class": [given.classes[c] for c in y]}),
        picture(given, "The points of the table, marked by class."),
        "Their covariance matrix $\\Sigma$, dividing by $n - 1$, has "
        f"eigenvalues ${exactly(smaller)}$ and ${exactly(larger)}$.",
        rf"$$\Sigma = {tex(C, decimals=True)}$$",
    )

    first, second = (linalg.simplest(pca.eigenvectors_by_row(C, x)[0]) for x in (larger, smaller))
    v = q.ask(
        "direction",
        "Find the direction of the first principal component.",
        first,
        kind=DIRECTION,
        points=2,
        hint=r"Pick the right eigenvalue, and solve a row of $(\Sigma - \lambda I) v = 0$.",
        slips={SMALLEST: second},
        work=lambda _: pointing(C, larger),
    )

    whole = linalg.simplest(v)
    scores = project(points, whole)
    unscaled = linalg.apply(points, whole)
    z = q.ask(
        "scores",
        r"Scale that direction to a unit vector $v$, of either sign. Find each point's score "
        r"$z = v \cdot x$. Square roots may be left as they are.",
        scores,
        kind=vector(names),
        points=2,
        hint="Take each point's dot product with the direction, and divide by its length.",
        also=[linalg.scale(-1, scores)],
        slips={NOT_UNIT: unscaled if unscaled != scores else None},
        possible=lambda z: min(map(float, z)) < 0 < max(map(float, z)),  # the data are centred
        work=lambda key: projecting(given, whole, key),
    )

    q.ask(
        "errors",
        "A classifier predicts one class when $z$ is above a threshold, and the other class "
        "otherwise. What is the smallest number of the six points that it can get wrong?",
        pca.threshold_errors(z, y),
        hint="Sort the points by score, and try a threshold in each gap, both ways round.",
        work=lambda key: [
            "Sort the points by score, and try a threshold in each gap between different scores.",
            *ranking(given, z),
            cutting(given, z, key),
        ],
        standalone=True,
    )

    # Only swapping the components is carried: nearly any other direction would give "neither".
    axes = [second, first] if whole == second else [first, second]
    apart_on = [pca.threshold_errors(linalg.apply(points, u), y) == 0 for u in axes]
    q.require(not all(apart_on), "y is separated by at most one component", pinned=True)
    q.ask(
        "separating",
        "Only one component is to be kept. Which, if either, lets a threshold on its score "
        "classify all six points correctly?",
        OUTCOMES[apart_on[0], apart_on[1]],
        kind=label([FIRST, SECOND, NEITHER]),
        points=2,
        hint="The second component is perpendicular to the first. Project onto it too.",
        slips={MOST_VARIANCE: FIRST},
        work=lambda key: [
            f"The second component lies along ${tex(second)}$, perpendicular to the first.",
            *ranking(given, project(points, second)),
            f"So {key if key == NEITHER else f'the {key}'} component keeps the classes apart. PCA "
            "ranks directions by variance and never sees the classes, so it may keep or lose what "
            "tells them apart.",
            picture(
                given,
                "The points, with a line along each component.",
                plots.line(second, 0, legend="first component"),
                plots.line(first, 0, "dashed", legend="second component"),
            ),
        ],
    )


def project(points: Sequence[Point], direction: Vec) -> Vec:
    return [pca.scores(x, [direction], mean=(0, 0))[0] for x in points]


def projecting(given: Given, v: Vec, scores: Vec) -> Work:
    length = linalg.norm(v)
    sums = [arithmetic(linalg.dot(v, x), "{}", sum_of("{} * {}", v, x)) for x in given.points]
    return [
        f"The direction ${tex(v)}$ has length ${tex(length)}$, so divide each dot product by that. "
        "The opposite direction changes every sign, and is as good.",
        table({"Point": letters(sums), "Dot product": sums, "Score $z$": scores}),
    ]


def ranking(given: Given, z: Vec) -> Work:
    order, names = sorted(range(len(z)), key=lambda i: precise(z[i])), letters(z)
    rows = {"Point": [names[i] for i in order], "Class": [given.classes[given.y[i]] for i in order]}
    return [wide_table({**rows, "Score": [z[i] for i in order]})]


def cutting(given: Given, z: Vec, errors: int) -> str:
    """Name one threshold that makes so few errors."""
    names, values = letters(z), [precise(x) for x in z]
    for at, above in product(sorted(range(len(z)), key=values.__getitem__), (0, 1)):
        predicted = [above if value > values[at] else 1 - above for value in values]
        wrong = [name for name, a, b in zip(names, predicted, given.y, strict=True) if a != b]
        if len(wrong) == errors:
            return (
                f"None does better than to predict {given.classes[above]} for scores above "
                f"${tex(z[at])}$, which gets {listed(wrong) if wrong else 'no point'} wrong."
            )
    raise ValueError(f"no threshold makes {errors} errors")


def picture(given: Given, alt: str, *layers: Layer) -> Figure:
    marks = lettered_by_class(given.points, given.y, given.classes)
    return plots.figure(alt, plots.plane(*layers, *marks))


FAMILY = Family(
    id="pca-classes",
    title="PCA and class labels",
    topic="embedding",
    courses=("applied",),
    minutes=8,
    level=2,
    calculator=False,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
