"""Name the type of learning in a scenario, and tell classification from regression."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated

import mlexam.authoring as ml

TITLE = "Types of learning"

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


class Case(ml.Givens, frozen=True):
    answer: str
    text: str
    why: str


class Given(ml.Givens, frozen=True):
    scenarios: Annotated[list[Case], ml.length(1, ml.FITS_A_PAGE)]
    tasks: Annotated[list[Case], ml.length(1, ml.FITS_A_PAGE)]


@cache
def pool(kind: str) -> list[Case]:
    """Every "scenario", or every "task"."""
    text = Path(__file__).with_name("_learning_types.toml").read_text(encoding="utf-8")
    return [Case(**case) for case in tomllib.loads(text)[kind]]


def draw(rng: ml.Rng) -> Given:
    # Answers may repeat, so that none can be found by elimination.
    return Given(rng.sample(pool("scenario"), 3), rng.sample(pool("task"), 2))


@ml.family("learning-types", TITLE, draw, minutes=4, level=1, style="concept", course="foundations")
def pose(q: ml.Question, given: Given) -> None:
    q.show(
        "Name the type of learning in each project. Where more than one name could be used, "
        "choose the most specific. A type may occur more than once."
    )
    for number, case in enumerate(given.scenarios, 1):
        q.need(case.answer in TYPES, f"scenarios are answered {', '.join(TYPES)}")
        ask(q, f"type-{number}", case.text, case.answer, TYPES)
        q.hint("What tells the model how well it is doing, and where does that signal come from?")
        q.work(f"{case.why} So this is {case.answer} learning.")

    # To call these models supervised would give away a scenario on the same subject.
    q.show("Name the task of each model below.")
    for number, case in enumerate(given.tasks, 1):
        q.need(case.answer in TASKS, f"tasks are answered {', '.join(TASKS)}")
        ask(q, f"task-{number}", f"A model predicts {case.text}.", case.answer, TASKS)
        q.hint("Which values can the output take? The inputs do not matter.")
        q.work(f"{case.why} So this is {case.answer}.")


def ask(q: ml.Question, name: str, prompt: str, answer: str, advice: dict[str, str]) -> None:
    q.ask(name, prompt, answer, kind=ml.label(list(advice)), standalone=True)
    for other in advice:
        if other != answer:
            q.slip(other, other, advice[other])
