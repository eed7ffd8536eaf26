"""Checks one family over many draws."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from mlexam import parallel
from mlexam.checker import guessing, rendering
from mlexam.checker.students import Sitting
from mlexam.checker.trials import TRIALS, feeds_a_later_part
from mlexam.errors import MlexamError
from mlexam.problems import drawing, registry
from mlexam.problems.authoring import Family
from mlexam.problems.faults import blamed_on
from mlexam.records.exam import Problem

DISTINCT = 0.9
MAX_FAULTS = 5  # past this many, more draws would only repeat them


@dataclass
class Report:
    """`redraws` counts discarded draws by cause, and `labels` each one-word part's keys."""

    family: str
    draws: int = 0
    distinct: int = 0
    redraws: Counter[str] = field(default_factory=Counter)
    labels: dict[str, Counter[str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    @property
    def redraw_rate(self) -> float:
        return self.redraws.total() / max(1, self.redraws.total() + self.draws)


def check_families(ids: Sequence[str], draws: int) -> Iterator[Report]:
    """The families' reports, in order, as they become ready."""
    for name in ids:
        registry.load(name)  # a misspelt name is refused before any work is done
    return parallel.each(partial(_check_by_id, draws=draws), ids, doing="", least=2)


def _check_by_id(family_id: str, draws: int) -> Report:
    return check_family(registry.load(family_id), draws)


def check_family(family: Family[Any], draws: int) -> Report:
    report, survey = Report(family.id), Survey(family)
    for seed in range(draws):
        if len(report.faults) >= MAX_FAULTS:
            return report
        try:
            draw = drawing.sample(family, seed)
            report.draws += 1
            report.redraws += draw.redraws
            sitting = Sitting(family, draw)
            with blamed_on(family, "in a trial"):
                report.faults += [f"draw {seed}: {f}" for trial in TRIALS for f in trial(sitting)]
                survey.add(str(draw.options), sitting)
        except MlexamError as error:
            report.faults.append(f"draw {seed}: {error}")
    for part in (part for problem in survey.problems for part in problem.parts):
        if part.form.kind in ("bool", "label", "choice"):
            report.labels.setdefault(part.name, Counter())[part.key] += 1
    report.distinct = survey.distinct()
    report.faults += survey.faults()
    return report


class Survey:
    """What shows only across draws."""

    def __init__(self, family: Family[Any]) -> None:
        self.family = family
        self.problems: list[Problem] = []
        self.advantages: list[list[float]] = []
        self.forms: dict[str, set[str]] = defaultdict(set)
        self.feeds: dict[str, bool] = {}

    def add(self, options: str, sitting: Sitting) -> None:
        self.problems.append(sitting.problem)
        self.advantages.append(guessing.advantages(sitting))
        self.forms[options].add(
            str([(p.name, p.form.kind, p.points) for p in sitting.problem.parts])
        )
        for index, step in enumerate(sitting.steps[:-1]):
            if not step.standalone and not self.feeds.get(step.name):
                self.feeds[step.name] = feeds_a_later_part(sitting, index)

    def distinct(self) -> int:
        return len({str(problem.given) for problem in self.problems})

    def faults(self) -> Iterator[str]:
        for name in (name for name, feeds in self.feeds.items() if not feeds):
            yield (
                f"nothing is carried from {name}: no later part uses what its q.ask returns. "
                "If none should, pass standalone=True"
            )
        for options in (options for options, forms in self.forms.items() if len(forms) > 1):
            yield f"its parts or points differ between draws with the same options, {options}"
        if self.distinct() < DISTINCT * self._distinct_to_expect():
            yield f"only {self.distinct()} of {len(self.problems)} draws are distinct"
        yield from guessing.faults(self.advantages)
        yield from rendering.faults(self.problems)

    def _distinct_to_expect(self) -> float:
        draws, few = len(self.problems), self.family.few
        return draws if few is None else few.count * (1 - (1 - 1 / few.count) ** draws)
