"""The corner marks and the QR code, which are drawn on a page once it has been typeset."""

import re
from functools import cache, lru_cache

from mlexam.records.layout import Rect, Tag

MM = 72 / 25.4
FONT = b"/Stamp<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>"  # for a copy's number

_MARK = 5 * MM
_SIDE, _TOP, _FOOT = 11 * MM, 11 * MM, 13 * MM  # an inkjet cannot reach the last half inch
_VERSION, _MODULES = 2, 25  # which holds the longest tag at error level M
_ROW = _MODULES + 1  # a light module ends each row, so no dark run goes on to the next
_QR = _MODULES * 0.64 * MM
_QR_LEFT = 20 * MM  # answer boxes are on the right
_MASK = 2  # choosing the best of the eight would take most of the time
_DARK_RUN = re.compile(b"\x01+")


def corners(width: float, height: float) -> tuple[Rect, Rect, Rect, Rect]:
    right, bottom = width - _SIDE - _MARK, height - _FOOT - _MARK
    return (
        _square(_SIDE, _TOP, _MARK),
        _square(right, _TOP, _MARK),
        _square(right, bottom, _MARK),
        _square(_SIDE, bottom, _MARK),
    )


def qr(height: float) -> Rect:
    """The code itself, without its quiet zone."""
    return _square(_QR_LEFT, height - _FOOT - _QR, _QR)


def drawing(tag: Tag, width: float, height: float) -> bytes:
    """A page's stamp, in PDF's drawing commands. They measure up from the bottom left."""
    marks = (
        f"{x} {height - y:.2f} {_MARK:.2f} {_MARK:.2f} re f"
        for x, _, _, y in corners(width, height)
    )
    module = _QR / _MODULES
    commands = ["/Artifact BMC q 0 g", *marks]
    if tag.copy:
        place = f"{width / 2:.2f} {_FOOT + 0.8 * MM:.2f}"
        commands.append(f"q 0.27 g BT /Stamp 9 Tf {place} Td (Copy {tag.copy}) Tj ET Q")
    commands.append(f"{module:.4f} 0 0 {-module:.4f} {_QR_LEFT:.2f} {_FOOT + _QR:.2f} cm")
    runs = _DARK_RUN.finditer(modules(tag).to_bytes(_MODULES * _ROW))
    # The modules are filled as one path, so that no hairline shows between two rows.
    return "\n".join([*commands, *map(_run, map(re.Match.span, runs)), "f Q EMC\n"]).encode()


def _square(left: float, top: float, side: float) -> Rect:
    return (round(left, 2), round(top, 2), round(left + side, 2), round(top + side, 2))


@cache
def _run(span: tuple[int, int]) -> str:
    y, x = divmod(span[0], _ROW)
    return f"{x} {y} {span[1] - span[0]} 1 re"


def modules(tag: Tag) -> int:
    """A QR code as one number, with a byte for each module.

    Encoding is slow, and the code is linear: turning the page changes the same modules whatever
    the sheet. So each sheet is encoded once, and each page number once.
    """
    first = 10 ** (len(str(tag.page)) - 1)  # with as many digits
    any_sheet = tag._replace(exam="0000-0000", layout="000000", copy=10 ** (len(str(tag.copy)) - 1))
    turn = _encoded(any_sheet) ^ _encoded(any_sheet._replace(page=first))
    return _encoded(tag._replace(page=first)) ^ turn


@lru_cache(maxsize=256)
def _encoded(tag: Tag) -> int:
    import segno  # slow to load, and only the question paper wants it

    code = segno.make_qr(str(tag), error="M", version=_VERSION, mask=_MASK)
    return int.from_bytes(b"".join(row + b"\0" for row in code.matrix))
