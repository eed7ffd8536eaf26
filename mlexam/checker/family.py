"""Checks one family over many draws."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import Any

from mlexam.answers import KINDS
from mlexam.authoring import Family, Givens, Rng
from mlexam.checker import guessing, rendering
from mlexam.checker.places import Places
from mlexam.checker.students import Sitting
from mlexam.checker.trials import TRIALS, feeds_a_later_part
from mlexam.errors import FamilyError, MlexamError
from mlexam.families import concepts, drawing, registry
from mlexam.families.faults import blamed_on
from mlexam.records.exam import Problem
from mlexam.system import parallel

DISTINCT = 0.9
MAX_FAULTS = 5  # past this many, more draws would only repeat them


@dataclass
class Report:
    """`redraws` counts discarded draws by cause, and `keys` the keys of each part.

    `labels` are the parts that are answered by one word.
    """

    family: str
    draws: int = 0
    distinct: int = 0
    redraws: Counter[str] = field(default_factory=Counter)
    keys: dict[str, Counter[str]] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)
    seeds: list[int] = field(default_factory=list)  # of the draws with a fault

    @property
    def redraw_rate(self) -> float:
        return self.redraws.total() / max(1, self.redraws.total() + self.draws)


def check_families(ids: Sequence[str], draws: int) -> Iterator[Report]:
    """The families' reports, in order, as they become ready."""
    for name in ids:
        if not registry.has(name):
            registry.load(name)  # a misspelt name is refused before any work is done
    return parallel.each(partial(_check_by_id, draws=draws), ids, doing="", least=2)


def _check_by_id(family_id: str, draws: int) -> Report:
    try:
        report = check_family(registry.load(family_id), draws)
    except FamilyError as error:  # a package that is broken
        return Report(family_id, faults=[str(error)])
    report.faults += rendering.card_faults(family_id)
    return report


def check_seed(family: Family[Any], seed: int) -> tuple[Report, Problem | None, Givens | None]:
    """One draw again, with as much of it as could be made."""
    drawn: list[Givens] = []

    @wraps(family.draw)
    def draw(rng: Rng, **options: Any) -> Givens:
        drawn.clear()
        drawn.append(family.draw(rng, **options))
        return drawn[0]

    report, survey = Report(family.id), Survey(family)
    problem = _try(replace(family, draw=draw), seed, report, survey)
    report.distinct = survey.distinct()
    report.faults += rendering.faults(survey.problems)
    return report, problem, next((given for given in drawn if isinstance(given, Givens)), None)


def _try(family: Family[Any], seed: int, report: Report, survey: "Survey") -> Problem | None:
    """Add one draw to the report and the survey."""
    faults: list[str] = []
    problem = None
    try:
        draw = drawing.sample(family, seed)
        report.draws += 1
        report.redraws += draw.redraws
        with blamed_on(family, "in a trial"):
            faults += rendering.markup_faults(family, draw)
            if not faults:
                problem, sitting = draw.problem, Sitting(family, draw)
                for part, fault in (fault for trial in TRIALS for fault in trial(sitting)):
                    faults.append(fault + Places(family, draw.given).parts.get(part, ""))
                survey.add(str(draw.options), sitting)
    except MlexamError as error:
        faults.append(str(error))
    report.faults += [f"seed {seed}: {fault}" for fault in faults]
    report.seeds += [seed] * bool(faults)
    return problem


def check_family(family: Family[Any], draws: int) -> Report:
    report, survey = Report(family.id), Survey(family)
    for seed in range(draws):
        if len(report.faults) >= MAX_FAULTS:
            return report
        _try(family, seed, report, survey)
    parts = (part for problem in survey.problems for part in problem.parts)
    report.labels = {part.name for part in parts if KINDS[part.form.kind].input == "radio"}
    report.keys = dict(survey.keys)
    report.distinct = survey.distinct()
    report.faults += survey.faults()
    if (
        survey.problems
        and not report.seeds
        and drawing.sample(family, 0).problem != survey.problems[0]
    ):
        report.faults.append("the same seed gives another problem: take all chance from rng")
    return report


class Survey:
    """What shows only across draws."""

    def __init__(self, family: Family[Any]) -> None:
        self.family = family
        self.problems: list[Problem] = []
        self.advantages: list[list[float]] = []
        self.forms: dict[str, set[str]] = defaultdict(set)
        self.feeds: dict[str, bool] = {}
        self.keys: dict[str, Counter[str]] = defaultdict(Counter)
        self.guessable: set[str] = set()
        self.given: Givens | None = None

    def add(self, options: str, sitting: Sitting) -> None:
        self.problems.append(sitting.problem)
        self.given = sitting.given
        self.advantages.append(guessing.advantages(sitting))
        self.forms[options].add(
            str([(p.name, p.form.kind, p.points) for p in sitting.problem.parts])
        )
        for step, part in zip(sitting.steps, sitting.problem.parts, strict=True):
            self.keys[part.name][guessing.value_of(part)] += 1
            if not (part.form.options or KINDS[part.form.kind].is_picked or step.lesson):
                self.guessable.add(part.name)
        for index, step in enumerate(sitting.steps[:-1]):
            if not step.standalone and not self.feeds.get(step.name):
                self.feeds[step.name] = feeds_a_later_part(sitting, index)

    def distinct(self) -> int:
        return len({str(problem.given) for problem in self.problems})

    def faults(self) -> Iterator[str]:
        for name in (name for name, feeds in self.feeds.items() if not feeds):
            yield (
                f"nothing is carried from {name}{self._place(name)}: no later part uses what its "
                "q.ask returns. If none should, pass standalone=True"
            )
        for options in (options for options, forms in self.forms.items() if len(forms) > 1):
            yield f"its parts or points differ between draws with the same options, {options}"
        yield from rendering.faults(self.problems)
        if self.family.given is concepts.Given and not registry.is_built_in(self.family.id):
            return  # a user's bank may be as small as one item
        if self.distinct() < DISTINCT * self._distinct_to_expect():
            yield f"only {self.distinct()} of {len(self.problems)} draws are distinct"
        yield from guessing.faults(self.advantages)
        for name, keys in self.keys.items():
            if name in self.guessable and guessing.is_too_common(keys):
                ((key, count),) = keys.most_common(1)
                yield (
                    f"the key of {name}{self._place(name)} is {key} on {count / keys.total():.0%} "
                    "of draws, which is over a quarter. Vary it, or say why not with q.lesson"
                )

    def _place(self, name: str) -> str:
        assert self.given is not None
        return Places(self.family, self.given).parts.get(name, "")

    def _distinct_to_expect(self) -> float:
        draws, few = len(self.problems), self.family.few
        return draws if few is None else few.count * (1 - (1 - 1 / few.count) ** draws)
