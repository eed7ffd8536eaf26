"""A PDF from Typst as its numbered objects, which can be changed and written out again.

PDFium could do this, but it walks the whole document for each page that changes, which takes longer
than the typesetting. This reads only what Typst writes: one plain table of objects, each of
generation 0.
"""

import re
from itertools import accumulate, pairwise

_REFERENCE = re.compile(rb"(\d+) 0 R")
_IN_USE = re.compile(rb"(\d{10}) 00000 n")


class Objects:
    """Objects are found by the file's table, so no text within one can pass for another."""

    def __init__(self, pdf: bytes) -> None:
        table_at = int(pdf[pdf.rindex(b"startxref") :].split()[1])
        table, self._trailer = pdf[table_at : pdf.rindex(b"startxref")].split(b"trailer")
        starts = sorted(map(int, _IN_USE.findall(table)))
        self._head = pdf[: starts[0]]
        found = (pdf[a:b].partition(b" 0 obj\n") for a, b in pairwise([*starts, table_at]))
        self._bodies = {int(number): rest[: rest.rindex(b"\nendobj")] for number, _, rest in found}

    def __getitem__(self, number: int) -> bytes:
        return self._bodies[number]

    def __setitem__(self, number: int, body: bytes) -> None:
        self._bodies[number] = body

    def add(self, body: bytes) -> int:
        self._bodies[number := len(self._bodies) + 1] = body
        return number

    def pages(self) -> list[int]:
        [catalog] = references(self._trailer, b"Root")
        [tree] = references(self[catalog], b"Pages")
        return references(self[tree], b"Kids")

    def __bytes__(self) -> bytes:
        size = len(self._bodies) + 1
        objects = [b"%d 0 obj\n%b\nendobj\n" % (n, self[n]) for n in range(1, size)]
        *starts, table_at = accumulate(map(len, objects), initial=len(self._head))
        rows = b"".join(b"%010d 00000 n\r\n" % start for start in starts)
        table = b"xref\n0 %d\n0000000000 65535 f\r\n%b" % (size, rows)
        trailer = b"trailer" + re.sub(rb"/Size \d+", b"/Size %d" % size, self._trailer, count=1)
        return b"".join(
            [self._head, *objects, table, trailer, b"startxref\n%d\n%%%%EOF" % table_at]
        )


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
    return b"<</Length %d>>\nstream\n%b\nendstream" % (len(content), content)
