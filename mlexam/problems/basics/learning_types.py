"""Name the type of learning in a scenario, and tell classification from regression."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from mlexam.problems.authoring import Family, Givens, Question, Rng, Slip, choice, label

# Each answer, and what to tell a student who gave it wrongly.
TYPES = {
    "supervised": "In supervised learning, every example is supplied with its desired output.",
    "unsupervised": "Unsupervised learning has no targets or rewards to train on at all.",
    "semi-supervised": "Semi-supervised learning has outputs for a few examples, and not the rest.",
    "self-supervised": "Self-supervised learning makes its targets from the inputs themselves.",
    "reinforcement": "Reinforcement learning is trained by rewards for its own actions.",
}
TASKS = {
    "classification": "Classification predicts a discrete category. Look at the output alone.",
    "regression": "Regression predicts a continuous amount. Look at the output alone.",
}


class Case(Givens, frozen=True):
    answer: str
    text: str
    why: str


class Pool(Givens, frozen=True):
    format: Literal[1]
    scenario: tuple[Case, ...]
    task: tuple[Case, ...]


class Given(Givens, frozen=True):
    scenarios: list[Case]
    tasks: list[Case]


@cache
def pool() -> Pool:
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), Pool)


def draw(rng: Rng) -> Given:
    # Answers may repeat, so that none can be found by elimination.
    return Given(rng.sample(pool().scenario, 3), rng.sample(pool().task, 2))


def pose(q: Question, given: Given) -> None:
    q.show(
        "Name the type of learning in each project. Where more than one name could be used, "
        "choose the most specific. A type may occur more than once."
    )
    for number, case in enumerate(given.scenarios, 1):
        ask_type(q, f"type-{number}", case)
    q.show("Each model below is trained by supervised learning. Name its task.")
    for number, case in enumerate(given.tasks, 1):
        ask_task(q, f"task-{number}", case)


def ask_type(q: Question, name: str, case: Case) -> None:
    q.ask(
        name,
        case.text,
        case.answer,
        kind=choice(list(TYPES)),
        hint="What tells the model how well it is doing, and where does that signal come from?",
        slips={Slip(other, why): other for other, why in TYPES.items() if other != case.answer},
        work=lambda key: [f"{case.why} So this is {key} learning."],
        standalone=True,
    )


def ask_task(q: Question, name: str, case: Case) -> None:
    q.ask(
        name,
        f"A model predicts {case.text}.",
        case.answer,
        kind=label(list(TASKS)),
        hint="Which values can the output take? The inputs do not matter.",
        slips={Slip(other, why): other for other, why in TASKS.items() if other != case.answer},
        work=lambda key: [f"{case.why} So this is {key}."],
        standalone=True,
    )


FAMILY = Family(
    id="learning-types",
    title="Types of learning",
    topic="basics",
    courses=("foundations",),
    minutes=4,
    level=1,
    calculator=False,
    style="concept",
    given=Given,
    draw=draw,
    pose=pose,
)
