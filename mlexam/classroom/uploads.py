"""The files in what a TA downloads: loose, in folders or in zips. Nothing is extracted."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlexam.errors import InputError
from mlexam.grader.answer_files.formats import MAX_FILE
from mlexam.system import files

MAX_FILES = 20_000
MAX_UNPACKED = 4000 * files.MEGABYTE

_CLUTTER = re.compile(
    r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|~\$.*|\.mlexam-lock|\..*\.mlexam-draft",
    re.IGNORECASE,
)
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}
_INCOMPLETE = "this zip is damaged or incomplete. Download it again."
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, NotImplementedError)


class Upload(NamedTuple):
    """`steps` lead to it from the path given.

    `read` takes a limit on its size, and works only until the next upload is asked for.
    """

    steps: tuple[str, ...]
    read: Callable[[int], bytes]

    @property
    def source(self) -> str:
        """Its name in every list. A name that is not valid Unicode must still be printable."""
        return "/".join(self.steps).encode(errors="replace").decode()


def find_uploads(paths: Sequence[Path], is_ours: Callable[[Path], bool]) -> Iterator[Upload]:
    """Each file once. In a folder, those that `is_ours` picks out are not submissions.

    A bad zip in a folder may be one student's. One that is named holds a class, and is an error.
    """
    found: dict[Path, tuple[str, ...]] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        for file in _files_in(path, is_ours) if path.is_dir() else [path]:
            # A file's own folder is kept in its name, as that may be all that says whose it is.
            top = path if path.is_dir() else path.parent
            steps = (top.resolve().name, *file.relative_to(top).parts)
            found.setdefault(file.resolve(), steps)
    named = {path.resolve(): path for path in paths}
    for file, steps in found.items():
        try:
            yield from _unzipped(file, steps)
        except InputError as error:
            if file in named:
                raise InputError(f"{named[file]}: {error} Nothing was graded.") from None
            yield _refused(steps, str(error))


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
        raise InputError("this is no file. If it is a link to a folder, name that folder too.")
    itself = Upload(steps, partial(files.read_bytes, path))
    is_named_zip = ".zip" in map(str.lower, path.suffixes[-2:])  # or .zip.part, while downloading
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_FAULTS:
        if is_named_zip:
            raise InputError(_INCOMPLETE) from None
        yield itself
        return
    with archive:
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        # A zip that was cut off just after a zip within it opens as that inner one.
        if is_named_zip and min((m.header_offset for m in archive.infolist()), default=0):
            raise InputError(_INCOMPLETE)
        if _DOCUMENT_MEMBERS & {member.filename for member in members}:
            yield itself
            return
        if not members:
            raise InputError("this zip is empty.")
        if len(members) > MAX_FILES or _to_be_read(members) > MAX_UNPACKED:
            limits = f"{MAX_FILES:,} files or {MAX_UNPACKED // files.MEGABYTE:,} MB unpacked"
            raise InputError(f"this zip holds more than the limit of {limits}.")
        top = steps if steps[2:] else steps[-1:]  # the folder that it is in may say whose it is
        for member in members:
            inner = tuple(re.split(r"[/\\]", member.filename))
            if not _is_clutter(inner):
                yield Upload((*top, *inner), partial(_read_member, archive, member))


def _to_be_read(members: Sequence[zipfile.ZipInfo]) -> int:
    return sum(member.file_size for member in members if member.file_size <= MAX_FILE)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.file_size > limit:
        raise InputError(f"larger than the limit of {limit // files.MEGABYTE} MB.")
    # Python cannot bound how much the other methods unpack at once.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is compressed in an unusual way. Unpack the zip, and grade that.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (*_ZIP_FAULTS, RuntimeError):
        raise InputError("it is damaged in the zip, or has a password.") from None


def _refused(steps: tuple[str, ...], reason: str) -> Upload:
    def read(_: int) -> bytes:
        raise InputError(reason)

    return Upload(steps, read)


def _is_clutter(steps: Sequence[str]) -> bool:
    """What operating systems and editors leave in a folder."""
    return any(map(_CLUTTER.fullmatch, steps))
