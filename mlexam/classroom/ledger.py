"""`marks.json`: a class's results with the submissions behind them, which each run adds to."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import field
from msgspec.structs import replace

from mlexam.classroom import format_1
from mlexam.classroom.matching import Directory
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.store import Class
from mlexam.classroom.submissions import NO_SUBMISSION, ON_PAPER, Submission
from mlexam.classroom.written_marks import Entry
from mlexam.errors import warn
from mlexam.records import stored
from mlexam.records.exam import Rules
from mlexam.records.results import Results
from mlexam.system import files

FORMAT = 2
MAX_BYTES = 500 * files.MEGABYTE


class Ledger(Results, frozen=True):
    """`overrides` is the path of the file that the last run was told to use, if any.

    `ignored` has, for each ruling that leaves a file out, the fingerprint of the work it was about.
    `rules` is the version of the marking rules that a run was last asked to use, if any was.
    `written` has every mark that was ever read from a marking sheet, the latest last.
    `sheets` counts the marking sheets that were written, so that no name is used twice.
    `mended` is a fingerprint of the mends and the rules, which the feedback pages show.
    `inputs` has a fingerprint of each thing that a person may change before the next run.
    `private` is the way to the class's folder of that name, unless it is beside this file's.
    """

    submissions: tuple[Submission, ...] = ()
    overrides: str = ""
    ignored: dict[str, str] = field(default_factory=dict)
    rules: Rules | None = None
    written: tuple[Entry, ...] = ()
    sheets: int = 0
    mended: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    private: str = ""


def read(path: Path) -> Ledger:
    """The results, for a reader that has not got their class."""
    ledger = stored.load(path, Ledger, what="marks file", format=FORMAT, limit=MAX_BYTES)
    if ledger.format > 1:
        return ledger
    rows = tuple(map(format_1.with_causes, ledger.rows))
    return replace(ledger, rows=rows, variants=format_1.are_variants(rows))


def load(path: Path, group: Class) -> Ledger:
    ledger = read(path)
    if ledger.format == 1:
        rows, strays = tuple(format_1.with_sheet(row, group) for row in ledger.rows), ledger.strays
        ledger = replace(ledger, rows=rows)
    else:  # never-lower keeps marks whose submission has been forgotten
        known = {one.source for one in ledger.submissions if one.answers}
        known |= {NO_SUBMISSION, ON_PAPER}
        rows, strays = tuple(r for r in ledger.rows if r.marks and r.source not in known), ()
    rebuilt = format_1.submissions(rows, strays, group.variants)
    return replace(ledger, submissions=(*ledger.submissions, *rebuilt))


def merged(
    group: Class, rulings: Overrides, earlier: Sequence[Submission], given: Sequence[Submission]
) -> tuple[list[Submission], list[Submission]]:
    """The earlier submissions that still count, and those of this run with its number.

    An earlier one gives way to the same work, or to work of the same student under the same name.
    It also does when its whole run is given again: some of the same files, and one for each of
    that run's students. What could be read never gives way to what cannot.
    """
    if not given:
        return list(earlier), []
    people = partial(Directory(group).people_behind, rulings)
    by_person, by_mark = defaultdict(list), defaultdict(list)
    for one in given:
        for person in people(one):
            by_person[person].append(one)
        by_mark[one.source].append(one)
        by_mark[one.fingerprint].append(one)

    def successors(old: Submission) -> list[Submission]:
        return [new for person in people(old) for new in by_person[person]]

    def is_repeated(old: Submission) -> bool:
        if not people(old):
            same = [*by_mark[old.source], *by_mark[old.fingerprint]]
            return any(not people(new) or _inner(new) == _inner(old) for new in same)
        return any(
            (new.source == old.source and bool(new.answers or not old.answers))
            or new.fingerprint == old.fingerprint
            for new in successors(old)
        )

    repeated = list(map(is_repeated, earlier))
    again = {old.run for old, is_so in zip(earlier, repeated, strict=True) if is_so}
    again -= {old.run for old in earlier if people(old) and not successors(old)}

    def is_superseded(old: Submission) -> bool:
        is_lost = old.answers and people(old) and not any(new.answers for new in successors(old))
        return old.run in again and not is_lost

    names = {one.source for one in (*earlier, *given)}
    kept = [
        _renamed(old, names) if by_mark[old.source] else old
        for old, is_so in zip(earlier, repeated, strict=True)
        if not (is_so or is_superseded(old))
    ]
    run = 1 + max((old.run for old in kept), default=0)
    return kept, [replace(one, run=run) for one in given]


def standing_rulings(
    overrides: Overrides, before: Ledger, submissions: Sequence[Submission]
) -> tuple[Overrides, dict[str, str]]:
    """The overrides without each `ignore` whose file was replaced, and the new `ignored`."""
    rulings, ignored = [], {}
    # Rebuilt submissions lack what an ignored file held, and have no run.
    read = [one for one in submissions if one.run]
    seen = [*(one for one in before.submissions if one.run), *read]
    for ruling in overrides.submission:
        now = next((one for one in read if ruling.names(one.source)), None)
        if ruling.ignore and now:
            then = next(one for one in seen if ruling.names(one.source))
            ignored[ruling.source] = before.ignored.get(ruling.source, then.fingerprint)
            if ignored[ruling.source] != now.fingerprint:
                warn(f"{now.source} has changed since the overrides left it out, so it now counts.")
                continue
        rulings.append(ruling)
    return replace(overrides, submission=tuple(rulings)), ignored


def _inner(submission: Submission) -> str:
    """Its name without that of its folder or zip, as each download has another."""
    return submission.source.partition("/")[2]


def _renamed(old: Submission, names: set[str]) -> Submission:
    """Lists and rulings tell submissions apart by name, and a new one has taken this one's."""
    source = next(name for n in count(1) if (name := f"{old.source} (earlier {n})") not in names)
    names.add(source)
    return replace(old, source=source)
