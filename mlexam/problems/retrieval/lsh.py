"""Look up a query by locality-sensitive hashing, and find the chance of a collision."""

from functools import lru_cache
from itertools import product
from math import gcd

from mlexam.authoring import (
    Family,
    Givens,
    Number,
    Question,
    Rng,
    Slip,
    Work,
    arithmetic,
    calc,
    grid,
    label,
    labels,
    letters,
    listed,
    require,
    strictly_between_0_and_1,
    subset,
    sum_of,
    table,
    tex,
)
from mlexam.problems import needs
from mlexam.solvers import knn, linalg, lsh
from mlexam.solvers.distances import squared_euclidean
from mlexam.solvers.exact import Vec, argmin

Point = tuple[Number, ...]
Tables = tuple[tuple[Point, ...], ...]

FLIPPED = Slip("bits-flipped", "Here a positive dot product gives the bit 1.")
EVERY_TABLE = Slip("every-table", "A match in one table is enough to make a point a candidate.")
ONE_TABLE = Slip("one-table", "Pool the query's buckets from both tables.")
EXACT = Slip("exact-search", "That is the nearest of all the points, but it is not a candidate.")
ONE_BIT = Slip("one-bit", "That is the chance for one bit. All the bits of a code must agree.")
SWAPPED = Slip("bits-and-tables-swapped", "You swapped the numbers of bits and of tables.")
ALL_TABLES = Slip("all-tables", "That is the chance of a match in every table. One is enough.")
ADDED = Slip("added", "Adding the chances counts a match in two tables twice.")
MISSED = Slip("missed", "That is the chance that every table misses. Subtract it from 1.")

STORIES = ("A photo library", "A music service", "A document archive", "An online shop")
BITS = 3
CODES = ["".join(bits) for bits in product("01", repeat=BITS)]
# No two are parallel, so no hyperplane is used twice.
NORMALS = [
    w
    for w in product((-1, 0, 1, 2), repeat=3)
    if gcd(*w) == 1 and w.count(0) < 2 and (2 in w or w > (0, 0, 0))
]
# An angle, bits and tables for which the chances are neither tiny nor nearly certain.
INDEXES = [
    (angle, bits, tables)
    for angle, sizes in ((30, (5, 6, 8)), (36, (4, 5, 6)), (45, (3, 4, 5)), (60, (3, 4, 5)))
    for bits, tables in product(sizes, (2, 3, 4))
    if bits != tables
]


class Given(Givens, frozen=True):
    story: str
    tables: Tables
    points: tuple[Point, ...]
    query: Point
    index: tuple[Number, int, int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("query", 2, 5)
        need.length("points", 2, needs.FITS_A_PAGE)
        need.columns("points", len(self.query))
        shape = [[len(w) for w in normals] for normals in self.tables]
        need(
            shape == [[len(self.query)] * BITS] * 2,
            "tables has two tables of three vectors, each as long as query",
        )
        own, *stored = hashed(self.tables, (self.query, *self.points))
        is_found = all(any(row[t] == own[t] for row in stored) for t in (0, 1))
        need(is_found, "query shares its code with a point in each table")
        angle, *sizes = self.index
        is_sound = 0 < angle < 180 and all(2 <= size <= 9 for size in sizes)
        need(is_sound, "index has an angle below 180, then 2 to 9 bits and 2 to 9 tables")


def draw(rng: Rng) -> Given:
    query = tuple(rng.nonzero(-4, 4) for _ in range(3))

    def side(w: tuple[int, ...], x: tuple[int, ...]) -> int:
        score = w[0] * x[0] + w[1] * x[1] + w[2] * x[2]
        return (score > 0) - (score < 0)

    normals = rng.sample([w for w in NORMALS if side(w, query)], 2 * BITS)
    own = [side(w, query) for w in normals]
    groups: dict[tuple[bool, bool], list[tuple[int, ...]]] = {}
    for x in dict.fromkeys(tuple(a + rng.integer(-4, 4) for a in query) for _ in range(60)):
        sides = [side(w, x) for w in normals]
        if all(sides) and x != query:
            groups.setdefault((sides[:BITS] == own[:BITS], sides[BITS:] == own[BITS:]), []).append(
                x
            )
    # Each table finds a point that the other misses, and some points are not found at all.
    wanted = [(True, False), (False, True), *[(False, False)] * 3, (rng.chance(50), rng.chance(50))]
    require(all(len(groups.get(g, [])) >= wanted.count(g) for g in wanted), "points of each kind")
    points = tuple(rng.shuffled([groups[g].pop() for g in wanted]))
    tables = (tuple(normals[:BITS]), tuple(normals[BITS:]))
    return Given(rng.choice(STORIES), tables, points, query, rng.choice(INDEXES))


@lru_cache(maxsize=16)  # every replay needs the same codes
def hashed(tables: Tables, points: tuple[Point, ...]) -> list[list[str]]:
    return [[lsh.hash_code(normals, x) for normals in tables] for x in points]


def pose(q: Question, given: Given) -> None:
    points, query, names = given.points, given.query, letters(given.points)
    own, *stored = hashed(given.tables, (query, *points))
    titles = ["Table 1", "Table 2"]
    q.show(
        f"{given.story} finds similar items by locality-sensitive hashing (LSH), with two hash "
        "tables. In each table, a vector $x$ has a code of three bits. From the left, bit $j$ is 1 "
        r"if $w_j \cdot x > 0$, and 0 otherwise.",
        grid(["", "$w_1$", "$w_2$", "$w_3$"], dict(zip(titles, given.tables, strict=True))),
        "These points are stored.",
        table(
            {
                "Point": names,
                "$x$": points,
                "Code in table 1": [first for first, _ in stored],
                "Code in table 2": [second for _, second in stored],
            }
        ),
    )

    codes = q.ask(
        "codes",
        f"Find the code of the query $Q = {tex(query)}$ in each table.",
        own,
        kind=labels(titles, CODES),
        points=2,
        hint="Each bit records which side of a hyperplane the query is on.",
        slips={FLIPPED: [CODES[-1 - CODES.index(code)] for code in own]},
        work=lambda key: hashing(given, key),
    )

    first, second = ({i for i, row in enumerate(stored) if row[t] == codes[t]} for t in (0, 1))
    found = q.ask(
        "candidates",
        "A candidate is a point with the same code as $Q$ in at least one table. "
        "Which points are candidates?",
        set(lsh.collisions(stored, codes)),
        kind=subset(names),
        hint="Compare whole codes, and only within the same table.",
        slips={EVERY_TABLE: first & second or None, ONE_TABLE: first or None},
        possible=lambda chosen: len(chosen) > 1,  # a lone candidate would make the search trivial
        work=lambda key: [
            f"The code {codes[t]} in table {t + 1} is shared by "
            f"{listed([names[i] for i in sorted(bucket)])}."
            for t, bucket in enumerate((first, second))
        ],
    )

    distances, ranked = knn.distances(points, query, squared_euclidean), sorted(found)
    best, nearest = ranked[argmin(distances[i] for i in ranked)], argmin(distances)
    q.ask(
        "returned",
        "The search returns the candidate nearest to $Q$ in Euclidean distance. Which is it?",
        best,
        kind=label(range(len(names)), names),
        points=2,
        hint="Squared distances give the same order, and only the candidates need one.",
        slips={EXACT: None if nearest in found else nearest},
        work=lambda key: ranking(given, ranked, distances, key),
        standalone=True,
    )
    ask_chances(q, *given.index)


def ask_chances(q: Question, angle: Number, bits: int, tables: int) -> None:
    p = lsh.bit_agreement(angle)
    q.show(
        f"A second index has {tables} tables with {bits} bits in each, and draws every $w$ "
        r"independently at random. Two vectors at an angle of $\theta$ degrees agree in any one "
        rf"bit with probability $1 - \theta / 180$. Take two vectors with $\theta = {tex(angle)}$."
    )
    one = q.ask(
        "one-table",
        "Find the probability that they have the same code in the first table.",
        lsh.collision_probability(p, bits),
        hint="The bits are independent.",
        slips={ONE_BIT: p, SWAPPED: p**tables},
        possible=strictly_between_0_and_1,
        work=lambda key: [
            f"One bit agrees with probability {arithmetic(p, '1 - {} / 180', angle)}, "
            f"and all {bits} must agree.",
            calc("P_1", key, "{}^{}", p, bits),
        ],
    )
    chance = lsh.collision_probability(one, 1, tables)
    q.ask(
        "any-table",
        "Find the probability that they have the same code in at least one table.",
        chance,
        hint="Start from the chance that every table misses.",
        slips={
            SWAPPED: lsh.collision_probability(p, tables, bits),
            ALL_TABLES: one**tables,
            ADDED: tables * one,
            MISSED: 1 - chance,
        },
        work=lambda key: [
            "The pair is missed only if every table misses it, and the tables are independent. "
            "So adding tables finds more neighbours, while adding bits leaves fewer candidates.",
            calc(f"1 - (1 - P_1)^{tables}", key, "1 - (1 - {})^{}", one, tables),
        ],
    )


def hashing(given: Given, codes: list[str]) -> Work:
    normals = [w for table in given.tables for w in table]
    scores = [
        arithmetic(linalg.dot(w, given.query), "{}", sum_of("{} * {}", w, given.query))
        for w in normals
    ]
    return [
        "The sign of each dot product gives one bit.",
        table(
            {"Table": "111222", "$j$": "123123", r"$w_j \cdot Q$": scores, "Bit": "".join(codes)}
        ),
    ]


def ranking(given: Given, found: list[int], distances: Vec, best: int) -> Work:
    names, nearest = letters(given.points), argmin(distances)
    sums = [
        arithmetic(distances[i], "{}", sum_of("({} - {})^2", given.points[i], given.query))
        for i in found
    ]
    return [
        "Only the candidates are measured, which is where the time is saved.",
        table({"Candidate": [names[i] for i in found], "Squared distance to $Q$": sums}),
        f"So {names[best]} is returned. Here it is also the true nearest neighbour."
        if best == nearest
        else f"So {names[best]} is returned. The search is approximate: {names[nearest]} is "
        f"nearer, at a squared distance of ${tex(distances[nearest])}$, but it is not a candidate.",
    ]


FAMILY = Family(
    id="lsh",
    title="Locality-sensitive hashing",
    topic="retrieval",
    courses=("applied",),
    minutes=7,
    level=2,
    calculator=True,
    given=Given,
    draw=draw,
    pose=pose,
)
