"""Doubts what looks plain in a box, where the student has written something else about it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mlexam.records.layout import NAME, NUMBER, Box, space_of
from mlexam.records.scans import Sight
from mlexam.scanner.ink import MM, Area, Ink, Mark
from mlexam.scanner.pictures import SCALE

SHOWS_THROUGH = 35  # how dark the other side's print and ink can be, out of 255
SMALLEST = 2 * MM  # of a sign that could be an answer or a tick

_IN_WORKING = "This is empty, but there is writing in the space for its part."
_BY_OPTIONS = "There is writing beside the options."


def doubts(
    ink: Ink, sights: Mapping[Box, Sight], strays: Sequence[Mark]
) -> Iterator[tuple[Box, str]]:
    """For all the boxes of a page. `strays` are the marks that are in none of them."""
    written = [
        mark
        for mark in strays
        if mark.strength > SHOWS_THROUGH and max(mark.area.width, mark.area.height) > SMALLEST
    ]
    written = [mark for mark in written if not mark.is_dust]
    height, width = (pixels / SCALE for pixels in ink.darkness.shape)
    entries = defaultdict(list)
    for box in (box for box in sights if box.part not in (NAME, NUMBER)):
        entries[box.part, box.entry].append(box)

    def has_writing(area: Area) -> bool:
        return any(mark.share_in(area) > 0.5 for mark in written)

    for (part, _), boxes in entries.items():
        if any(sights[box].doubt for box in boxes):
            continue
        left, _, right, _ = space = space_of(part, list(sights), (width, height))
        top, bottom = min(box.rect[1] for box in boxes), max(box.rect[3] for box in boxes)
        row = ink.area((left, top, right, bottom)).grown(0, 1.5 * MM)
        if boxes[0].option is not None and has_writing(row):
            yield boxes[0], _BY_OPTIONS
        elif not any(sights[box].ink for box in boxes) and has_writing(ink.area(space)):
            yield boxes[0], _IN_WORKING
