"""Reads a term's plan and its classes' results, and writes its gradebook."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from os.path import isfile
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from mlexam.api import staleness
from mlexam.api.class_results import MARKS
from mlexam.classroom import ledger, term
from mlexam.classroom.headers import find_tables
from mlexam.classroom.store import Store
from mlexam.errors import InputError, warn
from mlexam.records.results import Results
from mlexam.records.term import Group, Outcome, TermRow
from mlexam.system import files, toml_files
from mlexam.system.toml_files import Fault, Section
from mlexam.writers import gradebooks

FORMAT = 1
MAX_EXAMS = 200
NOT_ENROLLED = {"pending": term.PENDING, "excused": term.EXCUSED, "missing": term.MISSING}
_SPREADSHEET = "is a spreadsheet. Name the class's folder, which has the results behind it."
NOT_RESULTS = {
    ".zip": "is a zip. Unzip it into a folder of its own, and name that folder.",
    ".csv": _SPREADSHEET,
    ".xlsx": _SPREADSHEET,
}

Name = Annotated[str, Meta(pattern=r"\S", max_length=300)]
Percent = Annotated[float, Meta(ge=0, le=100)]


class GroupEntry(Section, frozen=True):
    name: Name
    results: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MAX_EXAMS)]
    weight: Annotated[float, Meta(ge=0, le=1e6)] = 1
    drop_lowest: Annotated[int, Meta(ge=0)] = 0


class TermFile(Section, frozen=True):
    group: Annotated[tuple[GroupEntry, ...], Meta(min_length=1, max_length=MAX_EXAMS)]
    format: Annotated[int, Meta(ge=1)] = FORMAT
    not_enrolled: Literal["pending", "excused", "missing"] = "pending"
    grades: dict[str, Percent] = field(default_factory=dict)


def gradebook(
    paths: Sequence[Path], drop_lowest: int, out: Path, lms: str | None = None
) -> list[TermRow]:
    """`paths` is a term's file, or else classes that count equally. `lms` is canvas or moodle."""
    if is_plan(paths[0]):
        folder = paths[0].parent
        plan = toml_files.load(
            paths[0],
            TermFile,
            format=FORMAT,
            faults=lambda plan: _faults(plan, folder),
            names=("not_enrolled",),
            verbatim=("grades",),
        )
    else:
        entry = GroupEntry("mean", tuple(map(str, paths)), drop_lowest=drop_lowest)
        folder, plan = Path(), TermFile((entry,))
        if fault := next(_faults(plan, folder), None):
            raise InputError(fault[1])
    results = {name: _load(folder, name) for group in plan.group for name in group.results}
    groups = [Group(g.name, _exact(g.weight), g.results, g.drop_lowest) for g in plan.group]
    grades = {name: _exact(least) / 100 for name, least in plan.grades.items()}
    if not (rows := term.term_grades(results, groups, grades, NOT_ENROLLED[plan.not_enrolled])):
        raise InputError(f"{paths[0]}: these results have no students.")
    _refuse_other_file(out, lms)
    if lms:
        files.write(out, gradebooks.term_for_lms(rows, is_canvas=lms == "canvas"))
    else:
        files.write(out, gradebooks.term(rows, as_workbook=out.suffix.lower() == ".xlsx"))
    return rows


def is_plan(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def as_json(rows: Sequence[TermRow]) -> list[dict[str, Any]]:
    """What `gradebook --json` prints. Keys may be added to it, and never removed."""

    def said(outcome: Outcome) -> dict[str, Any]:
        percent = None if outcome.share is None else float(100 * outcome.share)
        return {"standing": outcome.standing, "percent": percent}

    return [
        {"id": row.student.id, "name": row.student.name, **said(row.total), "grade": row.grade}
        | {"groups": {name: said(one) for name, one in row.groups.items()}}
        | {"exams": {name: said(one) for name, one in row.exams.items()}}
        | {"dropped": list(row.dropped)}
        for row in rows
    ]


def _faults(plan: TermFile, folder: Path) -> Iterator[Fault]:
    if not any(group.weight for group in plan.group):
        yield ("group",), "Every weight is 0."
    seen: set[Path] = set()
    for i, group in enumerate(plan.group):
        if group.name in (other.name for other in plan.group[:i]):
            yield ("group", i, "name"), f"Two groups are called {group.name}."
        if group.drop_lowest >= len(group.results):
            yield ("group", i, "drop_lowest"), "Dropping so many would leave no result to count."
        for j, name in enumerate(group.results):
            if not (file := _marks_file(folder, name)):
                yield ("group", i, "results", j), _without_results(folder, name)
            elif file.resolve() in seen:
                yield ("group", i, "results", j), f"{name} is listed twice."
            else:
                seen.add(file.resolve())
    if len(set(plan.grades.values())) < len(plan.grades):
        yield ("grades",), "Two grades start at the same percentage."
    if plan.grades and max(plan.grades.values()) <= 1:
        yield ("grades",), "Give each grade's least total in per cent, such as A = 90."


def _marks_file(folder: Path, name: str) -> Path | None:
    """In a class's folder or a results folder, or the file itself."""
    path = _named(folder, name)
    places = [path / "results" / MARKS, path / MARKS]
    places += [path] * (path.suffix.lower() not in NOT_RESULTS)
    return next(filter(isfile, places), None)


def _named(folder: Path, name: str) -> Path:
    return folder / name.replace("\\", "/")


def _without_results(folder: Path, name: str) -> str:
    path = _named(folder, name)
    with suppress(OSError):  # such as a name that is too long
        if path.is_file():
            return f"{name} {NOT_RESULTS[path.suffix.lower()]}"
        if store := Store.find(path):
            return f"{name} has no results. Grade it first: {_grade_command(store, None)}"
    return f"{name} has no results: there is no class's folder of that name."


def _grade_command(store: Store, out: Path | None) -> str:
    """A hosted assignment's folder holds its submissions, and any families of its own."""
    submissions, blueprint = store.root / "submissions", store.private / "families/blueprint.toml"
    words: list[Path | str] = []
    if submissions.is_dir() or not out:
        words.append(submissions if submissions.is_dir() else "SUBMISSIONS")
    words += ["--key", store.root if store.private.name == "private" else store.private]
    if blueprint.exists():
        words += ["--blueprint", blueprint]
    if out and out.resolve() != (store.root / "results").resolve():
        words += ["-o", out]
    return " ".join(["mlexam grade", *(f'"{w}"' if " " in str(w) else str(w) for w in words)])


def _load(folder: Path, name: str) -> Results:
    path = _marks_file(folder, name)
    assert path is not None
    results, out = ledger.read(path), path.parent
    # A copy under another name is an earlier run, which was chosen on purpose.
    store = staleness.class_of(results, out) if path.name == MARKS else None
    if store and (changed := staleness.changed_since(results, store, out)):
        warn(
            f"{name}: its {' and '.join(changed)} have changed since it was graded, so these "
            f"grades may be wrong. Run this, and then the gradebook again: "
            f"{_grade_command(store, out)}"
        )
    return results


def _exact(value: float) -> Fraction:
    return Fraction(value).limit_denominator(10_000)


def _refuse_other_file(out: Path, lms: str | None) -> None:
    """An earlier file of its kind is replaced. Any other may hold marks that were typed."""
    is_ours = partial(gradebooks.is_term_header, lms=lms)
    if out.exists() and not find_tables(files.read_bytes(out, ledger.MAX_BYTES), str(out), is_ours):
        raise InputError(f"{out}: this is another file, and was left as it is. Choose one with -o.")
