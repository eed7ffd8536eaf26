"""Bounded reads and atomic writes, with errors that name the file."""

import logging
import secrets
from pathlib import Path

from mlexam.errors import InputError

MEGABYTE = 1_000_000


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


def decode(data: bytes) -> str:
    """Turn the bytes that an editor or a spreadsheet saved into text."""
    from bs4 import UnicodeDammit  # slow to import, and most commands read no text

    logging.getLogger("bs4.dammit").disabled = True  # it logs each byte string that it patches
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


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
