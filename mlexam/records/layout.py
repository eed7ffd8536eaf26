"""Where a printed sheet has its boxes. It is stored, so that later releases can read the sheet."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta

from mlexam.records import stored
from mlexam.records.base import Record
from mlexam.records.exam import Code
from mlexam.system import files

FORMAT = 1
LAYOUT = "layout.json"  # in the folder of one exam
MAX_BYTES = 100 * files.MEGABYTE
NAME, NUMBER = "name", "id"  # what stands for a part in the boxes that say whose a sheet is

Rect = tuple[float, float, float, float]  # left, top, right, bottom: points from the top left

HEAD = 150  # points at the top of the first page, where the name and the date are
_SIDE, _FOOT, _GAP = 48, 88, 6  # points: the margin, the code and a box's fringe
_TAG = re.compile(r"MX1 ([0-9A-Z]{4}-[0-9A-Z]{4}) ([0-9A-Z]{6}) (\d{1,5}) ([1-9]\d{0,3})")


class Box(Record, frozen=True):
    """Room to write in or, if it has an `option`, a bubble.

    `entry` counts a vector's or a matrix's boxes row by row, and the runs of a written answer's
    lines. `option` is what a student would type for the bubble. Pages count from 1.
    """

    part: str
    entry: int
    option: str | None
    page: int
    rect: Rect


class Layout(Record, frozen=True):
    """`id` tells one printing of an exam from another that looks different.

    Every page has the solid squares `corners`, clockwise from the top left, and a code at `qr`.
    `signature` has the box for a name, and the bubbles for each digit of an id, if there are any.
    `pdf` is the sheet as it was printed, which tells a student's ink from the printer's.
    The last `appended` of its `pages` are a formula sheet, which need not be handed in.
    """

    format: int
    exam: Code
    boxes: tuple[Box, ...]
    id: Annotated[str, Meta(pattern=r"\A[0-9A-Z]{6}\Z")]
    pages: Annotated[int, Meta(ge=1)]
    size: tuple[float, float]
    corners: tuple[Rect, Rect, Rect, Rect]
    qr: Rect
    signature: tuple[Box, ...]
    pdf: bytes
    appended: Annotated[int, Meta(ge=0)] = 0

    @property
    def questions(self) -> range:
        """The numbers of the pages that a script must have."""
        return range(1, self.pages - self.appended + 1)

    def on(self, page: int) -> list[Box]:
        return [box for box in (*self.signature, *self.boxes) if box.page == page]


class Tag(NamedTuple):
    """What a page's QR code says. `copy` is 0 unless several people get the same sheet.

    >>> Tag.read(str(Tag("7KQ2-M9XD", "3F9A1C", 17, 2)))
    Tag(exam='7KQ2-M9XD', layout='3F9A1C', copy=17, page=2)
    """

    exam: str
    layout: str
    copy: int
    page: int

    def __str__(self) -> str:
        return f"MX1 {self.exam} {self.layout} {self.copy} {self.page}"

    @staticmethod
    def read(text: str) -> "Tag | None":
        found = _TAG.fullmatch(text)
        return Tag(found[1], found[2], int(found[3]), int(found[4])) if found else None


def space_of(part: str, boxes: Sequence[Box], size: tuple[float, float]) -> Rect:
    """Where a student would write for a part, given all the boxes of its page.

    It runs from the part above to the end of its own boxes, or to the foot if it is the last.
    """
    own = [box.rect for box in boxes if box.part == part]
    others = [box.rect for box in boxes if box.part != part]
    top, bottom = min(rect[1] for rect in own), max(rect[3] for rect in own)
    above = (rect[3] + _GAP for rect in others if rect[3] <= top)
    start = max(above, default=HEAD if boxes[0].page == 1 else _SIDE)
    is_last = all(rect[1] < bottom for rect in others)
    end = max(size[1] - _FOOT, bottom) if is_last else bottom + _GAP
    return _SIDE, min(start, top), size[0] - _SIDE, end


def save(path: Path, layout: Layout) -> None:
    """A layout that was there stays beside the new one, since its sheets may have been printed."""
    if path.exists():
        earlier = load(path)
        if earlier.id == layout.id:
            return
        files.write(_beside(path, earlier.id), files.read_bytes(path, MAX_BYTES))
    files.write(path, stored.dumps(layout))


def load(path: Path) -> Layout:
    return stored.load(path, Layout, what="layout file", format=FORMAT, limit=MAX_BYTES)


def find(path: Path, id: str) -> Layout | None:
    """The layout with this id: the one at `path`, or an earlier one beside it."""
    stored_here = (load(place) for place in (path, _beside(path, id)) if place.exists())
    return next((layout for layout in stored_here if layout.id == id), None)


def _beside(path: Path, id: str) -> Path:
    return path.with_stem(f"{path.stem}-{id}")
