"""A linear classifier's scores, labels and boundary, and a boundary read back from a figure."""

from collections.abc import Sequence

from mlexam.authoring import (
    Family,
    Givens,
    Numbers,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    direction,
    label,
    labels,
    letters,
    plots,
    require,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.logistic import _linear
from mlexam.problems.logistic._linear import notation_of
from mlexam.problems.patterns import lettered_by_class, point_table
from mlexam.records.figures import Figure
from mlexam.records.topics import Course
from mlexam.solvers import exact, linalg, logistic
from mlexam.solvers.exact import Vec

SIDE_FLIPPED = Slip("side-flipped", "The sides are swapped. Class 1 is where the score is above 0.")
SIGNS_KEPT = Slip("not-negated", "A term changes sign when it moves across the equals sign.")
AXES_SWAPPED = Slip("axes-swapped", "That is $x_1$ in terms of $x_2$. Solve for $x_2$.")
ALONG = Slip("along-the-line", "The weights point at right angles to the line, not along it.")
INTERCEPT_SIGN = Slip("intercept-sign", "The constant has the wrong sign. Try $P$ in your line.")


GridPoint = tuple[needs.ReadOff, needs.ReadOff]


class Given(Givens, frozen=True):
    """The second boundary passes through the two points of `through`."""

    story: str
    course: Course
    theta: Numbers
    points: Sequence[Point]
    through: tuple[GridPoint, GridPoint]
    shaded_above: bool

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("theta", 3)
        need(all(self.theta[1:]), "theta gives each feature a weight other than 0")
        need.length("points", 1, 8)
        need.within("points", -needs.IN_A_FIGURE, needs.IN_A_FIGURE)
        need.within("through", 0, 6)
        need(self.through[0][0] != self.through[1][0], "through has points that differ in x1")


def draw(rng: Rng, course: Course) -> Given:
    u, v = rng.nonzero(-4, 4), rng.choice([-4, -2, -1, 1, 2, 4])
    b, points = rng.nonzero(-6, 6), rng.points(4, -3, 4)
    require(len({abs(u), abs(v), abs(b)}) == 3, "weights of different sizes")
    while not min(z := [b + u * x1 + v * x2 for x1, x2 in points]) < 0 < max(z) or 0 in z:
        points = rng.points(4, -3, 4)
    left, low = rng.integer(0, 2), rng.integer(0, 2)
    run, rise = rng.sample(range(1, 5), 2)
    first, second = rng.shuffled([low, low + rise])
    through = (left, first), (left + run, second)
    return Given(rng.choice(_linear.STORIES), course, [b, u, v], points, through, rng.chance(50))


def pose(q: Question, given: Given) -> None:
    notation, names = notation_of(given.course), letters(given.points)
    b, u, v = theta = exact.vector(given.theta)
    q.show(
        f"{given.story} Its linear classifier has {_linear.model(given.course, theta)}. "
        "It predicts class 1 if $z > 0$, and class 0 otherwise.",
        point_table(given.points, wide=True),
    )

    scores = _linear.ask_scores(q, theta, given.points, marks=2)
    classes = [1 if z > 0 else 0 for z in scores]  # the sheet's rule covers a student's 0 too
    q.ask(
        "classes",
        "Which class is predicted for each point?",
        classes,
        kind=labels(names, [0, 1]),
        hint="Only the sign of a score matters.",
        slips={SIDE_FLIPPED: [1 - c for c in classes]},
        work=lambda key: [
            "A positive score gives class 1, and a negative score gives class 0.",
            wide_table({"Point": names, "$z$": scores, "Class": key}),
        ],
        standalone=True,
    )

    q.ask(
        "line",
        "Find the slope $m$ and the intercept $c$ of the decision boundary, $x_2 = m x_1 + c$.",
        logistic.boundary(theta),
        kind=vector(["slope $m$", "intercept $c$"]),
        points=2,
        hint="The boundary is where the score is 0.",
        slips={SIGNS_KEPT: [u / v, b / v], AXES_SWAPPED: logistic.boundary([b, v, u])},
        work=lambda key: solving(given, classes, key),
        standalone=True,
    )

    start, end = given.through
    run, rise = linalg.subtract(end, start)
    weights = through(start, [-rise, run])
    if (weights[2] > 0) != given.shaded_above:  # so that the printed key suits the last part too
        weights = linalg.scale(-1, weights)
    q.require(weights[0] != 0, "a second boundary that misses the origin")
    q.show(
        "The figure shows a second classifier, with other weights and the same rule.",
        second(given, weights),
    )
    q.ask(
        "weights",
        f"Find ${notation.together}$ such that its boundary is the line ${notation.score} = 0$.",
        weights,
        kind=direction(notation.entries),
        points=2,
        hint="Find the equation of the line through $P$ and $Q$, and move every term to one side.",
        slips={ALONG: through(start, [run, rise]), INTERCEPT_SIGN: [-weights[0], *weights[1:]]},
        work=lambda key: [
            f"The line passes through $P = {tex(start)}$ and $Q = {tex(end)}$, so it runs along "
            f"${tex([run, rise])}$. The weights are at right angles to that, such as "
            f"${tex(key[1:])}$. The constant then makes the score 0 at $P$.",
            calc(
                notation.weights[0],
                key[0],
                "-({} * {} + {} * {})",
                key[1],
                start[0],
                key[2],
                start[1],
            ),
            "Multiplying all three numbers by the same nonzero factor gives the same line.",
        ],
        standalone=True,
    )

    side, change = ("above", "raise") if given.shaded_above else ("below", "lower")
    q.ask(
        "sign",
        f"For class 1 to be on the shaded side, what sign must ${notation.weights[2]}$ have?",
        "positive" if given.shaded_above else "negative",
        kind=label(["positive", "negative"]),
        hint="Start on the line and move straight up. What must happen to the score?",
        work=lambda key: [
            f"Class 1 lies {side} the line, so raising $x_2$ must {change} the score: its weight "
            f"is {key}. Negating all three weights keeps the line and swaps the classes."
        ],
    )


def through(point: Point, normal: Vec) -> Vec:
    return linalg.simplest([-linalg.dot(normal, point), *normal])


def solving(given: Given, classes: list[int], line: Vec) -> Work:
    (b, u, v), (n0, n1, n2) = given.theta, notation_of(given.course).weights
    points = lettered_by_class(given.points, classes, ["class 0", "class 1"])
    return [
        "The boundary is where $z = 0$. Solve that equation for $x_2$.",
        calc(rf"m = -\frac{{{n1}}}{{{n2}}}", line[0], "-({} / {})", u, v),
        calc(rf"c = -\frac{{{n0}}}{{{n2}}}", line[1], "-({} / {})", b, v),
        plots.figure(
            "The boundary, with the points of each predicted class on their own side.",
            plots.plane(plots.line([u, v], b), *points),
        ),
    ]


def second(given: Given, weights: Vec) -> Figure:
    (start, end), (b, *w) = given.through, weights
    slope, height = logistic.boundary(weights)
    far, side = (40, "above") if given.shaded_above else (-40, "below")
    corners: list[exact.Vector] = [
        (-1, height - slope),
        (7, height + 7 * slope),
        (7, far),
        (-1, far),
    ]
    return plots.figure(
        f"A line through P at {start} and Q at {end}. The region {side} it is shaded as class 1.",
        plots.axes(
            plots.axis(-1, 7, "x₁", 1),
            plots.axis(-1, 7, "x₂", 1),
            plots.region([corners], legend="class 1"),
            plots.line(w, b),
            plots.scatter(given.through, names="PQ"),
            equal=True,
        ),
    )


FAMILY = Family(
    id="linear-boundary",
    title="A linear decision boundary",
    topic="logistic",
    courses=("foundations", "applied"),
    minutes=7,
    level=1,
    calculator=False,
    style="figure",
    options={"course": ("foundations", "applied")},
    given=Given,
    draw=draw,
    pose=pose,
)
