"""A PDF from Typst as its numbered objects, whose changes are appended as an incremental update.

PDFium could do this, but it walks the whole document for each page that changes, which takes longer
than the typesetting. This reads only what it and Typst write: plain tables of objects, each of
generation 0.
"""

import re
import zlib
from collections.abc import Iterator

_REFERENCE = re.compile(rb"(\d+) 0 R")
_SUBSECTION = re.compile(rb"(\d+) (\d+)\n")
_SIZE = re.compile(rb"/Size (\d+)(?:/Prev (\d+))?")
_ROW = b"%010d 00000 n\r\n"
_ROW_LENGTH = len(_ROW % 0)


class Objects:
    """Objects are found by the file's tables, so no text within one can pass for another."""

    def __init__(self, pdf: bytes) -> None:
        self._pdf = pdf
        end = pdf.rindex(b"startxref")
        self._table_at = int(pdf[end:].split()[1])
        self._trailer = pdf[pdf.index(b"trailer", self._table_at) : end]
        self._subsections = list(_subsections(pdf, self._table_at))
        self._size = max(numbers.stop for numbers, _ in self._subsections)
        self._changed: dict[int, bytes] = {}

    def __getitem__(self, number: int) -> bytes:
        """An object that is not a stream, since one of those could hold any bytes."""
        if number in self._changed:
            return self._changed[number]
        listed, rows_at = next(one for one in self._subsections if number in one[0])
        row = rows_at + _ROW_LENGTH * (number - listed.start)
        start = self._pdf.index(b"\n", int(self._pdf[row : row + 10])) + 1
        return self._pdf[start : self._pdf.index(b"\nendobj", start)]

    def __setitem__(self, number: int, body: bytes) -> None:
        self._changed[number] = body

    def add(self, body: bytes) -> int:
        self._changed[self._size] = body
        self._size += 1
        return self._size - 1

    def pages(self) -> list[int]:
        [catalog] = references(self._trailer, b"Root")
        [tree] = references(self[catalog], b"Pages")
        return references(self[tree], b"Kids")

    def __bytes__(self) -> bytes:
        objects, table = [], [b"xref\n0 1\n0000000000 65535 f\r\n"]
        at = len(self._pdf) + 1
        for number, body in sorted(self._changed.items()):
            table.append(b"%d 1\n%b" % (number, _ROW % at))
            objects.append(b"%d 0 obj\n%b\nendobj\n" % (number, body))
            at += len(objects[-1])
        trailer = _SIZE.sub(b"/Size %d/Prev %d" % (self._size, self._table_at), self._trailer, 1)
        return b"".join(
            [self._pdf, b"\n", *objects, *table, trailer, b"startxref\n%d\n%%%%EOF" % at]
        )


def _subsections(pdf: bytes, table_at: int) -> Iterator[tuple[range, int]]:
    """The numbers in each part of a table and of those before it, and where their rows start."""
    at = table_at + len(b"xref\n")
    while found := _SUBSECTION.match(pdf, at):
        first, count = map(int, found.groups())
        yield range(first, first + count), found.end()
        at = found.end() + _ROW_LENGTH * count
    size = _SIZE.search(pdf, at)
    if size and size[2]:
        yield from _subsections(pdf, int(size[2]))


def references(body: bytes, key: bytes) -> list[int]:
    """The objects that a key of a dictionary refers to.

    >>> references(b"<</Parent 1 0 R/Annots[7 0 R 9 0 R]>>", b"Annots")
    [7, 9]
    """
    found = re.search(rb"/%b( \d+ 0 R|\[[\d R]*\])" % key, body)
    return list(map(int, _REFERENCE.findall(found[1]))) if found else []


def numbers(body: bytes, key: bytes) -> list[float]:
    """The array of numbers that a dictionary has for a key."""
    return list(map(float, body.partition(b"/%b[" % key)[2].partition(b"]")[0].split()))


def stream(content: bytes) -> bytes:
    """Packed quickly here, or else PDFium would pack it slowly when it joins the sheets."""
    packed = zlib.compress(content, level=1, wbits=11)
    return b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(packed), packed)
