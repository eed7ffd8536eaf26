"""Joins the results of several exams into term grades. Nothing here reads a file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from mlexam.classroom.headers import plain
from mlexam.errors import InputError
from mlexam.records.results import Result, Results
from mlexam.records.students import Student
from mlexam.records.term import Group, Outcome, TermRow

PENDING, EXCUSED, MISSING = Outcome("pending"), Outcome("excused"), Outcome("missing", Fraction(0))


def term_grades(
    results: Mapping[str, Results],
    groups: Sequence[Group],
    grades: Mapping[str, Fraction],
    not_enrolled: Outcome = PENDING,
) -> list[TermRow]:
    """A row for each student. `grades` has the least share of the total that earns each one."""
    return [
        term_row(
            student,
            {name: outcome(own[name]) if name in own else not_enrolled for name in results},
            groups,
            grades,
            is_variant=all(results[name].variants for name in own),
        )
        for student, own in people(results)
    ]


def term_row(
    student: Student,
    exams: dict[str, Outcome],
    groups: Sequence[Group],
    grades: Mapping[str, Fraction],
    is_variant: bool = False,
) -> TermRow:
    dropped = [name for group in groups for name in lowest(group, exams)]
    by_group = {
        group.name: mean([(exams[n], Fraction(1)) for n in group.exams if n not in dropped])
        for group in groups
    }
    total = mean([(by_group[group.name], group.weight) for group in groups])
    return TermRow(
        student, exams, by_group, tuple(dropped), total, grade(total, grades), is_variant
    )


def outcome(row: Result) -> Outcome:
    if row.status in ("excused", "missing"):
        return EXCUSED if row.status == "excused" else MISSING
    if not (row.marks and row.has_score):
        return PENDING
    return Outcome(
        "final" if row.status == "graded" else "provisional", row.marks.out_of(Fraction(1))
    )


def lowest(group: Group, exams: Mapping[str, Outcome]) -> list[str]:
    """The exams to drop. One always counts, and none is dropped while one is pending."""
    shares = {name: share for name in group.exams if (share := exams[name].share) is not None}
    if any(exams[name] == PENDING for name in group.exams):
        return []
    return sorted(shares, key=shares.__getitem__)[: max(0, min(group.drop_lowest, len(shares) - 1))]


def mean(weighted: Sequence[tuple[Outcome, Fraction]]) -> Outcome:
    """The weight of what was excused goes to the rest, in proportion."""
    standings = {one.standing for one, weight in weighted if weight}
    if "pending" in standings or standings <= {"excused"}:
        return PENDING if "pending" in standings else EXCUSED
    counted = [(one.share, weight) for one, weight in weighted if one.share is not None]
    share = sum((s * w for s, w in counted), Fraction(0)) / sum(w for _, w in counted)
    return Outcome("provisional" if "provisional" in standings else "final", share)


def grade(total: Outcome, grades: Mapping[str, Fraction]) -> str:
    """By the total as it is printed, to a hundredth of a per cent."""
    if total.share is None:
        return ""
    printed = Fraction(f"{float(100 * total.share):.2f}") / 100
    return max((g for g in grades if printed >= grades[g]), key=grades.__getitem__, default="")


def people(results: Mapping[str, Results]) -> list[tuple[Student, dict[str, Result]]]:
    """Each student with their row in each exam. Those with a roster are met first."""
    found: list[tuple[Student, dict[str, Result]]] = []
    known: dict[tuple[str, str], set[int]] = defaultdict(set)
    for name, one in sorted(results.items(), key=lambda pair: pair[1].variants):
        earlier = {key: set(places) for key, places in known.items()}
        for row in one.rows:
            if one.variants and not (row.marks or row.flags):
                continue  # a sheet that nobody took
            keys = [*_identifiers(row.student, one.variants)] or [("unsigned", name)]
            by_id = {i for key in keys if key[0] != "name" for i in earlier.get(key, ())}
            is_name_enough = one.variants or row.student.id == row.student.name
            places = by_id or (earlier.get(keys[-1], set()) if is_name_enough else set())
            if len(places) > 1 or any(name in found[i][1] for i in places):
                others = " or ".join(str(found[i][0]) for i in sorted(places))
                raise InputError(
                    f"{name}: {row.student} could be {others} of the other exams, and so could "
                    "someone else. Give each student the same id in every roster."
                )
            place = min(places, default=len(found))
            found += [(row.student, {})] * (not places)
            found[place][1][name] = row
            for key in keys:
                known[key].add(place)
    return found


def _identifiers(student: Student, is_variant: bool) -> Iterator[tuple[str, str]]:
    """A variant's id names its sheet. The name comes last, with its words in any order."""
    own = ("" if is_variant else student.id, student.email, student.login, student.number)
    yield from (("id", text.casefold()) for text in own if text)
    if student.canvas_id:
        yield "canvas", student.canvas_id
    if student.name:
        yield "name", " ".join(sorted(plain(student.name).split()))
