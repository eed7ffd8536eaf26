"""Name the type of learning in a scenario, and tell classification from regression."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from mlexam.authoring import Family, Givens, Question, Rng, Slip, label
from mlexam.problems import needs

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
TYPE_HINT = "What tells the model how well it is doing, and where does that signal come from?"
TASK_HINT = "Which values can the output take? The inputs do not matter."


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

    def check(self) -> None:
        need = needs.Needs(self)
        need.length("scenarios", 1, needs.FITS_A_PAGE)
        need.length("tasks", 1, needs.FITS_A_PAGE)
        for name, cases, known in (
            ("scenarios", self.scenarios, TYPES),
            ("tasks", self.tasks, TASKS),
        ):
            need(all(c.answer in known for c in cases), f"{name} are answered {', '.join(known)}")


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
        ask(q, f"type-{number}", case.text, case, TYPES, TYPE_HINT)
    # To call these models supervised would give away a scenario on the same subject.
    q.show("Name the task of each model below.")
    for number, case in enumerate(given.tasks, 1):
        ask(q, f"task-{number}", f"A model predicts {case.text}.", case, TASKS, TASK_HINT)


def ask(q: Question, name: str, prompt: str, case: Case, advice: dict[str, str], hint: str) -> None:
    q.ask(
        name,
        prompt,
        case.answer,
        kind=label(list(advice)),
        hint=hint,
        slips={Slip(other, why): other for other, why in advice.items() if other != case.answer},
        work=lambda key: [f"{case.why} So this is {key}{' learning' if key in TYPES else ''}."],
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
