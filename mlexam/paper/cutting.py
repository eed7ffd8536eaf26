"""Cuts a page into a picture for each part: its boxes, and whatever else was written for it.

Room for working has no stored place, so the page is shared out among its parts, and the student's
ink is told from the printer's by the sheet as it was printed.
"""

import io
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mlexam.records import blocks
from mlexam.records.handwriting import Crop
from mlexam.records.layout import HEAD, Box, Layout

Mask = NDArray[np.bool_]  # with a pixel for each point

_SHOWN = 2  # pixels in a point
_PAPER, _GREYS = 228, 6  # few greys, on paper that is quite white, make a small file
_WHOLE_PAGE = 1400, 450  # the most pixels on a side, and the width in points
# The rest are in points.
_EDGE = 18  # of any page, where a scanner leaves shadows
_MARGIN = 50
_PART_GAP = 13  # of bare paper, which there is between two parts and not above a part's working
_PAD = 9
_LABEL = 92  # to the left of a box
_HEADINGS = 38  # above the second row of bubbles
_APART = 90  # with nothing written in it, which is left out
_CELL, _SPECK = 8, 5  # a square of this side is written in if more than so many points are dark


def cut(key: str, picture: Image.Image, layout: Layout, number: int) -> Iterator[Crop]:
    """From the top of the page down. On a page with no boxes, they are of no part."""
    width, height = map(round, layout.size)
    shown = picture.resize((width * _SHOWN, height * _SHOWN), Image.Resampling.BICUBIC)
    printed = _darkest(_blank(layout, number, shown.size)) < 235
    ink = _without_specks((_darkest(shown) < 190) & ~_spread(printed, 2))
    ink[:, :_EDGE] = ink[:, -_EDGE:] = False
    boxes = [box for box in layout.boxes if box.page == number]
    signed = [round(box.rect[3]) + _PAD for box in layout.signature if box.page == number]
    start = max(signed, default=HEAD if number == 1 else _EDGE)
    for part, top, bottom in _shares(boxes, printed, start, round(layout.qr[1]) - 4):
        wanted = np.zeros_like(ink)
        wanted[top:bottom] = ink[top:bottom]
        for box in (box for box in boxes if box.part == part):
            left, above, right, below = map(round, box.rect)
            if box.option is not None:  # an option's words are beside its bubble
                left, right = _MARGIN + _PAD, width - _MARGIN - _PAD
            if box.option is not None and box.entry:  # or, for rows of them, above the first
                above -= _HEADINGS
            wanted[above:below, max(left - _LABEL, _MARGIN + _PAD) : right] = True
        for x0, y0, x1, y1 in _around(wanted, printed):
            piece = shown.crop((_SHOWN * x0, _SHOWN * y0, _SHOWN * x1, _SHOWN * y1))
            yield Crop(key, part, _png(piece, number), x1 - x0)


def whole(key: str, picture: Image.Image) -> Crop:
    side, width = _WHOLE_PAGE
    picture.thumbnail((side, side))
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=45, optimize=True)
    image = blocks.Image("jpeg", data.getvalue(), *picture.size, "A whole scanned page")
    return Crop(key, "", image, width)


def _shares(
    boxes: Sequence[Box], printed: Mask, top: int, foot: int
) -> Iterator[tuple[str, int, int]]:
    """Each part's rows. They end where print starts again after the first gap below its boxes."""
    spans: dict[str, list[int]] = {}
    for box in sorted(boxes, key=lambda box: box.rect[1]):
        spans.setdefault(box.part, []).extend(map(round, box.rect[1::2]))
    *others, last = spans or [""]
    for part, following in zip(others, list(spans)[1:], strict=True):
        below = max(spans[part])
        rows = below + np.flatnonzero(printed[below : min(spans[following]) + 1].any(axis=1))
        after_gaps = rows[np.diff(rows, prepend=below) >= _PART_GAP]
        bottom = int(after_gaps[0]) if after_gaps.size else below
        yield part, top, bottom
        top = bottom
    yield last, top, foot


def _around(wanted: Mask, printed: Mask) -> Iterator[tuple[int, int, int, int]]:
    """A rectangle round each run of wanted rows, which cuts through no line of print if it can."""
    height, width = wanted.shape
    rows, clutter = np.flatnonzero(wanted.any(axis=1)), printed.sum(axis=1) // 12

    def clear(row: int, step: int) -> int:
        near = np.clip(row + step * np.arange(_PAD // 2, 2 * _PAD), 0, height - 1)
        return int(near[clutter[near].argmin()])

    for run in np.split(rows, np.flatnonzero(np.diff(rows) > _APART) + 1) if rows.size else ():
        top, bottom = clear(run[0], -1), clear(run[-1], 1) + 1
        columns = np.flatnonzero(wanted[top:bottom].any(axis=0))
        left, right = int(columns[0]), int(columns[-1])
        if left < _MARGIN + _LABEL:  # so that lines of print keep their start
            left = min(left, _MARGIN + _PAD)
        yield max(left - _PAD, 0), top, min(right + _PAD, width), bottom


def _blank(layout: Layout, number: int, size: tuple[int, int]) -> Image.Image:
    import pypdfium2  # slow to import

    with closing(pypdfium2.PdfDocument(layout.pdf)) as document:
        page: Image.Image = document[number - 1].render(scale=_SHOWN, grayscale=True).to_pil()
        return page.resize(size, Image.Resampling.NEAREST).convert("L")


def _darkest(picture: Image.Image) -> NDArray[Any]:
    """In each square point."""
    pixels, steps = np.asarray(picture), range(_SHOWN)
    return np.asarray(np.min([pixels[y::_SHOWN, x::_SHOWN] for y in steps for x in steps], axis=0))


def _spread(mask: Mask, by: int) -> Mask:
    for axis in (0, 1):
        mask = np.asarray(np.any([np.roll(mask, n, axis) for n in range(-by, by + 1)], axis=0))
    return mask


def _without_specks(dark: Mask) -> Mask:
    shares = Image.fromarray(dark.astype(np.float32)).reduce(_CELL)
    is_written = np.asarray(shares) * _CELL**2 > _SPECK
    height, width = dark.shape
    kept: Mask = dark & is_written.repeat(_CELL, 0).repeat(_CELL, 1)[:height, :width]
    return kept


def _png(piece: Image.Image, number: int) -> blocks.Image:
    few = piece.point([min(grey * (_GREYS - 1) // _PAPER, _GREYS - 1) for grey in range(256)])
    few.putpalette([255 * level // (_GREYS - 1) for level in range(_GREYS) for _ in "rgb"])
    data = io.BytesIO()
    few.save(data, "PNG", bits=4)
    return blocks.Image("png", data.getvalue(), *piece.size, f"Handwriting from page {number}")
