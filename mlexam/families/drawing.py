"""Draws a family until its problem is fair, and stores that problem."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

from msgspec.structs import replace

from mlexam import answers
from mlexam.authoring import Family, Givens, Question, Rng, Slip, require
from mlexam.authoring.declaring import Option
from mlexam.authoring.kinds import Kind
from mlexam.authoring.question import Redraw, Step
from mlexam.errors import FamilyError, InputError
from mlexam.families import registry
from mlexam.families.concepts import giveaways
from mlexam.families.faults import blamed_on
from mlexam.records import stored
from mlexam.records.exam import Part, Problem, SlipValue
from mlexam.records.figures import Figure
from mlexam.records.topics import STANDARD
from mlexam.solvers import Undefined

MAX_DRAWS = 2000
PATIENCE = 300  # failed draws for each giveaway that is let through, so that a small bank draws
WORKING_FIGURES = 4  # what the sheet tells students to keep
FEWEST_FIGURES = 2  # the coarsest rounding that it accepts

_DECIMAL = re.compile(r"\d\.\d|\d\\*%")
_REPEAT = "no repeat of another problem on the sheet"


class Exhausted(InputError):
    """Every draw repeats another problem on the sheet."""


@dataclass(frozen=True)
class Draw:
    """`redraws` counts the draws thrown away, by the condition that they failed."""

    problem: Problem
    options: Mapping[str, Option]
    given: Givens
    question: Question
    redraws: Counter[str]


def choose_options(family: Family[Any], rng: Rng, fixed: Mapping[str, Option]) -> dict[str, Option]:
    """A value for each option: the fixed one, or else a random one.

    A family with no notation for the course takes its last. By chance, the course is `standard`
    only if it is the family's one course.
    """
    options = {}
    for name, values in family.options.items():
        usual = [value for value in values if (name, value) != ("course", STANDARD)] or values
        options[name] = fixed.get(name, rng.choice(usual))
        if (name, options[name]) == ("course", STANDARD) and STANDARD not in values:
            options[name] = values[-1]
    return options


def draw(
    family: Family[Any],
    rng: Rng,
    options: Mapping[str, Option],
    others: Collection[Draw] = (),
    sheet: Collection[str] = (),
) -> Draw:
    """A random problem that repeats none of `others`, nor gives away a family on the `sheet`."""
    redraws: Counter[str] = Counter()
    with blamed_on(family, f"to draw from {rng}"):
        for failures in range(MAX_DRAWS):
            try:
                given = family.draw(rng, **options)
                require(giveaways(given, sheet) <= failures // PATIENCE, "no method is given away")
                q = Question(random=True)
                family.pose(q, given)
                require(not any(_repeats(given, q, other) for other in others), _REPEAT)
                slips = [distinct_slips(step, redraw=step.kind.redraws) for step in q.steps]
                require(survives_rounding(family, given, q), "four-figure working is accepted")
            except Redraw as failed:
                redraws[str(failed)] += 1
            except Undefined as reason:
                redraws[f"not undefined: {reason}"] += 1
            else:
                return Draw(_stored(family, given, q, slips), options, given, q, redraws)
        if _REPEAT in redraws:
            raise Exhausted(f"{family.id} has too few different questions for so many on a sheet.")
        raise FamilyError(f"{MAX_DRAWS} draws failed, most on: {redraws.most_common(1)[0][0]}")


def sample(family: Family[Any], seed: str | int, **fixed: Option) -> Draw:
    """A draw on its own, with random values for the options that are not fixed."""
    rng = Rng(seed, family.id)
    return draw(family, rng, choose_options(family, rng, fixed))


def each_form(family: Family[Any], seed: str | int) -> list[Draw]:
    """A draw for each combination of the family's options."""
    combinations = product(*family.options.values())
    return [
        sample(family, f"{seed} {values}", **dict(zip(family.options, values, strict=True)))
        for values in combinations
    ]


def pin(family: Family[Any], given: Givens) -> Draw:
    """The problem for chosen givens. Raises `Undefined` if they are ill-posed."""
    q = Question()
    family.pose(q, given)
    return posed(family, given, q)


def posed(family: Family[Any], given: Givens, q: Question) -> Draw:
    """The same, once they have been posed to `q`."""
    slips = [distinct_slips(step, redraw=False) for step in q.steps]
    return Draw(_stored(family, given, q, slips), {}, given, q, Counter())


def survives_rounding(family: Family[Any], given: Givens, exact: Question) -> bool:
    """Whether a student who rounds each answer to four figures, and goes on from it, is right."""
    if not any(map(_is_changed_by_rounding, exact.steps[:-1])):
        return True

    def rounded(step: Step[Any]) -> Any:
        value = step.usable(_typed(step, step.key, WORKING_FIGURES))
        return step.key if value is None else value

    q = Question(rounded)
    family.pose(q, given)
    return all(
        answers.compare(_typed(step, step.key, WORKING_FIGURES), true.right[0][1]).accepted
        for step, true in zip(q.steps, exact.steps, strict=True)
    )


def _is_changed_by_rounding(step: Step[Any]) -> bool:
    return _typed(step, step.key, WORKING_FIGURES).numbers != step.right[0][1].numbers


def _repeats(given: Givens, q: Question, other: Draw) -> bool:
    return given == other.given or bool(q.ideas & other.question.ideas)


def distinct_slips(step: Step[Any], redraw: bool) -> list[Slip]:
    """The slips that can be told from the key and from each other."""
    kept = []
    for slip, (value, exact) in step.wrong.items():
        careful, coarse = [exact], [exact]
        # Rounding changes neither words nor whole numbers.
        if not all(entry.whole and not entry.decimal for entry in exact.quantities):
            careful.append(_typed(step, value, WORKING_FIGURES))
            coarse = [*careful, _typed(step, value, FEWEST_FIGURES)]
        rivals = [reading for other, (_, reading) in step.wrong.items() if other != slip]
        if _any_accepted(coarse, [reading for _, reading in step.right]):
            require(not redraw, f"slip {slip.id} differs from the key of {step.name}")
        elif _any_accepted(careful, rivals):
            require(not redraw, f"slip {slip.id} differs from the other slips of {step.name}")
        else:
            kept.append(slip)
    return kept


def _any_accepted(typed: list[answers.Reading], keys: list[answers.Reading]) -> bool:
    return any(answers.compare(answer, key).accepted for answer in typed for key in keys)


def _typed(step: Step[Any], value: Any, figures: int) -> answers.Reading:
    return answers.read_key(step.form.kind, step.kind.rounded(value, figures), step.form.options)


def _stored(family: Family[Any], given: Givens, q: Question, slips: list[list[Slip]]) -> Problem:
    if not q.steps or q.pending:
        raise FamilyError("a problem must end with a part")
    kinds = _kinds_as_printed(q.steps)
    first, *rest = map(_part, q.steps, kinds, slips)
    problem = Problem(
        family=family.id,
        revision=family.revision,
        title=family.title,
        topic=family.topic,
        minutes=family.minutes,
        given=family.store(given),
        stem=first.lead,
        parts=(replace(first, lead=()), *rest),
    )
    if not registry.is_built_in(family.id):  # nothing has checked the types of its text and figures
        stored.as_reloaded(problem)
    return problem


def _kinds_as_printed(steps: Sequence[Step[Any]]) -> Iterator[Kind[Any]]:
    """Once a problem has printed a decimal, its answers are shown as decimals too."""
    seen = False
    for step in steps:
        words = [step.prompt, *(str(b) for b in step.lead if not isinstance(b, Figure))]
        seen = seen or any(map(_DECIMAL.search, words))
        yield step.kind.in_decimals() if seen else step.kind


def _part(step: Step[Any], kind: Kind[Any], slips: list[Slip]) -> Part:
    (_, key), *others = step.right
    values = {slip: step.wrong[slip][0] for slip in slips}
    is_reshaped = any(step.wrong[slip][1].shape != key.shape for slip in slips)
    is_grid = answers.KINDS[step.form.kind].input == "grid"
    return Part(
        name=step.name,
        prompt=step.prompt,
        form=replace(step.form, asks_shape=is_reshaped and is_grid),
        points=Fraction(step.points),
        key=kind.text(step.key),
        expected=kind.expected(step.key),
        shown=kind.shown(step.key),
        hint=step.hint,
        work=step.working(),
        also=tuple(kind.text(v) for v, reading in others if not _any_accepted([reading], [key])),
        slips=tuple(
            SlipValue(s.id, s.advice, kind.text(v), kind.briefly(v), s.execution)
            for s, v in values.items()
        ),
        lead=step.lead,
    )
