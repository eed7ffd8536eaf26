"""The files in what a TA downloads: loose, in folders or in zips. Nothing is extracted."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlexam import files
from mlexam.errors import InputError
from mlexam.grader.answer_files.formats import MAX_FILE

MAX_FILES = 20_000
MAX_UNPACKED = 4000 * files.MEGABYTE

_CLUTTER = re.compile(r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|~\$.*", re.IGNORECASE)
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, NotImplementedError)


class Upload(NamedTuple):
    """`steps` lead to it from the path given. `read` works only until the next is asked for."""

    steps: tuple[str, ...]
    read: Callable[[], bytes]

    @property
    def source(self) -> str:
        """Its name in every list. A name that is not valid Unicode must still be printable."""
        return "/".join(self.steps).encode(errors="replace").decode()


def find_uploads(paths: Sequence[Path], is_ours: Callable[[Path], bool]) -> Iterator[Upload]:
    """Each file once. In a folder, those that `is_ours` picks out are not submissions."""
    found: dict[Path, tuple[str, ...]] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        for file in _files_in(path, is_ours) if path.is_dir() else [path]:
            # A file's own folder is kept in its name, as that may be all that says whose it is.
            top = path if path.is_dir() else path.parent
            steps = (top.resolve().name, *file.relative_to(top).parts)
            found.setdefault(file.resolve(), steps)
    for file, steps in found.items():
        yield from _unzipped(file, steps)


def _files_in(folder: Path, is_ours: Callable[[Path], bool]) -> list[Path]:
    found = []
    for file in folder.rglob("*"):
        is_walked = file.is_dir() and not file.is_symlink()
        if not (is_walked or _is_clutter(file.relative_to(folder).parts) or is_ours(file)):
            found.append(file)
        if len(found) > MAX_FILES:
            raise InputError(f"{folder}: it holds more than the limit of {MAX_FILES:,} files.")
    return sorted(found)


def _unzipped(path: Path, steps: tuple[str, ...]) -> Iterator[Upload]:
    """A zip's members, or else the file itself. A workbook or a document is one file."""
    if not path.is_file():
        yield _refused(steps, "this is no file. If it is a link to a folder, name that folder too.")
        return
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_FAULTS:
        if path.suffix.lower() == ".zip":
            yield _refused(steps, "this zip is damaged or incomplete. Download it again.")
        else:
            yield Upload(steps, partial(files.read_bytes, path, MAX_FILE))
        return
    with archive:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if _DOCUMENT_MEMBERS & {member.filename for member in members}:
            yield Upload(steps, partial(files.read_bytes, path, MAX_FILE))
        elif not members:
            yield _refused(steps, "this zip is empty.")
        elif len(members) > MAX_FILES or _to_be_read(members) > MAX_UNPACKED:
            limits = f"{MAX_FILES:,} files or {MAX_UNPACKED // files.MEGABYTE:,} MB unpacked"
            yield _refused(steps, f"this zip holds more than the limit of {limits}.")
        else:
            for member in members:
                inner = tuple(re.split(r"[/\\]", member.filename))
                if not _is_clutter(inner):
                    yield Upload((steps[-1], *inner), partial(_read_member, archive, member))


def _to_be_read(members: Sequence[zipfile.ZipInfo]) -> int:
    return sum(member.file_size for member in members if member.file_size <= MAX_FILE)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > MAX_FILE:
        raise InputError(f"larger than the limit of {MAX_FILE // files.MEGABYTE} MB.")
    # Python cannot bound how much the other methods unpack at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is compressed in an unusual way. Unpack the zip, and grade that.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (*_ZIP_FAULTS, RuntimeError):
        raise InputError("it is damaged in the zip, or has a password.") from None


def _refused(steps: tuple[str, ...], reason: str) -> Upload:
    def read() -> bytes:
        raise InputError(reason)

    return Upload(steps, read)


def _is_clutter(steps: Sequence[str]) -> bool:
    """What operating systems and editors leave in a folder."""
    return any(map(_CLUTTER.fullmatch, steps))
