"""The checks on a single draw. Each yields every fault that it finds."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from mlexam import answers
from mlexam.authoring import Rng, maybe
from mlexam.authoring.conditions import check_givens
from mlexam.authoring.question import Redraw, Step
from mlexam.checker.students import Sitting, wild
from mlexam.records.exam import Part, SlipValue

EARNS_FULL = ("correct", "carried")
WILD_ATTEMPTS = 2

Fault = tuple[str, str]  # the name of the part, if it is in one, and what is wrong


def parts_are_complete(sitting: Sitting) -> Iterator[Fault]:
    if sitting.family.restore(sitting.problem.given) != sitting.given:
        yield "", "its givens change when they are stored and read back"
    for step, part in zip(sitting.steps, sitting.problem.parts, strict=True):
        if not (part.prompt and part.hint and part.work and part.points > 0):
            yield part.name, f"{part.name} lacks a prompt, a hint, working or points"
        if not step.allows(step.key):
            yield part.name, f"the key of {part.name} fails its own test of what is possible"
        is_select_all = answers.KINDS[part.form.kind].input == "ticks"
        if is_select_all and not 0 < len(step.key) < len(part.form.options):
            yield part.name, f"{part.name} needs both a right and a wrong option"
        if len(set(part.form.choices)) < len(part.form.choices):
            yield part.name, f"{part.name} offers the same choice twice"


def givens_could_be_pinned(sitting: Sitting) -> Iterator[Fault]:
    try:
        check_givens(sitting.given)
    except Redraw as condition:
        yield "", f"its own givens fail their check: {condition}"


def key_scores_full_marks(sitting: Sitting) -> Iterator[Fault]:
    for part, mark in zip(
        sitting.problem.parts,
        sitting.mark([p.expected for p in sitting.problem.parts]),
        strict=True,
    ):
        if mark.verdict != "correct" or not part.expected.isascii():
            yield (
                part.name,
                f"the printed key of {part.name}, {part.expected}, is marked {mark.verdict}",
            )


def four_figures_are_enough(sitting: Sitting) -> Iterator[Fault]:
    for step, mark in zip(sitting.steps, sitting.mark(sitting.rounding()), strict=True):
        if mark.verdict != "correct":
            yield (
                step.name,
                f"four-figure working gives {mark.typed} in {step.name}, which is {mark.verdict}",
            )


def slips_are_named_and_carried(sitting: Sitting) -> Iterator[Fault]:
    for index, part in enumerate(sitting.problem.parts):
        for slip in part.slips:
            yield from _follow_slip(sitting, index, part, slip)


def wild_answers_are_marked(sitting: Sitting) -> Iterator[Fault]:
    """Their marks may be anything. A crash in the replay is what this looks for."""
    rng = Rng("wild", str(sitting.problem.given))
    for _ in range(WILD_ATTEMPTS):
        sitting.mark(sitting.flailing(rng))
    if not sitting.follow_through.is_available:
        yield "", "posing the stored givens again does not give the stored keys"


TRIALS = (
    parts_are_complete,
    givens_could_be_pinned,
    key_scores_full_marks,
    four_figures_are_enough,
    slips_are_named_and_carried,
    wild_answers_are_marked,
)


def feeds_a_later_part(sitting: Sitting, index: int) -> bool:
    """Whether some other answer to this part changes a key after it."""

    def later_keys(steps: list[Step[Any]] | None) -> list[str] | None:
        return None if steps is None else [r.text for s in steps[index + 1 :] for _, r in s.right]

    step = sitting.steps[index]
    for value in _other_values(step, Rng("feeds", str(sitting.problem.given))):
        steps = maybe(partial(sitting.work_from, {step.name: value}))
        if later_keys(steps) != later_keys(sitting.steps):
            return True
    return False


def _other_values(step: Step[Any], rng: Rng) -> list[Any]:
    form, key = step.form, step.kind.text(step.key)
    is_formula = answers.KINDS[form.kind].input == "formula"
    texts = [] if is_formula else [wild(form, rng) for _ in range(5)]
    if not form.options:
        texts += [f"{by} * {key if '[' in key else f'({key})'}" for by in ("(9/10)", "2")]
    values = [step.usable(answers.read(form.kind, text, form.options)) for text in texts]
    values += [value for value, _ in step.wrong.values() if step.allows(value)]
    return [value for value in values if value is not None]


def _follow_slip(sitting: Sitting, index: int, part: Part, slip: SlipValue) -> Iterator[Fault]:
    marks = sitting.mark(sitting.slipping(index, slip))
    if marks[index].verdict in EARNS_FULL:
        yield part.name, f"slip {slip.id} is accepted in {part.name}"
    elif marks[index].slip != slip.id:
        yield part.name, f"slip {slip.id} in {part.name} is named {marks[index].slip}"
    for after, mark in zip(sitting.steps[index + 1 :], marks[index + 1 :], strict=True):
        if mark.typed and mark.verdict not in EARNS_FULL:
            yield after.name, f"slip {slip.id} in {part.name} is not carried into {after.name}"
