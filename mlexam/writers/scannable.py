"""Makes a typeset exam into a sheet that can be scanned: finds its boxes, and stamps its pages."""

import base64
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from string import digits

from mlexam.records.exam import Exam
from mlexam.records.layout import FORMAT, NAME, NUMBER, Box, Layout, Tag
from mlexam.writers import bubbles, stamps
from mlexam.writers.pdf_objects import Objects, numbers, references, stream

_SPOT = re.compile(rb"/URI\(mlexam:(\w+)/(\d+)/(\d*)\)")  # as typst/answers.typ writes it
_FORMULAS = "formulas"  # the link at the top of an appended formula sheet


def scannable(typeset: bytes, exam: Exam) -> Layout:
    document = Objects(typeset)
    pages = document.pages()
    width, height = (round(edge, 2) for edge in numbers(document[pages[0]], b"MediaBox")[2:])
    options = {id: bubbles.options(part.form) for id, part in exam.parts()}
    options |= {NAME: (), NUMBER: tuple(digits), _FORMULAS: ()}
    order = {part: place for place, part in enumerate(options)}
    found = sorted(_boxes(document, height, options), key=lambda box: (order[box.part], box.entry))
    first_appended = next((box.page for box in found if box.part == _FORMULAS), len(pages) + 1)
    corners, qr = stamps.corners(width, height), stamps.qr(height)
    digest = hashlib.sha256(typeset + repr((corners, qr)).encode()).digest()
    id = base64.b32encode(digest)[:6].decode()
    for number, page in enumerate(pages, 1):
        stamp = document.add(stream(stamps.drawing(Tag(exam.code, id, 0, number), width, height)))
        unlinked = re.sub(rb"/Annots\[[^]]*\]", b"", document[page])
        document[page] = re.sub(rb"/Contents (\d+ 0 R)", rb"/Contents[%d 0 R \1]" % stamp, unlinked)
    return Layout(
        format=FORMAT,
        exam=exam.code,
        boxes=tuple(box for box in found if box.part not in (NAME, NUMBER, _FORMULAS)),
        id=id,
        pages=len(pages),
        size=(width, height),
        corners=corners,
        qr=qr,
        signature=tuple(box for box in found if box.part in (NAME, NUMBER)),
        pdf=bytes(document),
        appended=len(pages) + 1 - first_appended,
    )


def numbered_copy(layout: Layout, copy: int) -> bytes:
    """The sheet as it was printed, with a copy's number in each page's code and footer."""
    document = Objects(layout.pdf)
    pages = document.pages()
    for number, page in enumerate(pages, 1):
        stamp, _ = references(document[page], b"Contents")
        tag = Tag(layout.exam, layout.id, copy, number)
        document[stamp] = stream(stamps.drawing(tag, *layout.size))
    for resources in {one for page in pages for one in references(document[page], b"Resources")}:
        document[resources] = document[resources].replace(b"/Font<<", b"/Font<<" + stamps.FONT)
    return bytes(document)


def _boxes(document: Objects, height: float, options: Mapping[str, Sequence[str]]) -> Iterator[Box]:
    """The boxes that the document's links stand for."""
    for number, page in enumerate(document.pages(), 1):
        for link in references(document[page], b"Annots"):
            [(part, entry, index)] = _SPOT.findall(document[link])
            x0, y0, x1, y1 = numbers(document[link], b"Rect")
            rect = (round(x0, 2), round(height - y1, 2), round(x1, 2), round(height - y0, 2))
            option = options[part.decode()][int(index)] if index else None
            yield Box(part.decode(), int(entry), option, number, rect)
