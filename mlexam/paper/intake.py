"""Reads files of scans into the pile, a page at a time, so that a killed run can be repeated."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PIL import Image

from mlexam.answers import KINDS
from mlexam.errors import InputError, warn
from mlexam.paper.folder import Folder
from mlexam.paper.pile import Pile
from mlexam.records.exam import Exam
from mlexam.records.layout import NAME, Layout, Tag
from mlexam.records.scans import FORMAT, NO_CODE, Content, Page
from mlexam.scanner import locating, sources
from mlexam.scanner.pictures import Grey, Points, printed
from mlexam.scanner.reading import read_page
from mlexam.system import parallel

MAX_FILES = 20_000
SUFFIXES = {".pdf", ".tif", ".tiff", ".jpg", ".jpeg", ".jfif", ".jp2", ".png", ".heic", ".heif"}
SUFFIXES |= {".webp", ".bmp", ".gif"}

_NOT_LINED_UP = "It could not be lined up with its sheet. Are all four corner squares in view?"
_HIDDEN = "Some of it is hidden, or too faint to see."
_CONTENTS: dict[str, Content] = {"box": "number", "cells": "number", "grid": "number"}


class Job(NamedTuple):
    path: Path
    page: Page


class Taken(NamedTuple):
    """How many pages were `new`, and how many had been read before. `faults` name their files."""

    new: int
    known: int
    faults: list[str]


def take(folder: Folder, paths: Sequence[Path]) -> Taken:
    pile, jobs, faults = Pile(folder.scans), dict[str, Job](), []
    for path in parallel.track(_files(folder, paths), None, "Opening"):
        page = Page(FORMAT, "0", path.name.encode(errors="replace").decode(), 0)
        try:
            digest = _digest(path)
            page = replace(page, key=f"{digest}-0")
            for number in range(1, sources.count(path) + 1):
                key = f"{digest}-{number}"
                jobs.setdefault(key, Job(path, replace(page, key=key, number=number)))
        except OSError as error:
            faults.append(f"{path}: cannot read it: {error.strerror}.")
        except InputError as error:
            faults.append(f"{path}: {error}")
            pile.add(replace(page, fault=str(error), has_picture=False), None)
    new = [job for key, job in jobs.items() if not pile.has(key)]
    faults += filter(None, parallel.each(partial(_take, folder.root), new, "Reading", 8))
    return Taken(len(new), len(jobs) - len(new), faults)


def read_as(folder: Folder, page: Page, tag: Tag) -> Page:
    """A page that a person has recognised, read again from its stored picture."""
    pile, layout = Pile(folder.scans), folder.layout(tag.exam, tag.layout)
    assert layout is not None
    key = f"{page.key}-{tag.exam}-{tag.layout}-{tag.copy}-{tag.page}"
    again = replace(page, key=key, tag=tag, fault="", origin=page.key)
    again, picture = _read(folder, again, layout, sources.load(pile.picture(page.key), 1), None)
    pile.add(again, _jpeg(picture))
    return again


def _files(folder: Folder, paths: Sequence[Path]) -> list[Path]:
    """In a folder, mlexam's own files are no scans, nor is what is hidden or is of another type."""
    ours = [(folder.root / name).resolve() for name in ("handouts", "private", "results")]
    ours += [(folder.scans / name).resolve() for name in ("pages", "answers", ".crops")]
    ours += [(folder.root / name).resolve() for name in ("exam.pdf", "solutions.pdf")]
    found: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        if not path.is_dir():
            found.append(path)
        inside = (file for file in sorted(path.rglob("*")) if not file.name.startswith("."))
        theirs = [
            f for f in inside if f.is_file() and not any(map(f.resolve().is_relative_to, ours))
        ]
        found += (file for file in theirs if file.suffix.lower() in SUFFIXES)
        if others := [file.name for file in theirs if file.suffix.lower() not in SUFFIXES]:
            some = ", ".join(others[:5]) + f" and {len(others) - 5} more" * (len(others) > 5)
            warn(f"{path}: skipped what is no PDF or picture: {some}. Unpack a zip first.")
        if len(found) > MAX_FILES:
            raise InputError(f"{path}: it holds more than the limit of {MAX_FILES:,} files.")
    if paths and not found:
        raise InputError(f"{', '.join(map(str, paths))}: there is no PDF or picture here.")
    return found


def _digest(path: Path) -> str:
    """Of a file's content. One that is past the limit goes by its size, so as not to be read."""
    if (size := path.stat().st_size) > sources.MAX_BYTES or not path.is_file():
        return f"size{size}"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _take(root: Path, job: Job) -> str:
    """Store one page of a file, and return its fault if it could not be opened."""
    folder = Folder(root)
    pile = Pile(folder.scans)
    try:
        picture = sources.load(job.path, job.page.number)
    except InputError as error:
        pile.add(replace(job.page, fault=str(error), has_picture=False), None)
        return f"{job.path}, page {job.page.number}: {error}"
    # The first is stored last, since it is what says that this job is done.
    for page, shown in reversed(list(_pages_in(folder, job.page, picture))):
        pile.add(page, _jpeg(shown) if page.has_picture else None)
    return ""


def _pages_in(folder: Folder, page: Page, picture: Grey) -> Iterator[tuple[Page, Grey]]:
    """A scan of an open booklet has two."""
    found = locating.find_tags(picture)
    if not found and locating.is_empty(picture):
        yield replace(page, has_picture=False), picture
    elif not found:
        yield replace(page, fault=NO_CODE), picture
    for index, (tag, corners) in enumerate(found):
        one = replace(page, key=f"{page.key}{'x' * index}")
        layout = folder.layout(tag.exam, tag.layout) if folder.has(tag.exam) else None
        if layout and tag.page <= layout.pages:
            yield _read(folder, replace(one, tag=tag), layout, picture, corners)
        elif folder.has(tag.exam):
            fault = f"It is from a printing of sheet {tag.exam} whose layout is not in this folder."
            yield replace(one, fault=fault), picture
        else:
            yield replace(one, fault=f"It is page {tag.page} of another exam, {tag.exam}."), picture


def _read(
    folder: Folder, page: Page, layout: Layout, picture: Grey, code: Points | None
) -> tuple[Page, Grey]:
    assert page.tag is not None
    blank = printed(layout.pdf, page.tag.page)
    flat = locating.flatten(picture, code, layout, blank)
    if flat is None:
        return replace(page, fault=_NOT_LINED_UP), picture
    boxes = layout.on(page.tag.page)
    read = zip(
        boxes, read_page(flat, blank, boxes, _contents(folder.exam(layout.exam))), strict=True
    )
    sights = (
        sight if locating.is_in_view(flat, blank, box.rect) else replace(sight, doubt=_HIDDEN)
        for box, sight in read
    )
    return replace(page, sights=tuple(sights)), flat


def _contents(exam: Exam) -> dict[str, Content]:
    found: dict[str, Content] = {NAME: "prose"}
    for id, part in exam.parts():
        typed = _CONTENTS.get(KINDS[part.form.kind].input, "formula")
        found[id] = "prose" if part.is_written else typed
    return found


def _jpeg(picture: Grey) -> bytes:
    data = io.BytesIO()
    Image.fromarray(picture).save(data, "JPEG", quality=70)
    return data.getvalue()
