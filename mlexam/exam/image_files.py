"""Takes a PNG or JPEG file apart, and keeps only what is needed to show its pixels.

Pillow could do this, but it would add 22 MB to every install.
"""

import re
from struct import error as TooShort
from struct import unpack_from
from typing import Literal, NamedTuple

_PNG, _JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8"
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # those left out occur among the pixels
_END, _SCAN, _ADOBE, _COMMENT = 0xD9, 0xDA, 0xEE, 0xFE  # Adobe's says how colours are coded
_NOTES = {*range(0xE0, 0xF0), _COMMENT} - {_ADOBE}
_FRAMES = {*range(0xC0, 0xD0)} - {0xC4, 0xC8, 0xCC}
_EXIF = b"Exif\0\0"
_ORIENTATION = 0x0112


class Pixels(NamedTuple):
    """`orientation` is Exif's: 1 is upright, and from 5 the width and height change places."""

    media: Literal["png", "jpeg"]
    data: bytes
    width: int
    height: int
    orientation: int
    is_cmyk: bool = False


def pixels_of(file: bytes) -> Pixels | None:
    """None for any other kind of file. Raises `ValueError` for one that is not whole."""
    try:
        return _png(file) if file.startswith(_PNG) else _jpeg(file) if file[:2] == _JPEG else None
    except TooShort:
        raise ValueError("it is cut short") from None


def _png(file: bytes) -> Pixels:
    kept, at, kind, orientation = [_PNG], len(_PNG), b"", 1
    while kind != b"IEND":
        length, kind = unpack_from(">I4s", file, at)
        chunk, at = file[at : at + length + 12], at + length + 12
        if kind in _PIXEL_CHUNKS:
            kept.append(chunk)
        elif kind == b"eXIf":
            orientation = _orientation(chunk[8:-4])
    width, height = unpack_from(">II", kept[1], 8)
    return Pixels("png", b"".join(kept), width, height, orientation)


def _jpeg(file: bytes) -> Pixels:
    kept, at, orientation = [_JPEG], len(_JPEG), 1
    height = width = channels = 0
    while (kind := file[(at := _next_marker(file, at)) + 1]) != _END:
        end = at + 2 + unpack_from(">H", file, at + 2)[0]
        body = file[at + 4 : end]
        if kind == _SCAN:
            end = _next_marker(file, end)
        elif kind in _FRAMES:
            height, width, channels = unpack_from(">HHB", body, 1)
        elif kind in _NOTES and body.startswith(_EXIF):
            orientation = _orientation(body.removeprefix(_EXIF))
        if kind not in _NOTES:
            kept.append(file[at:end])
        at = end
    data = b"".join(kept) + file[at : at + 2]
    return Pixels("jpeg", data, width, height, orientation, is_cmyk=channels == 4)


def _next_marker(file: bytes, start: int) -> int:
    if found := _MARKER.search(file, start):
        return found.start()
    raise TooShort


def _orientation(exif: bytes) -> int:
    """Damaged camera data is no reason to refuse a picture."""
    order = "<" if exif.startswith(b"II") else ">"
    try:
        (table,) = unpack_from(f"{order}I", exif, 4)
        (count,) = unpack_from(f"{order}H", exif, table)
        entries = (unpack_from(f"{order}H6xH", exif, table + 2 + 12 * n) for n in range(count))
        return next((value for tag, value in entries if tag == _ORIENTATION and 0 < value < 9), 1)
    except TooShort:
        return 1
