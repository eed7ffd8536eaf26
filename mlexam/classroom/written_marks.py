"""Joins the rows of the marking sheets with the marks that earlier runs read from them, and with
those that were given in the review.

A sheet is never written twice, and a mark that has been read is kept until a row says otherwise.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.classroom import mark_cells
from mlexam.classroom.mark_cells import WITHDRAWN, BadCell
from mlexam.classroom.marking_sheets import SheetRow
from mlexam.classroom.mending import Mended
from mlexam.classroom.overrides import account
from mlexam.classroom.questions import question
from mlexam.classroom.review_marks import Ref, ReviewMark
from mlexam.classroom.submissions import ON_PAPER
from mlexam.errors import warn
from mlexam.grader.answer_files.entries import quote
from mlexam.records.base import Record
from mlexam.records.decisions import Decision, fingerprint
from mlexam.records.exam import Part
from mlexam.records.handwriting import Handwriting, Paper
from mlexam.records.items import explained_by
from mlexam.records.marks import format_points
from mlexam.records.results import Flag, Result
from mlexam.writers.marking_sheet import Task
from mlexam.writers.plain import plain

_REF = re.compile(
    r"r([0-9a-f]{16})-(\d{1,3}[a-z])-([0-9a-f]{16})((?:~\d{1,18}(?:/[1-9]\d{0,17})?)*)"
)


class Entry(Record, frozen=True):
    """A mark as it was read from a `file`. With no `decision`, it withdraws those before it."""

    ref: Ref
    file: str
    decision: Decision | None = None


class Claim(NamedTuple):
    """What the sheets say of one answer, and `where`. With no `decision`, it has a `fault`."""

    ref: Ref
    where: str
    decision: Decision | None
    fault: str = ""

    @property
    def id(self) -> str:
        """The same wherever its row is moved to."""
        d = self.decision
        said = repr((d.score, d.lines, d.reason)) if d else self.fault
        return fingerprint(str(self.ref), said)


class Gathered(NamedTuple):
    """`decisions` and `faults` are by `Ref.who`, and `listed` are the answers that have a row.

    `claims`, and the answers whose marks are `doubted`, are by that and the part's id.
    """

    entries: tuple[Entry, ...]
    decisions: dict[str, list[Decision]]
    faults: dict[str, list[Flag]]
    strays: list[Flag]
    listed: set[str]
    claims: dict[tuple[str, str], list[Claim]]
    doubted: set[tuple[str, str]]


def to_mark(row: Result, sheet: Mended, who: str, paper: Paper | None) -> Iterator[Task]:
    """The answers that want a mark. A student who handed nothing in may have answered on paper."""
    if row.status == "to-be-marked" and not row.marks:  # their work is not finished
        return
    marks = {(mark.problem, mark.name): mark for mark in row.parts}
    as_printed = sheet.without("rubric")
    for id, part in sheet.without("full", "dropped").items():
        number = int(id[:-1])
        problem, mark = sheet.exam.problems[number - 1], marks.get((number, part.name))
        is_settled = mark and not mark.is_unmarked and {"marked", "answer-changed"} - {*mark.causes}
        if is_settled or not part.is_written:
            continue
        asked, typed = plain(question(problem, part)), mark.typed if mark else ""
        if (before := explained_by(problem, part)) and mark:
            theirs = _in_full(before, marks[number, before.name].read_as) or "nothing"
            asked += f"\nThey answered {theirs}\nThe key is {_in_full(before, before.expected)}"
        shown = typed if row.marks and row.source != ON_PAPER else None
        if paper and not Handwriting.transcript(typed):
            shown = _where(paper, id, has_ink=bool(typed))
        ref = str(Ref(who, id, fingerprint(typed)))
        out_of = None if id in as_printed else part.points
        yield Task(ref, id, row.student, shown, asked, part.expected, part.rubric, out_of)


def _where(paper: Paper, part: str, has_ink: bool) -> str:
    """A cell cannot show handwriting, and one that only looked empty would be given nothing."""
    leaves = paper.of(part)
    notes = [leaf.note for leaf in leaves if not leaf.key]
    if seen := " and ".join(str(leaf.number) for leaf in leaves if leaf.key):
        notes.insert(0, f"{'Written' if has_ink else 'It looks blank'} on page {seen}.")
    notes += ["The script has an extra page."] * any(not leaf.number for leaf in paper.leaves)
    return f"({' '.join([*notes, 'See it in mlexam review.'])})"


def _in_full(part: Part, answer: str) -> str:
    """An option's letter means nothing to a marker, as it differs from sheet to sheet."""
    text = dict(zip(part.form.options, part.form.choices, strict=False)).get(answer)
    return f"{answer}: {plain(text)}" if text else answer


def gather(
    rows: Sequence[SheetRow],
    stored: Sequence[Entry],
    reviewed: Sequence[ReviewMark],
    parts: Mapping[str, Part],
    people: Mapping[str, Result],
) -> Gathered:
    """`parts` are the written ones as drawn, by id. `people` has each last row, by `Ref.who`."""
    latest = {entry.ref: entry for entry in stored}
    ids = {row.student.id.casefold(): who for who, row in people.items()}
    by_answer: dict[Ref, list[SheetRow]] = defaultdict(list)
    strays = []
    for row in rows:
        try:
            by_answer[_ref(row, parts, people, ids, latest)].append(row)
        except BadCell as error:
            strays += [Flag(row.where, str(error))] * (not mark_cells.is_blank(row))

    entries, doubts = list(stored), {}
    claims: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for ref, same in by_answer.items():
        said = [(r, _claim(ref, r, parts[ref.part])) for r in same if not mark_cells.is_blank(r)]
        claims[ref.who, ref.part] += (claim for _, claim in said)
        if flags := list(_doubts(ref, said)):
            doubts[ref] = flags
        elif entry := _entry(ref, same, said, latest.get(ref)):
            entries.append(entry)
    marks = {}
    for ref, entry in {entry.ref: entry for entry in entries}.items():
        if entry.decision:
            marks[ref] = entry.decision
            claims[ref.who, ref.part].append(Claim(ref, entry.file, entry.decision))
    for ref, mark in {mark.ref: mark for mark in reviewed if mark.ref.part in parts}.items():
        if ref.who not in people:
            warn(f"{mark.student} is no longer a row, so the review's marks for them are unused.")
        _weigh(mark, claims[ref.who, ref.part], marks, doubts)

    faults: dict[str, list[Flag]] = defaultdict(list)
    decisions = defaultdict(list)
    for ref, flags in doubts.items():
        faults[ref.who] += flags
    doubted = {(ref.who, ref.part) for ref in doubts}
    for ref, decision in marks.items():
        if (ref.who, ref.part) not in doubted:
            decisions[ref.who].append(decision)
    listed = {*map(str, by_answer)}
    return Gathered(tuple(entries), {**decisions}, {**faults}, strays, listed, {**claims}, doubted)


def as_decision(ref: Ref, row: SheetRow, part: Part, rubric: Sequence[Fraction]) -> Decision | None:
    """The mark in a row that is not blank, or None if it withdraws one. Raises `BadCell`."""
    given = mark_cells.award(row, rubric, part.points)
    return given and Decision(
        "marked",
        int(ref.part[:-1]),
        part.name,
        reason=row("comment"),
        score=given.score,
        author=row("marker"),
        at=row.saved,
        made_on=ref.answer,
        lines=given.lines,
        shares=given.shares,
    )


def agree(a: Decision, b: Decision) -> bool:
    """Lines are compared as shares, since a rubric may have changed between two marks."""
    if a.shares and b.shares:
        return all(x == y for x, y in zip_longest(a.shares, b.shares, fillvalue=0))
    return a.score == b.score


def _weigh(
    mark: ReviewMark,
    claims: Sequence[Claim],
    marks: dict[Ref, Decision],
    doubts: dict[Ref, list[Flag]],
) -> None:
    """A mark from the review settles what its marker saw in the sheets, and nothing newer."""
    unseen = [claim for claim in claims if claim.id not in mark.outweighs]
    for ref in {claim.ref for claim in claims} - {claim.ref for claim in unseen}:
        doubts.pop(ref, None)
    ours = mark.decision
    theirs = [(c.where, c.decision) for c in unseen if c.decision and c.ref == mark.ref]
    for where, other in (pair for pair in theirs if not agree(pair[1], ours)):
        both = f"{_said(other)} here; {_said(ours)} in mlexam review"
        reason = f"{mark.ref.part} has marks that disagree ({both}). Settle it there."
        doubts.setdefault(mark.ref, [Flag(where, reason)])
    comments = _distinct(decision.reason for decision in (ours, *(d for _, d in theirs[-1:])))
    marks.pop(mark.ref, None)  # so that it is the latest of the part's marks
    marks[mark.ref] = replace(ours, reason="\n".join(comments))


def _ref(
    row: SheetRow,
    parts: Mapping[str, Part],
    people: Mapping[str, Result],
    ids: Mapping[str, str],
    latest: Mapping[Ref, Entry],
) -> Ref:
    who, part = ids.get(row("id").removeprefix("'").casefold()), row("part").casefold()
    if row("ref"):
        found = _REF.fullmatch(row("ref").casefold())
        if not (found and found[1] in people and found[2] in parts):
            raise BadCell("Its ref is nobody's in these results. Clear it to go by id and part.")
        if (who and who != found[1]) or (part in parts and part != found[2]):
            raise BadCell(
                f"Its ref is for {found[2]} of {people[found[1]].student}, unlike its id and part. "
                "Were only some columns sorted?"
            )
        return Ref(found[1], found[2], found[3])
    if not who:
        raise BadCell(f"It has no ref, and no student has the id {quote(row('id'))}.")
    if part not in parts:
        raise BadCell(f"It has no ref, and {quote(part)} is not a written part.")
    # It is for the answer that this file has marked before, or else for the one last shown.
    earlier = (r for r, e in latest.items() if (r.who, r.part, e.file) == (who, part, row.file))
    shown = next((mark.typed for mark in people[who].parts if mark.id == part), "")
    return next(earlier, Ref(who, part, fingerprint(shown)))


def _claim(ref: Ref, row: SheetRow, part: Part) -> Claim:
    """A row's numbers are out of the points that its ref lists, or else of those as drawn."""
    rubric = [*map(Fraction, row("ref").split("~")[1:])] or [line.points for line in part.rubric]
    try:
        return Claim(ref, row.where, as_decision(ref, row, part, rubric))
    except BadCell as error:
        return Claim(ref, row.where, None, str(error))


def _doubts(ref: Ref, said: Sequence[tuple[SheetRow, Claim]]) -> Iterator[Flag]:
    claims = [claim for _, claim in said]
    if bad := [claim for claim in claims if claim.fault]:
        yield from (Flag(claim.where, f"{ref.part} is not marked. {claim.fault}") for claim in bad)
        return
    pairs = combinations({claim.decision for claim in claims}, 2)
    if not all(a and b and agree(a, b) for a, b in pairs):
        marks = "; ".join(_said(claim.decision, row("marker")) for row, claim in said)
        reason = f"{ref.part} has marks that disagree ({marks}). Change or clear all but one."
        yield Flag("; ".join(claim.where for claim in claims), reason)


def _entry(
    ref: Ref, rows: Sequence[SheetRow], said: Sequence[tuple[SheetRow, Claim]], last: Entry | None
) -> Entry | None:
    """What the rows for one answer agree on, if that is new."""
    then = last.decision if last else None
    if not said:
        for row in (row for row in rows if last and then and row.file == last.file):
            warn(
                f"{row.where}: this row is now empty, and the mark that it had was kept. "
                f"To take it back, put {WITHDRAWN} under total."
            )
        return None
    row, claim = max(said, key=lambda pair: bool(pair[1].decision and pair[1].decision.lines))
    now = claim.decision and replace(
        claim.decision,
        reason="\n".join(_distinct(one("comment") for one, _ in said)),
        author=", ".join(_distinct(one("marker") for one, _ in said)) or account(),
    )
    if last and now and then and row.file != last.file and now.score != then.score:
        warn(f"{row.where}: this replaces the {format_points(then.score)} that {last.file} gave.")
    if last and now and then and replace(now, at=then.at) == then:
        now = then
    entry = Entry(ref, row.file, now)
    return None if entry == last else entry


def _said(mark: Decision | None, marker: str = "") -> str:
    points = " + ".join(map(format_points, mark.lines or [mark.score])) if mark else WITHDRAWN
    return f"{points} by {marker}" if marker else points


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
