"""The corner marks and the QR code, which are drawn on a page once it has been typeset."""

import ctypes
import re
from collections.abc import Iterable, Iterator

import pypdfium2
import segno
from pypdfium2 import raw

from mlexam.records.layout import Rect, Tag

MM = 72 / 25.4

_MARK = 5 * MM
_SIDE, _TOP, _FOOT = 11 * MM, 11 * MM, 13 * MM  # an inkjet cannot reach the last half inch
_VERSION, _MODULES = 2, 25  # which holds the longest tag at error level M
_MODULE = 0.64 * MM
_QUIET = 4 * _MODULE
_MASK = 2  # choosing the best of the eight would take most of the time
_QR_LEFT = 20 * MM  # answer boxes are on the right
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
    return _square(_QR_LEFT, height - _FOOT - _MODULES * _MODULE, _MODULES * _MODULE)


def add_corners(page: pypdfium2.PdfPage) -> None:
    _fill(page, corners(*page.get_size()), 0)


def add_tag(page: pypdfium2.PdfPage, tag: Tag) -> None:
    """It covers any code that is there, so a copy can be made from a printed sheet."""
    left, top, right, bottom = qr(page.get_height())
    _fill(page, [(left - _QUIET, top - _QUIET, right + _QUIET, bottom + _QUIET)], 255)
    _fill(page, _modules(tag, left, top), 0)
    if tag.copy:
        _write(page, f"Copy {tag.copy}", page.get_width() / 2, _FOOT + 0.8 * MM)


def _square(left: float, top: float, side: float) -> Rect:
    return (round(left, 2), round(top, 2), round(left + side, 2), round(top + side, 2))


def _modules(tag: Tag, left: float, top: float) -> Iterator[Rect]:
    code = segno.make_qr(str(tag), error="M", version=_VERSION, mask=_MASK)
    for number, row in enumerate(code.matrix):
        y = top + number * _MODULE
        for run in _DARK_RUN.finditer(row):
            yield left + run.start() * _MODULE, y, left + run.end() * _MODULE, y + _MODULE


def _fill(page: pypdfium2.PdfPage, rects: Iterable[Rect], grey: int) -> None:
    """As one path, so that no hairline shows where two rectangles meet."""
    height, path = page.get_height(), raw.FPDFPageObj_CreateNewPath(0, 0)
    for left, top, right, bottom in rects:
        raw.FPDFPath_MoveTo(path, left, height - top)
        for x, y in ((right, top), (right, bottom), (left, bottom)):
            raw.FPDFPath_LineTo(path, x, height - y)
    raw.FPDFPageObj_SetFillColor(path, grey, grey, grey, 255)
    raw.FPDFPath_SetDrawMode(path, raw.FPDF_FILLMODE_WINDING, False)
    raw.FPDFPage_InsertObject(page, path)


def _write(page: pypdfium2.PdfPage, words: str, x: float, y: float) -> None:
    text = raw.FPDFPageObj_NewTextObj(page.pdf, b"Times-Roman", 9)
    encoded = ctypes.create_string_buffer(f"{words}\0".encode("utf-16-le"))
    raw.FPDFText_SetText(text, ctypes.cast(encoded, raw.FPDF_WIDESTRING))
    raw.FPDFPageObj_SetFillColor(text, 70, 70, 70, 255)
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, x, y)
    raw.FPDFPage_InsertObject(page, text)
