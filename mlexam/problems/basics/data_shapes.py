"""Count the numbers that represent an image, a sound or a record, and size the data matrix."""

from typing import Literal, NamedTuple

from mlexam.authoring import Family, Givens, Question, Rng, Slip, calc, positive
from mlexam.problems import needs

CHANNELS_DROPPED = Slip("channels-dropped", "Every channel has its own numbers. Count them all.")
SECONDS_DROPPED = Slip("seconds-dropped", "That is one second's worth. Multiply by the duration.")
LABEL_COUNTED = Slip("label-counted", "The label is what is predicted, so it is not a feature.")
ONE_PER_CATEGORY = Slip("not-one-hot", "A one-hot code has a number for each possible value.")
ALL_SAMPLES = Slip("all-samples", "Only the training samples go into $X$.")
TEST_ONLY = Slip("validation-kept", "The validation samples are set aside as well.")
WHOLE_DATASET = Slip("whole-dataset", "That counts the validation and test samples too.")
ONE_FACTOR = Slip("one-factor", "Two sizes change, and each of them multiplies the length.")
OLD_KEPT = Slip("old-kept", "The new code replaces the measurement, so take that number away.")

Data = Literal["image", "audio", "table"]

# What the samples are, and their label. A record also names its categorical column.
STORIES = {
    "image": (
        ("photographs of leaves", "species", ""),
        ("pictures of road signs", "type of sign", ""),
        ("aerial views of fields", "crop", ""),
    ),
    "audio": (
        ("recordings of birdsong", "species", ""),
        ("clips of spoken commands", "command", ""),
        ("recordings of engines", "type of fault", ""),
    ),
    "table": (
        ("records of used cars", "price", "make"),
        ("records of patients", "diagnosis", "ward"),
        ("records of houses", "rent", "district"),
    ),
}


class Given(Givens, frozen=True):
    """`sizes` and `change` depend on the data, and are named in `image`, `audio` and `table`."""

    data: Data
    story: tuple[str, str, str]
    sizes: list[int]
    change: int
    samples: int
    held_out: tuple[int, int]

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("sizes", 2 if self.data == "table" else 3)
        need.within("sizes change", 2)
        channels = {"image": 3, "audio": 2}.get(self.data, self.sizes[-1])
        need(self.sizes[-1] == channels, f"sizes ends with the {channels} channels")
        need.positive("samples held_out")
        need(sum(self.held_out) < 100, "held_out leaves some samples for training")
        need(all(self.samples * p % 100 == 0 for p in self.held_out), "held_out splits no sample")


class Encoding(NamedTuple):
    """How a sample becomes a vector, and how a change takes its length d to `times` d + `plus`."""

    text: str
    length: int
    slips: dict[Slip, int]
    idea: str
    template: str
    change: str
    change_idea: str
    times: int = 1
    plus: int = 0


def draw(rng: Rng, data: Data) -> Given:
    if data == "image":
        sizes, change = [10 * rng.integer(1, 6), 10 * rng.integer(1, 6), 3], rng.integer(3, 6)
    elif data == "audio":
        sizes = [1000 * rng.choice([8, 10, 12, 16, 20]), rng.integer(3, 6), 2]
        change = rng.integer(3, 6)
    else:
        sizes, change = [rng.integer(4, 15), rng.integer(4, 9)], rng.integer(3, 8)
    held_out = rng.choice([(10, 10), (10, 20), (20, 10), (20, 20), (15, 15), (25, 25), (15, 25)])
    samples = 100 * rng.choice([2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 40, 50])
    return Given(data, rng.choice(STORIES[data]), sizes, change, samples, held_out)


def image(given: Given) -> Encoding:
    (width, height, channels), k = given.sizes, given.change
    length = width * height * channels
    return Encoding(
        f"Each is {width} pixels wide and {height} high, in RGB colour, and is labelled with its "
        f"{given.story[1]}. Its feature vector lists the red, green and blue value of every pixel.",
        length,
        {CHANNELS_DROPPED: width * height, LABEL_COUNTED: length + 1},
        "There are width times height pixels, and each has three values.",
        "{} * {} * {}",
        f"the images are {k} times as wide and {k} times as high",
        f"The width and the height each multiply the length by {k}.",
        times=k * k,
    )


def audio(given: Given) -> Encoding:
    (rate, seconds, channels), k = given.sizes, given.change
    length = rate * seconds * channels
    return Encoding(
        f"Each lasts {seconds} seconds, is in stereo (left and right channels) and is labelled "
        f"with its {given.story[1]}. Each channel is measured {rate:,} times a second, and the "
        "feature vector lists every measurement.",
        length,
        {
            CHANNELS_DROPPED: rate * seconds,
            SECONDS_DROPPED: rate * channels,
            LABEL_COUNTED: length + 1,
        },
        "Multiply the measurements per second by the seconds, and then by the two channels.",
        "{} * {} * {}",
        f"the sounds last {k} times as long and are measured twice as often",
        f"The duration multiplies the length by {k}, and the rate doubles it.",
        times=2 * k,
    )


def table(given: Given) -> Encoding:
    (numbers, values), bands, (_, target, category) = given.sizes, given.change, given.story
    return Encoding(
        f"Each has an ID, {numbers} numerical measurements, the {category} (one of {values}) and "
        f"the {target}, which is to be predicted. The ID is not used, and the {category} is given "
        "a one-hot code: a 0 or 1 for each of its possible values.",
        numbers + values,
        {ONE_PER_CATEGORY: numbers + 1, LABEL_COUNTED: numbers + values + 1},
        f"Each measurement gives one number, and the {category} gives one for each value.",
        "{} + {}",
        f"one measurement is cut into {bands} ranges and replaced by its range's one-hot code",
        f"One number goes and {bands} take its place, which adds {bands - 1}.",
        plus=bands - 1,
    )


def pose(q: Question, given: Given) -> None:
    code = {"image": image, "audio": audio, "table": table}[given.data](given)
    n, (validation, test) = given.samples, given.held_out
    q.show(
        f"A dataset has {n:,} {given.story[0]}. {code.text}",
        f"Of these samples, {validation}% are set aside for validation and {test}% for testing. "
        "The matrix $X$ has the feature vector of one training sample in each row.",
    )

    d = q.ask(
        "length",
        "How many numbers are in one feature vector? This is the number of columns of $X$.",
        code.length,
        hint="Count what one sample gives the model as its input.",
        slips=code.slips,
        possible=positive,
        work=lambda key: [
            f"{code.idea} The label is the desired output, so it is not part of the vector.",
            calc("d", key, code.template, *given.sizes),
        ],
    )

    rows = q.ask(
        "rows",
        "How many rows does $X$ have?",
        n * (100 - validation - test) // 100,
        hint="Find the share of the samples that is left for training.",
        slips={ALL_SAMPLES: n, TEST_ONLY: n * (100 - test) // 100},
        possible=positive,
        work=lambda key: [
            "There is a row for each sample that is in neither the validation nor the test set.",
            calc("N", key, "{} * ((100 - {} - {}) / 100)", n, validation, test),
        ],
    )

    q.ask(
        "entries",
        "How many numbers does $X$ hold in all?",
        rows * d,
        hint="Every row has the same length.",
        slips={WHOLE_DATASET: n * d},
        work=lambda key: [
            rf"The shape of $X$ is $N \times d = {rows} \times {d}$.",
            calc("N d", key, "{} * {}", rows, d),
        ],
        standalone=True,
    )

    step = ("{} + {}", d, code.plus) if code.plus else ("{} * {}", d, code.times)
    q.ask(
        "changed",
        f"Suppose instead that {code.change}. How many numbers are in a feature vector then?",
        code.times * d + code.plus,
        hint="Start from the old length, and ask what the change does to it.",
        slips={OLD_KEPT: d + given.change} if code.plus else {ONE_FACTOR: d * given.change},
        work=lambda key: [code.change_idea, calc(r"d_{\text{new}}", key, *step)],
    )


FAMILY = Family(
    id="data-shapes",
    title="Data as vectors",
    topic="basics",
    courses=("applied",),
    minutes=4,
    level=1,
    calculator=False,
    options={"data": tuple(STORIES)},
    given=Given,
    draw=draw,
    pose=pose,
)
