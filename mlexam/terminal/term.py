"""A term's grades, as a terminal sums them up."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

from mlexam.records.term import TermRow
from mlexam.terminal.console import console
from mlexam.terminal.words import counted, printable
from mlexam.writers.gradebooks import TERM_COLUMN


def show_term(rows: Sequence[TermRow], path: Path, lms: str | None) -> None:
    out, standings = console(), Counter(row.total.standing for row in rows)
    out.print(", ".join(f"{count} {name}" for name, count in standings.most_common()), style="bold")
    ranked = sorted((-float(r.total.share), r.grade) for r in rows if r.total.share is not None)
    if shares := [-share for share, _ in ranked]:
        out.print(f"Mean {mean(shares):.1%} and median {median(shares):.1%}.")
    if grades := Counter(grade for _, grade in ranked if grade):
        out.print(printable(", ".join(f"{grade}: {count}" for grade, count in grades.items())))
    for standing in ("pending", "provisional", "missing"):
        counts = Counter(n for r in rows for n, one in r.exams.items() if one.standing == standing)
        if listed := ", ".join(f"{count} in {name}" for name, count in sorted(counts.items())):
            as_zero = ", which count as 0" * (standing == "missing")
            out.print(printable(f"{standing.capitalize()}: {listed}{as_zero}."), soft_wrap=True)
    if lms:
        out.print(
            f"The column {TERM_COLUMN!r} has {counted(len(shares), 'total')} out of 100, "
            f"{standings['provisional']} provisional. "
            f"It leaves out {len(rows) - len(shares)} with no total.",
            soft_wrap=True,
        )
    out.print(f"{f'For {lms.capitalize()}' if lms else 'Gradebook'}: {path}", soft_wrap=True)
