"""The scanned scripts, as submissions. Each run of `grade` takes them all as they now stand."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePosixPath

from msgspec.structs import replace

from mlexam.classroom.matching import Case
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.store import Store
from mlexam.classroom.submissions import Submission, read_submissions
from mlexam.classroom.uploads import Upload
from mlexam.errors import warn
from mlexam.paper.folder import Folder, has_scans
from mlexam.paper.handwriting import paper_of
from mlexam.paper.scans import Scans
from mlexam.records.handwriting import Paper
from mlexam.system import files


def scanned(
    store: Store, overrides: Overrides, earlier: Sequence[Submission]
) -> tuple[list[Submission], list[Submission]]:
    """Those that are as in the last run, and the rest. A script that has changed hands is gone.

    A `private` folder that was copied elsewhere has no scans beside it, so the earlier ones stand.
    """
    if not has_scans(store.root):
        return list(earlier), []
    folder = Folder(store.private)
    state = Scans(folder).update(overrides)
    left = {"scripts with no name": len(state.unnamed()), "pages with no place": len(state.strays)}
    for what in (f"{what}: {count}" for what, count in left.items() if count):
        warn(f"These marks leave out scanned {what}. Run: mlexam review {folder.root}")
    uploads = (
        Upload(path.relative_to(folder.root).parts, partial(files.read_bytes, path))
        for path in sorted(folder.answers.glob("[!.]*.txt"))
    )
    has_roster = not (folder.group and folder.group.variants)
    ids = {o.sheet: o.student.id for o in state.owners.values() if o.student and has_roster}
    papers = {o.sheet: paper_of(state.scripts[k]) for k, o in state.owners.items() if not o.doubt}

    def as_scanned(one: Submission) -> Submission:
        sheet = _sheet(one.source)
        # A file that was typed in stays when its script changes hands.
        is_its = sheet in papers and one.answers and one.answers.exam == papers[sheet].exam
        paper = papers[sheet] if is_its else Paper()
        return replace(one, run=1, is_scanned=True, student=ids.get(sheet, ""), paper=paper)

    now = list(map(as_scanned, read_submissions(uploads, store.parts())))
    then = {one.source: one for one in earlier}
    is_same = [then.get(one.source) == one for one in now]
    return (
        [one for one, same in zip(now, is_same, strict=True) if same],
        [one for one, same in zip(now, is_same, strict=True) if not same],
    )


def paper_behind(case: Case, source: str) -> Paper | None:
    """The pages that a student's marks are from, if they were scanned and are surely theirs."""
    for one in case.own:
        if one.source == source:
            return one.paper
    return Paper() if source.startswith("scans/answers/") else None


def _sheet(source: str) -> str:
    return PurePosixPath(source).stem
