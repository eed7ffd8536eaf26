"""Gathers the pictures of one script. Each page is cut once, and its crops are kept."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from mlexam.errors import InputError, warn
from mlexam.paper.folder import Folder, is_in_scans
from mlexam.paper.owners import owners
from mlexam.paper.pile import MAX_BYTES, Pile
from mlexam.paper.scripts import Script, sort
from mlexam.records import stored
from mlexam.records.base import Record
from mlexam.records.exam import Exam
from mlexam.records.handwriting import Crop, Fate, Handwriting, Leaf, Paper
from mlexam.records.scans import FORMAT
from mlexam.system import extras, files
from mlexam.version import __version__


class _Cut(Record, frozen=True):
    format: int
    release: str
    crops: tuple[Crop, ...]


def paper_of(script: Script) -> Paper:
    """A page that is in dispute could be someone else's, so it has no picture."""

    def leaf(number: int) -> Leaf:
        boxes = (box for box in script.layout.boxes if box.page == number)
        parts = tuple(dict.fromkeys(box.part for box in boxes))
        if number not in script.scans:
            return Leaf(number, "", "lost" if number in script.lost else "missing", parts)
        if number in disputed:
            return Leaf(number, "", "disputed", parts)
        page = script.scans[number][0]
        fate: Fate = "askew" if page.fault else "read"
        return Leaf(number, page.key, fate, parts)

    disputed = script.disputed
    extra = (Leaf(0, page.key) for page in script.extra if page.has_picture)
    numbers = sorted({*script.layout.questions, *script.scans})
    leaves = (*map(leaf, numbers), *extra)
    return Paper(script.code, script.layout.id, leaves)


def pictures(root: Path, paper: Paper) -> list[str]:
    """The keys of those that are there to be shown."""
    pile = Pile(root / "scans")
    leaves = paper.leaves if extras.has_pillow() else ()
    return [leaf.key for leaf in leaves if leaf.key and pile.picture(leaf.key).exists()]


def handwriting(root: Path, paper: Paper, parts: Collection[str]) -> Handwriting:
    """For some parts, with the extra pages. What is written on a page with no boxes goes with the
    part that comes next."""
    crops, notes, pages = defaultdict(list), defaultdict(list), []
    for index, leaf in enumerate(paper.leaves):
        onward = (one.parts[0] for one in paper.leaves[index:] if one.parts)
        shares = leaf.parts or (next(onward, ""),)
        if not (wanted := [part for part in shares if part in parts]) and leaf.number:
            continue
        note = leaf.note
        try:
            for crop in _crops(root, paper, leaf) if leaf.key else ():
                if leaf.is_whole:
                    pages.append((leaf, crop))
                else:
                    crops[crop.part or shares[0]].append(crop)
        except InputError as error:  # the marks can be given without it
            warn(str(error))
            note = f"The picture of page {leaf.number} could not be found."
        for part in wanted if note else ():
            notes[part].append(note)
    if not paper.leaves:
        notes |= {part: ["The scanned pages cannot be shown."] for part in parts}
    return Handwriting({**crops}, {**notes}, pages)


def behind(root: Path, answers: Path, exam: Exam) -> Handwriting | None:
    """That of the script which an answer file was read from, if it was."""
    if not is_in_scans(root, answers):
        return None
    folder, pile = Folder(root), Pile(root / "scans")
    scripts = sort(folder, pile.pages(), pile.steps()).scripts
    whose = owners(folder.group, scripts.values())
    own = (
        s for key, s in scripts.items() if (whose[key].sheet, s.code) == (answers.stem, exam.code)
    )
    return handwriting(root, next(map(paper_of, own), Paper()), dict(exam.parts()))


def _crops(root: Path, paper: Paper, leaf: Leaf) -> Sequence[Crop]:
    kept = root / "scans" / ".crops" / f"{leaf.key}{'.whole' * leaf.is_whole}.json"
    with suppress(InputError):  # it is cut again
        cut = stored.load(kept, _Cut, what="", format=FORMAT, limit=MAX_BYTES)
        if cut.release == __version__:
            return cut.crops
    picture = Pile(root / "scans").open(leaf.key)
    from mlexam.paper import cutting  # typed answers need not load it

    if leaf.is_whole:
        crops: tuple[Crop, ...] = (cutting.whole(leaf.key, picture),)
    else:
        layout = Folder(root).printing(paper.exam, paper.layout)
        crops = tuple(cutting.cut(leaf.key, picture, layout, leaf.number))
    files.write(kept, stored.dumps(_Cut(FORMAT, __version__, crops)))
    return crops
