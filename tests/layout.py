"""Find what a reader would see is wrong with a PDF's layout."""

import re
import unicodedata
import zlib
from math import hypot

import pypdfium2
from pypdfium2.raw import FS_MATRIX, FPDFText_GetFontSize, FPDFText_GetMatrix, FPDFText_IsGenerated

from mlexam.writers.plain import plain

MM = 72 / 25.4
# The margins of a sheet, less what a glyph's ink may overhang.
SIDE, TOP, BOTTOM = 19 * MM, 17 * MM, 19.5 * MM

_STREAM = re.compile(rb"/FlateDecode[^\n]*\nstream\n")
# A string is two bytes a glyph, written plain, escaped or in hexadecimal. Glyph 0 is the box.
_BYTE = rb"(?:\\[0-7]{3}|\\[^0-7]|[^\\()])"
_BOX = re.compile(rb"\((?:%b{2})*?\\000\\000|<(?:[0-9A-F]{4})*?0000" % _BYTE)


def page_texts(pdf: bytes) -> list[str]:
    """Each page's text, on one line and with styled letters made plain."""
    texts = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    return [" ".join(unicodedata.normalize("NFKC", text).split()) for text in texts]


def overflows(pdf: bytes) -> list[str]:
    """A line for each page that has text in its margins, and one if any glyph is missing."""
    faults = [
        f"page {number}: text outside the margins: {outside[:60]!r}"
        for number, page in enumerate(pypdfium2.PdfDocument(pdf), 1)
        if (outside := _text_outside(page))
    ]
    return faults + ["a glyph is missing"] * _has_box(pdf)


def _text_outside(page):
    text, (width, height) = page.get_textpage(), page.get_size()
    outside = ""
    for index in range(text.count_chars()):
        left, bottom, right, top = text.get_charbox(index)
        is_low = bottom < BOTTOM and not _is_footer(text, index)
        is_outside = left < SIDE or right > width - SIDE or top > height - TOP or is_low
        if is_outside and not FPDFText_IsGenerated(text, index):
            outside += text.get_text_range(index, 1).strip()
    return outside


def _is_footer(text, index):
    start = max(index - 45, 0)
    return "Exam code" in text.get_text_range(start, min(index + 9, text.count_chars()) - start)


def _has_box(pdf):
    """PDFium leaves some missing glyphs out of a page's text, so read the drawing commands."""
    streams = (zlib.decompressobj().decompress(pdf[m.end() :]) for m in _STREAM.finditer(pdf))
    return any(b" Tf " in stream and _BOX.search(stream) for stream in streams)


def smallest_glyph(pdf: bytes) -> tuple[float, str]:
    """The least size of type on any page, in points, and some text that is set in it."""
    sizes = {}
    for page in pypdfium2.PdfDocument(pdf):
        text, matrix = page.get_textpage(), FS_MATRIX()
        raw, count = text.raw, text.count_chars()
        for index in range(count):
            FPDFText_GetMatrix(raw, index, matrix)
            size = round(FPDFText_GetFontSize(raw, index) * hypot(matrix.a, matrix.b), 1)
            if size not in sizes and not FPDFText_IsGenerated(raw, index):
                sizes[size] = text.get_text_range(index, min(20, count - index))
    return min(sizes.items())


def bad_breaks(pdf: bytes, exam) -> list[str]:
    """A line for each page that holds no question, or ends with what belongs to the next."""
    pages = [re.sub(r"Exam code \S+ Page \d+ of \d+", "", page).strip() for page in page_texts(pdf)]
    headings = tuple(f"{n}. {problem.title}" for n, problem in enumerate(exam.problems, 1))
    prompts = [sorted(_letters(plain(part.prompt))) for _, part in exam.parts()]
    faults = ["page 1: only the title"] * (_letters(headings[0]) not in _letters(pages[0]))
    for number, page in enumerate(pages[:-1], 1):
        last_prompt = re.split(r"\([a-z]\) ?\[[\d.]+ points?\]", page)[1:][-1:]
        ends = {
            "nothing": not page,
            "a heading": re.sub(r" ([\d.]+ points?|continued)$", "", page).endswith(headings),
            "a prompt": any(sorted(_letters(printed)) in prompts for printed in last_prompt),
            "a colon": page.endswith(":"),
        }
        faults += [f"page {number}: ends with {what}" for what, does in ends.items() if does]
    return faults


def _letters(text):
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
