"""A table of binary features and a binary class, for the naive Bayes families."""

from collections.abc import Sequence

from mlexam.authoring import Givens, Rng, Slip, listed, wide_table
from mlexam.problems.needs import Needs
from mlexam.records.blocks import Table

ADDED = Slip("added", "Independent probabilities multiply. They do not add.")
BASE_TEN = Slip("base-ten", "That uses logs to base ten. This question uses natural logs.")
WHOLE_ROWS = Slip(
    "whole-rows",
    "You counted examples that match on every feature. "
    "Naive Bayes counts each feature on its own, then multiplies.",
)
ALL_ROWS = Slip("all-rows", "Divide each count by the size of its class, not of the whole table.")


class Story(Givens, frozen=True):
    """`label` says what y = 1 means, and each of `features` what its x = 1 means."""

    examples: str
    label: str
    features: tuple[str, ...]


STORIES = (
    Story("emails", "it is spam", ("it has a link", "it names a prize", "its sender is unknown")),
    Story("members", "they renewed", ("they pay monthly", "they use the app", "they live alone")),
    Story("loans", "it was repaid", ("it was secured", "it was small", "it had a guarantor")),
    Story("mushrooms", "it is edible", ("it has a ring", "it smells sweet", "it grows on wood")),
    Story("flights", "it left late", ("it was raining", "it left at night", "it was full")),
)


def draw_table(
    rng: Rng, sizes: Sequence[int], ones: Sequence[Sequence[int]]
) -> tuple[list[list[int]], list[int]]:
    """Shuffled X and y: class c has sizes[c] rows, with ones[c][j] ones in feature j."""
    examples = []
    for c, (size, counts) in enumerate(zip(sizes, ones, strict=True)):
        columns = [rng.shuffled([1] * count + [0] * (size - count)) for count in counts]
        examples += [(list(row), c) for row in zip(*columns, strict=True)]
    examples = rng.shuffled(examples)
    return [row for row, _ in examples], [c for _, c in examples]


def check_table(need: Needs, story: Story, features: int) -> None:
    need.length("X y", 2, 20)
    need.columns("X", features)
    need.among("X query", (0, 1))
    need.classes("y")
    need(len(story.features) >= features, "story.features says what each feature means")


def meanings(story: Story, features: int) -> str:
    """What a 1 means for each of the first few features, and for y."""
    ones = [f"$x_{j} = 1$ if {story.features[j - 1]}" for j in range(1, features + 1)]
    return listed([*ones, f"$y = 1$ if {story.label}"])


def describe(story: Story, X: Sequence[Sequence[int]], y: Sequence[int]) -> tuple[str, Table]:
    columns = list(zip(*X, strict=True))
    return (
        f"The table has a column for each of {len(y)} {story.examples}, with "
        f"{meanings(story, len(columns))}.",
        wide_table({f"$x_{j}$": column for j, column in enumerate(columns, 1)} | {"$y$": y}),
    )
