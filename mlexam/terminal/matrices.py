"""Sets the matrices in a line of plain text as matrices, a row to a line."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

_MATRIX = re.compile(r"(\[[^\[\]]+; [^\[\]]+\])")
_COMMA = re.compile(r", (?![^()]*\))")  # and not within a cell's own brackets


def laid_out(line: str, width: int) -> list[str]:
    """A matrix that is too wide stays on one line, where it can wrap.

    >>> print(*laid_out("A = [1, −20; 3/4, 5] here", 30), sep="\\n")
    A = [   1  −20 ] here
        [ 3/4    5 ]
    """
    pieces = list(_pieces(line, width))
    if all(len(piece) == 1 for piece in pieces):
        return [line]
    bands: list[list[list[str]]] = [[]]
    for piece in pieces:
        if bands[-1] and sum(cell_len(one[0]) for one in (*bands[-1], piece)) > width:
            bands.append([])
        bands[-1].append(piece)
    lines: list[str] = []
    for band in bands:
        height = max(map(len, band))
        lines += [""] * bool(lines and (height > 1 or lines[-1].endswith("]")))
        columns = (_centred(piece, height) for piece in band)
        lines += ("".join(row).rstrip() for row in zip(*columns, strict=True))
    return lines


def _pieces(line: str, width: int) -> Iterator[list[str]]:
    """Each word and each matrix, as its lines."""
    for index, text in enumerate(_MATRIX.split(line)):
        rows = [_COMMA.split(row) for row in text[1:-1].split("; ")]
        if index % 2 and len({*map(len, rows)}) == 1:
            widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
            if sum(widths) + 2 * len(widths) + 2 <= width:
                yield [f"[ {'  '.join(map(_right, row, widths))} ]" for row in rows]
                continue
        yield from ([word] for word in re.findall(r"\S+\s*|\s+", text))


def _right(cell: str, width: int) -> str:
    return " " * (width - cell_len(cell)) + cell


def _centred(piece: list[str], height: int) -> list[str]:
    space, above = " " * cell_len(piece[0]), (height - len(piece)) // 2
    return [space] * above + piece + [space] * (height - len(piece) - above)
