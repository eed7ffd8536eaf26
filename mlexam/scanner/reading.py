"""Reads the boxes of a page that has been flattened onto its sheet."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from mlexam.records.layout import Box
from mlexam.records.scans import Content, Sight
from mlexam.scanner import bubbles, numbers, surroundings
from mlexam.scanner.ink import MM, Area, Ink, Mark, drawn
from mlexam.scanner.pictures import Grey

# How far across and down from a box other ink matters. It is further if the box is empty, since
# the answer may be anywhere about, and a blank is seen by nobody.
BESIDE = (12 * MM, 1.5 * MM)
NEAR = (30 * MM, 7 * MM)
OVERHANG = 3 * MM  # how far writing may cross its border

cv2.setNumThreads(1)  # each core has a process, so more threads would only wait on each other


def read_page(
    page: Grey, blank: Grey, boxes: Sequence[Box], contents: Mapping[str, Content]
) -> list[Sight]:
    """What is in each box. `blank` is the page as printed, and `contents` goes by a box's part."""
    if not boxes:
        return []
    ink = Ink(page, blank)
    areas = {box: ink.area(box.rect) for box in boxes}
    owned: dict[Box | None, list[Mark]] = defaultdict(list)
    for mark in ink.marks:
        owned[_owner(mark, areas)].append(mark)
    strays = owned[None]

    sights: dict[Box, Sight] = {}
    choices: dict[tuple[str, int], dict[Box, Area]] = defaultdict(dict)
    for box, area in areas.items():
        if box.option is not None:
            choices[box.part, box.entry][box] = area
            continue
        others = [mark for mark in ink.marks if mark not in owned[box] and not mark.is_dust]
        sights[box] = _written(area, contents.get(box.part, "prose"), owned[box], strays, others)
    for choice in choices.values():
        marks = _on_bubbles(choice, owned, strays, ink.marks)
        sights.update(zip(choice, bubbles.read(ink, list(choice.values()), marks), strict=True))
    for box, doubt in list(surroundings.doubts(ink, sights, strays)):
        sights[box] = replace(sights[box], doubt=doubt)
    return [sights[box] for box in boxes]


def _owner(mark: Mark, areas: Mapping[Box, Area]) -> Box | None:
    """The box that holds most of a mark, if any holds a fair share."""
    shares = {box: mark.share_in(area) for box, area in areas.items()}
    box = max(shares, key=shares.__getitem__)
    return box if shares[box] > 0.25 else None


def _within(marks: Sequence[Mark], area: Area) -> list[Mark]:
    return [mark for mark in marks if mark.share_in(area) and not mark.is_dust]


def _written(
    area: Area, content: Content, own: list[Mark], strays: list[Mark], others: list[Mark]
) -> Sight:
    writing = [mark for mark in own if not mark.is_dust]
    intruders = _within(others, area.grown(-OVERHANG / 2, -OVERHANG / 2))
    if not writing:
        if intruders or _within(strays, area.grown(*NEAR)):
            return Sight(ink=True, doubt="The box is empty, but there is writing near it.")
        return Sight()
    if content == "prose":
        return Sight(ink=True)
    extent = Area.around(writing)
    line = extent._replace(left=round(extent.left - 4 * MM)).grown(MM, 1.5 * MM)
    points = [mark for mark in own + strays if mark.is_dust and mark.share_in(line)]
    sight = (numbers.read if content == "number" else numbers.read_formula)(drawn(writing + points))
    # What shows through from the back of the paper is much fainter than the answer.
    faintest = 0.3 * max(mark.strength for mark in writing)
    if any(m.strength > faintest for m in intruders + _within(strays, area.grown(*BESIDE))):
        return replace(sight, doubt="There is more writing beside the box.")
    runs_on = _within(others, extent.grown(1.3 * MM, -MM))
    if runs_on or any(mark.gaps(area).max() > OVERHANG for mark in writing):
        return replace(sight, doubt="The writing runs out of the box.")
    return sight


def _on_bubbles(
    choice: Mapping[Box, Area],
    owned: Mapping[Box | None, list[Mark]],
    strays: list[Mark],
    everything: list[Mark],
) -> list[list[Mark]]:
    """The marks on each bubble of a choice. One that is on none goes to the nearest."""
    areas = list(choice.values())
    marks = [
        [mark for mark in owned[box] if not mark.is_dust or mark.x.size > MM**2]
        or _within(everything, area.grown(-MM / 2, -MM / 2))
        for box, area in choice.items()
    ]
    reach = BESIDE if any(marks) else NEAR
    for stray in strays:
        is_near = any(stray.share_in(area.grown(*reach)) for area in areas)
        if is_near and not stray.is_dust and not any(stray in own for own in marks):
            marks[np.argmin([stray.gaps(area).min() for area in areas])].append(stray)
    return marks
