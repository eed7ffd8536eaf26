"""Brings the readings and the answer files up to date with the pile and its review."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.classroom.mending import mended
from mlexam.classroom.overrides import Overrides
from mlexam.errors import InputError
from mlexam.families import registry
from mlexam.grader.rules import under
from mlexam.paper import answer_files, rule
from mlexam.paper.folder import Folder, has_scans
from mlexam.paper.owners import Owner, owners
from mlexam.paper.pile import MAX_BYTES, Pile
from mlexam.paper.scripts import Entry, Script, sort
from mlexam.records import stored
from mlexam.records.decisions import fingerprint
from mlexam.records.exam import Exam
from mlexam.records.scans import FORMAT, Page, PartReading, Readings, Step
from mlexam.system import files, parallel
from mlexam.version import __version__


class State(NamedTuple):
    """`owners` and `readings` are by script."""

    scripts: dict[str, Script]
    owners: dict[str, Owner]
    readings: dict[str, list[PartReading]]
    strays: list[Page]
    empty: int
    steps: Sequence[Step]

    def waiting(self) -> Iterator[tuple[Script, Entry]]:
        """The boxes for a person to read. Those on a page that is not there wait for the page."""
        for one in (one for each in self.readings.values() for one in each if one.waiting):
            script = self.scripts[one.script]
            entries = (e for e in script.entries[one.part] if e.place in one.waiting and e.page)
            yield from ((script, entry) for entry in entries)

    def unnamed(self) -> list[Script]:
        return [script for key, script in self.scripts.items() if self.owners[key].doubt]

    def unsettled_pages(self) -> int:
        """How many are nobody's, missing, or in dispute."""
        return len(self.strays) + sum(len(s.missing + s.disputed) for s in self.scripts.values())

    def who(self, script: Script) -> str:
        owner, copy = self.owners[script.key], f", copy {script.copy}" * bool(script.copy)
        another = " (another person's)" * script.key.endswith("+")
        return str(owner.student or f"Sheet {script.code}{copy}{another}")


class Scans:
    def __init__(self, folder: Folder) -> None:
        self.folder, self.pile = folder, Pile(folder.scans)
        self._file = folder.scans / "readings.json"
        self._scripts: dict[str, Script] = {}

    def update(self, overrides: Overrides) -> State:
        """Only the scripts that something has changed for are judged again."""
        if not has_scans(self.folder.root):
            return State({}, {}, {}, [], 0, ())
        with files.locked(self.folder.scans):
            steps, before = self.pile.steps(), self._stored()
            scripts, strays, empty = sort(self.folder, self.pile.pages(), steps)
            # One that has not changed keeps the entries that were worked out for it.
            scripts |= {key: old for key, old in self._scripts.items() if scripts.get(key) == old}
            self._scripts = scripts
            whose, first = owners(self.folder.group, scripts.values()), self.folder.first_code
            rekeyed = [m for m in overrides.mends if m.action in ("corrected", "re-marked")]
            exam = self.folder.exam(first)
            marking = repr((__version__, overrides.rules, rekeyed, registry.without_family(exam)))
            bases = {key: _basis(script, whose[key], marking) for key, script in scripts.items()}

            read = defaultdict(list)
            for one in before.readings:
                read[one.script].append(one)
            stale = [s for key, s in scripts.items() if before.bases.get(key) != bases[key]]
            job = partial(_judge, self.folder.root, overrides)
            for script, found in zip(stale, parallel.each(job, stale, "Judging", 40), strict=True):
                read[script.key] = [replace(one, sheet=whose[script.key].sheet) for one in found]
            state = State(scripts, whose, {key: read[key] for key in scripts}, strays, empty, steps)

            self._write_answers(state, {script.key for script in stale}, list(dict(exam.parts())))
            if bases != before.bases or not self._file.exists():
                everyone = tuple(one for each in state.readings.values() for one in each)
                files.write(self._file, stored.dumps(Readings(FORMAT, everyone, bases)))
        return state

    def _write_answers(self, state: State, stale: set[str], parts: Sequence[str]) -> None:
        folder, texts = self.folder.answers, {}
        known = {key: owner for key, owner in state.owners.items() if not owner.doubt}
        for key, owner in known.items():
            if key in stale or not (folder / f"{owner.sheet}.txt").exists():
                name = owner.student.name if owner.student else ""
                script, read = state.scripts[key], state.readings[key]
                texts[owner.sheet] = answer_files.text_of(script, name, parts, read)
        answer_files.write(folder, texts, [owner.sheet for owner in known.values()])

    def _stored(self) -> Readings:
        with suppress(InputError):  # they are worked out again
            return stored.load(self._file, Readings, what="", format=FORMAT, limit=MAX_BYTES)
        return Readings(FORMAT, ())


def as_marked(folder: Folder, code: str, overrides: Overrides) -> Exam:
    """A sheet with its mends, so that a corrected key sends its readings to a person."""
    return mended(under(folder.exam(code), overrides.rules), overrides.mends).exam


def _basis(script: Script, owner: Owner, marking: str) -> str:
    pages = sorted((number, [page.key for page in scans]) for number, scans in script.scans.items())
    said = (sorted(script.said.items()), sorted(script.compared), sorted(script.lost))
    entries = (entry for each in script.entries.values() for entry in each)
    doubted = [(entry.part, entry.place, entry.doubt) for entry in entries if entry.doubt]
    return fingerprint(marking, repr((pages, said, doubted, owner)))


def _judge(root: Path, overrides: Overrides, script: Script) -> list[PartReading]:
    """It may run in another process, to which a `Folder` cannot be sent."""
    return list(rule.readings(as_marked(Folder(root), script.code, overrides), script))
