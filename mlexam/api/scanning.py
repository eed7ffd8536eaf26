"""Reads scanned pages into the folder of a class or of one exam."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mlexam.api import folders
from mlexam.api.class_inputs import Readers, likely_overrides, results_folder
from mlexam.classroom.overrides import Overrides
from mlexam.errors import InputError
from mlexam.paper.folder import Folder
from mlexam.paper.scans import Scans, State
from mlexam.system import extras


class Scanned(NamedTuple):
    """`new` pages were read in this run, and `known` ones before. `faults` name their files."""

    folder: Folder
    state: State
    new: int
    known: int
    faults: list[str]


def scan(root: Path, paths: Sequence[Path]) -> Scanned:
    folder = _scannable(root)
    from mlexam.paper.intake import take

    overrides = overrides_of(folder)  # a fault in them is better found before the long part
    taken = take(folder, paths)
    return Scanned(folder, Scans(folder).update(overrides), *taken)


def overrides_of(folder: Folder) -> Overrides:
    """Those that `grade` would apply."""
    if not (folder.store and folder.group):
        return Overrides()
    out = results_folder(folder.store, None)
    return likely_overrides(folder.store, folder.group, out, Readers())


def export_samples(root: Path, out: Path | None) -> list[Path]:
    """They hold the answers, so a class's go by default within `private`."""
    folder = _scannable(root)
    from mlexam.paper.samples import sample_scans

    out = out or (folder.store.private if folder.store else folder.root) / "sample-scans"
    if folder.store:
        folder.store.refuse_handouts(out)
    folders.refuse_file(out)
    return folders.write_all(out, dict(sample_scans(folder)))


def _scannable(root: Path) -> Folder:
    folder = Folder(root)
    if not folder.has_layouts():
        raise InputError(_why_no_layout(folder))
    extras.require("scan")
    return folder


def _why_no_layout(folder: Folder) -> str:
    again = f"print them again with `mlexam export {folder.root} --format pdf`"
    if folder.exam(folder.first_code).format == 1:
        return (
            f"{folder.root}: mlexam 0.2.0 made these sheets, with no corner marks, page codes or "
            "stored box positions, so scans of them cannot be read. Type the answers into answer "
            f"files or, if the exam has not been sat, {again}."
        )
    return (
        f"{folder.root}: no box positions are stored here, so scans cannot be read. They are "
        f"stored when the sheets are made as PDF, so {again}. A printed web page has none."
    )
