"""Bounded reads, atomic writes and one writer at a time, with errors that name the file."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mlexam.errors import InputError, warn

MEGABYTE = 1_000_000
LOCK = ".mlexam-lock"


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a whole file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}.") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / MEGABYTE:g} MB.")
    return data


def decode(data: bytes, encoding: str | None = None) -> str:
    """Turn the bytes that an editor or a spreadsheet saved into text."""
    if encoding:
        return data.decode(encoding).removeprefix("\ufeff")
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    from bs4 import UnicodeDammit  # slow to import, and most text is in UTF-8

    logging.getLogger("bs4.dammit").disabled = True  # it logs each byte string that it patches
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait to be a folder's only writer. The system releases the lock of a killed process."""
    from filelock import FileLock, Timeout  # slow to import

    lock = FileLock(folder / LOCK)
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            warn(f"{folder}: another mlexam is writing here. Waiting for it to finish.")
            lock.acquire()
    except OSError as error:
        raise InputError(f"{folder}: cannot write it: {error.strerror}.") from None
    try:
        yield
    finally:
        with suppress(OSError):  # a waiter that then locks the unlinked file starts again
            (folder / LOCK).unlink()
        lock.release()


def remove_drafts(folder: Path) -> None:
    """Remove what `write` left behind in a process that was killed."""
    for draft in folder.rglob(f".*.{'[0-9a-f]' * 8}.mlexam-draft"):
        draft.unlink(missing_ok=True)


def write(path: Path, data: bytes | str) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.mlexam-draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data.encode() if isinstance(data, str) else data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}.") from None
