"""What `mlexam list` and `mlexam check` print of families."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.text import Text

from mlexam.records.exam import Problem, part_id
from mlexam.terminal.console import console, show_long_table
from mlexam.terminal.words import quoted

if TYPE_CHECKING:
    from mlexam.authoring import Family, Givens
    from mlexam.checker.family import Report
    from mlexam.families.listings import Listing


def show_families(families: Iterable["Listing"]) -> None:
    rows = [(f.id, f.topic, ", ".join(f.courses), str(f.minutes), f.title) for f in families]
    show_long_table(console(), ("Family", "Topic", "Courses", "Minutes", "Title"), rows)


def show_family(family: "Listing") -> None:
    out = console()
    out.print(f"{family.id}: {family.title}", style="bold")
    out.print(
        f"Topic {family.topic}; in {' and '.join(family.courses)}; level {family.level}; "
        f"{family.minutes} minutes; {'needs a' if family.calculator else 'no'} calculator."
    )
    for name, values in family.options.items():
        out.print(f"Option {name}: {', '.join(map(repr, values))}")
    out.print()


def show_draw(family: "Family[Any]", problem: Problem | None, given: "Givens | None") -> None:
    from mlexam.families.givens_toml import as_toml

    out = console()
    if problem:
        out.print("A sample", style="bold")
        _show_problem(out, problem)
        out.print()
    if given is not None:
        out.print("# Its givens, to paste into a blueprint", style="bold")
        out.print(as_toml(family, given), soft_wrap=True)


def show_check(report: "Report", name: str) -> None:
    """`name` is what the command line called the family, for showing a draw again."""
    out = console()
    verdict = Text("FAIL", "bold red") if report.faults else Text("ok  ", "green")
    out.print(
        verdict
        + Text(
            f" {report.family}: {report.draws} draws, {report.distinct} distinct, "
            f"redraw rate {report.redraw_rate:.0%}",
            "default",
        )
    )
    notes = [f"redrawn {n} times, until: {cause}" for cause, n in report.redraws.most_common(3)]
    for part, keys in report.keys.items():
        ((key, count),) = keys.most_common(1)
        commonest = f"commonest key of {part}: {key[:40]} {count / keys.total():.0%}"
        notes.append(f"labels of {part}: {_balance(keys)}" if part in report.labels else commonest)
    for line in notes:
        out.print(f"       {line}", style="dim", soft_wrap=True)
    for fault in report.faults:
        out.print(f"     ! {fault}", style="red", soft_wrap=True)
    if name and report.seeds:
        command = f"mlexam check {quoted(Path(name))} --seed {report.seeds[0]}"
        out.print(f"       To see that draw: {command}", soft_wrap=True)


def _show_problem(out: Console, sample: Problem) -> None:
    from mlexam.terminal.blocks import show_blocks, show_lists  # `list` alone needs neither
    from mlexam.writers.plain import plain

    show_blocks(out, sample.stem)
    for index, part in enumerate(sample.parts):
        show_blocks(out, part.lead)
        out.print(f"({part_id(1, index)[-1]}) {plain(part.prompt)}")
        show_lists(out, part.form)
        out.print(f"    Answer ({part.name}): {part.expected}", style="dim")


def _balance(keys: Counter[str]) -> str:
    return ", ".join(f"{key} {count / keys.total():.0%}" for key, count in keys.most_common())
