"""Three trials of RANSAC for a line, and how many trials would be enough."""

from collections.abc import Sequence
from itertools import combinations

from sympy import Rational, log

from mlexam.authoring import (
    Family,
    Givens,
    Point,
    Question,
    Rng,
    Slip,
    Work,
    calc,
    exactly,
    grid,
    label,
    letters,
    listed,
    maybe,
    plots,
    require,
    subset,
    tex,
    vector,
    wide_table,
)
from mlexam.problems import needs
from mlexam.problems.patterns import lettered, rings
from mlexam.records.figures import Figure, Stroke
from mlexam.solvers import ransac
from mlexam.solvers.exact import Vec, argmax, argmin, divide

INVERTED = Slip("inverted-slope", "The slope is the change in $y$ over the change in $x$.")
SWAPPED = Slip("swapped", "Give the intercept first, and then the slope.")
NO_SAMPLE = Slip("sample-left-out", "The two sampled points lie on the line, so they count too.")
SIGNED = Slip("signed-residual", "A point far below the line is an outlier too. Use $|r|$.")
OUTLIERS = Slip("outliers", "That is for the outliers. The inliers are the points near the line.")
FEWEST = Slip("fewest", "RANSAC keeps the line with the most inliers, not the fewest.")
ROUNDED_DOWN = Slip("rounded-down", "That many trials fall just short. Round up.")
ONE_POINT = Slip("sample-size-ignored", "Both points must be inliers, which has chance $w^2$.")
OUTLIER_SHARE = Slip("outlier-share", "You used the share of outliers. $w$ is that of inliers.")

STORIES = (
    "A robot scans points along a wall, but some readings are reflections.",
    "A camera finds points on a lane marking, along with some specks of dirt.",
    "A tracker records a drone's straight path, but sometimes locks on to a bird.",
    "A survey maps a straight pipe, but some echoes come from stones.",
)
STROKES: tuple[Stroke, ...] = ("solid", "dashed", "dotted")


class Given(Givens, frozen=True):
    story: str
    points: Sequence[Point]
    samples: list[tuple[int, int]]
    threshold: Rational
    confidence: Rational

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("points", 4, needs.FITS_A_PAGE)
        need.within("points", -needs.IN_A_FIGURE, needs.IN_A_FIGURE)
        need.length("samples", 3)
        need.index("samples", len(self.points))
        need.positive("threshold")
        need.probability("confidence")


def draw(rng: Rng) -> Given:
    n, slope = 8, rng.choice([-1, 1])
    xs, start = sorted(rng.sample(range(10), n)), rng.integer(1, 2) + (9 if slope < 0 else 0)
    errors = [0, 0, 0, *rng.integers(2, -1, 1), rng.choice([-1, 1, 5]), 5, 5]
    points = []
    for x, error in zip(xs, rng.shuffled(errors), strict=True):
        y = start + slope * x
        points.append(
            (x, y + error if error < 5 else rng.choice([v for v in range(13) if abs(v - y) > 2]))
        )
    # One pair for each number of inliers, among the lines whose slopes are easy to work with.
    # Their residuals are multiples of 1/2, so those within 1.2 are those within 1.
    by_count = {}
    for i, j in rng.shuffled(list(combinations(range(n), 2))):
        (x1, y1), (x2, y2) = points[i], points[j]
        run, rise = x2 - x1, y2 - y1
        if rise and 2 * rise % run == 0 and abs(rise) <= 2 * run:
            by_count[sum(abs((y - y1) * run - (x - x1) * rise) <= run for x, y in points)] = (i, j)
    best = max(by_count, default=0)
    require(5 <= best <= 6 and len(by_count) > 2, "one good line and two poorer ones")
    samples = rng.shuffled([by_count.pop(best), *rng.sample(by_count.values(), 2)])
    confidence = Rational(rng.choice([950, 980, 990, 995, 999]), 1000)
    return Given(rng.choice(STORIES), points, samples, Rational(6, 5), confidence)


def pose(q: Question, given: Given) -> None:
    points, limit, n, names = (
        given.points,
        given.threshold,
        len(given.points),
        letters(given.points),
    )
    lines = [ransac.line_through(points[i], points[j]) for i, j in given.samples]
    pairs = [f"{names[i]} and {names[j]}" for i, j in given.samples]
    x, y = zip(*points, strict=True)
    q.show(
        f"{given.story} Each trial of RANSAC samples two points and draws the line through them. "
        "The line's inliers are all the points, those two included, whose vertical distance "
        f"from it is at most ${tex(limit, decimals=True)}$.",
        wide_table({"Point": names, "$x$": x, "$y$": y}),
        picture(given, lines, first=1),
    )

    (intercept, slope), (x1, y1) = lines[0], points[given.samples[0][0]]
    line = q.ask(
        "line",
        f"Trial 1 samples {pairs[0]}. Find $a$ and $b$ in its line $y = a + bx$.",
        lines[0],
        kind=vector(["intercept $a$", "slope $b$"]),
        hint="Find the slope from the two points, then make the line pass through one of them.",
        slips={
            INVERTED: [y1 - x1 / slope, 1 / slope] if abs(slope) not in (0, 1) else None,
            SWAPPED: [slope, intercept],
        },
        work=lambda key: joining(given, key),
    )

    residuals, near = ransac.residuals(points, line), set(ransac.inliers(points, line, limit))
    inliers = q.ask(
        "inliers",
        "Which points are the inliers of trial 1?",
        near,
        kind=subset(names),
        points=2,
        hint="Compare each point's $y$ with the height of the line at its $x$.",
        slips={
            NO_SAMPLE: near - set(given.samples[0]) or None,
            SIGNED: {i for i, r in enumerate(residuals) if r <= limit},
            OUTLIERS: set(range(n)) - near or None,
        },
        possible=lambda found: 0 < len(found) < n,
        work=lambda key: [
            "An inlier has a residual $r = y - (a + bx)$ with "
            f"$|r| \\le {tex(limit, decimals=True)}$.",
            grid(
                ["Point", *names],
                {"$a + bx$": [v - r for v, r in zip(y, residuals, strict=True)], "$r$": residuals},
                decimals=True,
            ),
        ],
    )

    others = [ransac.inliers(points, other, limit) for other in lines[1:]]
    sizes = [len(found) for found in others]
    later = q.ask(
        "counts",
        f"Trial 2 samples {pairs[1]}, giving ${equation(lines[1])}$. Trial 3 samples {pairs[2]}, "
        f"giving ${equation(lines[2])}$. How many inliers does each have?",
        sizes,
        kind=vector(["trial 2", "trial 3"]),
        points=2,
        hint="The figure shows which points are close. Check the doubtful ones by their residuals.",
        slips={NO_SAMPLE: [size - 2 for size in sizes], OUTLIERS: [n - size for size in sizes]},
        possible=lambda found: all(0 <= size < n for size in found),
        work=lambda key: [
            grid(
                ["Point", *names],
                {f"$r$ in trial {t + 1}": ransac.residuals(points, lines[t]) for t in (1, 2)},
                decimals=True,
            ),
            " ".join(
                f"The inliers of trial {t} are {listed([names[i] for i in found])}."
                for t, found in enumerate(others, 2)
            ),
        ],
    )

    counts = [len(inliers), *later]
    winner = q.ask(
        "winner",
        "Which trial's line does RANSAC keep?",
        argmax(counts),
        kind=label(range(3), ["1", "2", "3"]),
        hint="RANSAC scores a line by how many points agree with it.",
        slips={FEWEST: maybe(lambda: argmin(counts))},
        work=lambda key: [
            f"The trials have {listed([str(c) for c in counts])} inliers, and the line with the "
            "most is kept. It would then be fitted again to those inliers, which are ringed.",
            picture(given, lines, first=0, ringed=ransac.inliers(points, lines[key], limit)),
        ],
    )

    share, p = divide(counts[winner], n), given.confidence
    trials = ransac.trials_needed(share, 2, p)
    q.ask(
        "trials",
        "Let $w$ be the kept line's share of inliers among all the points, and suppose that each "
        "sampled point is an inlier with probability $w$, independently. What is the least "
        f"number of trials $N$ that gives a probability of at least $p = {tex(p, decimals=True)}$ "
        "that some trial samples two inliers?",
        trials,
        points=2,
        hint="Find the chance that one trial fails, and then the chance that $N$ trials all fail.",
        slips={
            ROUNDED_DOWN: trials - 1,
            ONE_POINT: ransac.trials_needed(share, 1, p),
            OUTLIER_SHARE: ransac.trials_needed(1 - share, 2, p),
        },
        work=lambda key: [
            f"Here $w = {counts[winner]}/{n}$. A trial fails with probability $1 - w^2$, so we "
            rf"need $(1 - w^2)^N \le 1 - p$. Take logarithms, and round up to {key}.",
            calc(
                r"N \ge \frac{\ln(1 - p)}{\ln(1 - w^2)}",
                log(1 - p) / log(1 - share**2),
                "ln({}) / ln(1 - {}^2)",
                1 - p,
                share,
                decimals=True,
            ),
        ],
    )


def equation(line: Vec) -> str:
    intercept, slope = line
    term = "x" if abs(slope) == 1 else f"{exactly(abs(slope))}x"
    if not intercept:
        return f"y = {'-' * bool(slope < 0)}{term}"
    return f"y = {exactly(intercept)} {'-' if slope < 0 else '+'} {term}"


def joining(given: Given, line: Vec) -> Work:
    (x1, y1), (x2, y2) = (given.points[i] for i in given.samples[0])
    return [
        "Two points fix a line: the slope is the rise over the run.",
        calc("b", line[1], "({} - {}) / ({} - {})", y2, y1, x2, x1, decimals=True),
        calc("a", line[0], "{} - {} * {}", y1, line[1], x1, decimals=True),
    ]


def picture(given: Given, lines: list[Vec], first: int, ringed: Sequence[int] = ()) -> Figure:
    drawn = [
        plots.line([b, -1], a, STROKES[t], legend=f"trial {t + 1}")
        for t, (a, b) in enumerate(lines)
        if t >= first
    ]
    return plots.figure(
        "The points of the table, and the lines of "
        + ("all three trials, with the winner's inliers ringed." if ringed else "trials 2 and 3."),
        plots.plane(
            *drawn,
            lettered(given.points),
            *rings(given.points, ringed, "inlier"),
            x="x",
            y="y",
        ),
    )


FAMILY = Family(
    id="ransac",
    title="RANSAC",
    topic="robust",
    courses=("applied",),
    minutes=9,
    level=2,
    calculator=True,
    style="figure",
    given=Given,
    draw=draw,
    pose=pose,
)
