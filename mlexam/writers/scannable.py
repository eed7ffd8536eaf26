"""Makes a typeset exam into a sheet that can be scanned: finds its boxes, and stamps its pages."""

import base64
import ctypes
import hashlib
import io
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from string import digits

import pypdfium2
from pypdfium2 import raw

from mlexam.records.exam import Exam
from mlexam.records.layout import FORMAT, NAME, NUMBER, Box, Layout, Tag
from mlexam.writers import bubbles, stamps

_SPOT = re.compile(r"mlexam:(\w+)/(\d+)/(\d*)")  # as templates/typst/answers.typ writes it
_FILE_ID = re.compile(rb"/ID\[(.*)<([0-9A-F]{32})>\]", re.DOTALL)

_pdfium = threading.Lock()  # it may be used by only one thread at a time


def scannable(typeset: bytes, exam: Exam) -> Layout:
    options = {id: bubbles.options(part.form) for id, part in exam.parts()}
    options |= {NAME: (), NUMBER: tuple(digits)}
    order = {part: place for place, part in enumerate(options)}
    with _pdfium, closing(pypdfium2.PdfDocument(typeset)) as document:
        pages = list(document)
        width, height = pages[0].get_size()
        found = [box for n, page in enumerate(pages, 1) for box in _take_boxes(page, n, options)]
        found.sort(key=lambda box: (order[box.part], box.entry))
        corners, qr = stamps.corners(width, height), stamps.qr(height)
        digest = hashlib.sha256(typeset + repr((corners, qr)).encode()).digest()
        id = base64.b32encode(digest)[:6].decode()
        for number, page in enumerate(pages, 1):
            stamps.add_corners(page)
            stamps.add_tag(page, Tag(exam.code, id, 0, number))
            page.gen_content()
        pdf = _saved(document, digest)
    return Layout(
        format=FORMAT,
        exam=exam.code,
        boxes=tuple(box for box in found if box.part not in (NAME, NUMBER)),
        id=id,
        pages=len(pages),
        size=(round(width, 2), round(height, 2)),
        corners=corners,
        qr=qr,
        signature=tuple(box for box in found if box.part in (NAME, NUMBER)),
        pdf=pdf,
    )


def _take_boxes(
    page: pypdfium2.PdfPage, number: int, options: Mapping[str, Sequence[str]]
) -> Iterator[Box]:
    """The boxes that the page's links stand for. The links are removed."""
    height, area, address = page.get_height(), raw.FS_RECTF(), ctypes.create_string_buffer(64)
    while raw.FPDFPage_GetAnnotCount(page):
        note = raw.FPDFPage_GetAnnot(page, 0)
        raw.FPDFAnnot_GetRect(note, area)
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(note))
        raw.FPDFAction_GetURIPath(page.pdf, action, address, len(address))
        raw.FPDFPage_CloseAnnot(note)
        raw.FPDFPage_RemoveAnnot(page, 0)
        spot = _SPOT.fullmatch(address.value.decode())
        assert spot, "a sheet has no other links"
        part, entry, index = spot.groups()
        edges = (area.left, height - area.top, area.right, height - area.bottom)
        left, top, right, bottom = (round(edge, 2) for edge in edges)
        option = options[part][int(index)] if index else None
        yield Box(part, int(entry), option, number, (left, top, right, bottom))


def _saved(document: pypdfium2.PdfDocument, digest: bytes) -> bytes:
    """PDFium ends a file with a random id, and the same sheet should give the same bytes."""
    buffer = io.BytesIO()
    document.save(buffer)
    body, mark, trailer = buffer.getvalue().rpartition(b"trailer")
    fixed = b"/ID[<%b><%b>]" % ((digest[:16].hex().encode(),) * 2)
    return body + mark + _FILE_ID.sub(fixed, trailer)
