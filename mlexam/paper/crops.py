"""Pictures of what a student wrote, cut from their pages."""

import io
from collections.abc import Sequence

from mlexam.paper.pile import Pile
from mlexam.records.layout import Box, Layout, space_of
from mlexam.records.scans import Page

_BESIDE, _ABOVE = 80, 22  # points round a box, to show a correction that stands beside it
_MARGIN = 40  # of the page, which bubbles are shown right across
_OUTLINE = (31, 119, 220)


def crop(
    pile: Pile,
    page: Page,
    layout: Layout,
    boxes: Sequence[Box],
    is_outlined: bool = False,
    with_working: bool = False,
) -> bytes:
    """A JPEG of some boxes on one page, or of all of a page that could not be lined up."""
    picture = pile.open(page.key).convert("RGB" if is_outlined else "L")
    if not page.fault:
        width, height = layout.size
        scale = picture.width / width
        lefts, tops, rights, bottoms = zip(*(box.rect for box in boxes), strict=True)
        left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
        if is_outlined:
            from PIL import ImageDraw  # the review runs without it, for typed answers

            around = [scale * edge for edge in (left - 3, top - 3, right + 3, bottom + 3)]
            ImageDraw.Draw(picture).rounded_rectangle(around, 8, outline=_OUTLINE, width=3)
        if with_working:
            left, top, right, bottom = space_of(
                boxes[0].part, layout.on(boxes[0].page), layout.size
            )
        elif any(box.option is not None for box in boxes):
            left, right = _MARGIN, width - _MARGIN
        else:
            left, right = max(left - _BESIDE, 0), min(right + _BESIDE, width)
        top, bottom = max(top - _ABOVE, 0), min(bottom + _ABOVE, height)
        picture = picture.crop((scale * left, scale * top, scale * right, scale * bottom))
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=70)
    return data.getvalue()
