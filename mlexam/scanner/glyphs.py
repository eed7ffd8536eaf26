"""Cuts handwriting into glyphs, and finds by their places the signs that are too small to read."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from mlexam.scanner.aligning import Array
from mlexam.scanner.ink import MM, Area, Mark, drawn

EDGE = 0.5  # where a stroke ends, as a share of its darkness


class Glyph(NamedTuple):
    """`sign` is `-`, `.` or `,` where its place says so, `?` for stray ink, and else empty."""

    mark: Mark
    sign: str = ""


def pieces(darkness: Array) -> list[Mark]:
    """The strokes that do not touch, from left to right, as if in black ink."""
    strength = np.percentile(darkness[darkness > 0], 90)
    black = np.clip(darkness * (255 / strength), 0, 255).astype(np.uint8)
    count, cores = cv2.connectedComponents((black > 255 * EDGE).astype(np.uint8))
    # A light stroke, such as a quick point, counts if it is not the rim of a darker one.
    rims = cv2.dilate(cores.astype(np.uint16), np.ones((5, 5), np.uint8))
    light = (black > 255 * EDGE * 0.6) & (rims == 0)
    more, faint = cv2.connectedComponents(light.astype(np.uint8))
    labels = np.where(cores > 0, cores, np.where(faint > 0, faint + count - 1, 0))
    places = (np.nonzero(labels == label) for label in range(1, count + more - 1))
    found = [Mark(x, y, black[y, x]) for y, x in places if x.size > 2]
    return sorted(found, key=lambda piece: piece.x.mean())


def joined(marks: Sequence[Mark]) -> Mark:
    columns = zip(*((mark.x, mark.y, mark.darkness) for mark in marks), strict=True)
    return Mark(*map(np.concatenate, columns))


def cut(mark: Mark, keep: Array) -> Mark:
    return Mark(mark.x[keep], mark.y[keep], mark.darkness[keep])


def cuts(mark: Mark) -> Iterator[tuple[Mark, Mark]]:
    """The halves of a mark at each place where it is thin, upright or leaning."""
    height = mark.area.height
    for slant in (0, 0.3):
        along = np.round(mark.x + slant * mark.y).astype(int)
        along -= along.min()
        ink = np.bincount(along)
        places = list(range(round(0.15 * height), len(ink) - round(0.15 * height)))
        for place in sorted(places, key=ink.__getitem__):
            if place in places and ink[place] < 0.3 * height:
                places = [other for other in places if abs(other - place) > 0.12 * height]
                halves = cut(mark, along < place), cut(mark, along > place)
                if all(half.x.size and half.area.height > 0.6 * height for half in halves):
                    yield halves


def is_flat(mark: Mark) -> bool:
    return mark.area.width > 1.7 * mark.area.height


def in_line(marks: Sequence[Mark]) -> list[Glyph]:
    """The glyphs of one line of writing, from left to right."""
    tallest = max(mark.area.height for mark in marks)
    bodies = _merged([mark for mark in marks if mark.area.height > 0.55 * tallest])
    height = median(body.area.height for body in bodies)
    signs: list[Glyph] = []
    for mark in (mark for mark in marks if mark.area.height <= 0.55 * tallest):
        nearest = min(range(len(bodies)), key=lambda n: _apart(mark, bodies[n]))
        sign = _small_sign(
            mark, bodies[nearest], height, is_first=mark.x.mean() < bodies[0].x.min()
        )
        has_point = any(glyph.sign in ".," for glyph in signs)
        if sign:
            signs.append(Glyph(mark, sign))
        elif _is_over(mark, bodies[nearest]) and (has_point or not _is_speck(mark, height)):
            signs.append(Glyph(mark, "?"))  # as over a digit that recurs
        elif (owner := _owner(mark, bodies, height)) is not None:
            bodies[owner] = joined([bodies[owner], mark])
        elif mark.area.height > 0.4 * height:
            bodies.append(mark)
        elif not _is_speck(mark, height):
            signs.append(Glyph(mark, "?"))
    return sorted([*map(Glyph, _merged(bodies)), *signs], key=lambda glyph: glyph.mark.x.mean())


def fractions(marks: Sequence[Mark]) -> Iterator[tuple[list[Mark], list[Mark], list[Mark]]]:
    """For each stroke that could be a fraction's bar, what is before it, over it and under it."""
    for widest in sorted(marks, key=lambda mark: -mark.area.width)[:3]:
        if not (found := _bar_in(widest)):
            continue
        bar, touching = found
        before, over, under = (list[Mark]() for _ in range(3))
        slope, level = np.polyfit(bar.x, bar.y, 1)
        for mark in [*touching, *(mark for mark in marks if mark is not widest)]:
            rise = slope * mark.x.mean() + level - mark.y.mean()
            if mark.x.mean() < bar.area.left and abs(rise) < 1.5 * MM:
                before.append(mark)
            else:
                (over if rise > 0 else under).append(mark)
        if all(half and _is_spanned(half, bar) for half in (over, under)):
            yield before, over, under


def _bar_in(mark: Mark) -> tuple[Mark, list[Mark]] | None:
    """A level line along the top or the bottom of a mark, and the digits that touch it."""
    places = np.unique(mark.x)
    if places.size < 1.5 * MM:
        return None
    columns = [mark.y[mark.x == x] for x in places]
    bare = [column.size for column in columns if np.ptp(column) < 0.8 * MM]
    if is_flat(mark) and max(map(np.ptp, columns)) < 1.3 * MM:
        return mark, []
    if max(np.ptp(columns[1]), np.ptp(columns[-2])) >= 0.8 * MM:
        return None
    for side in (np.min, np.max):
        edge = np.array([side(column) for column in columns])
        line = np.polynomial.Polynomial.fit(places, edge, 2)
        is_on = np.abs(mark.y - line(mark.x)) < median(bare) + 0.5
        if np.abs(edge - line(places)).mean() < 0.8 and is_flat(bar := cut(mark, is_on)):
            return bar, [piece for piece in _parted(cut(mark, ~is_on)) if piece.area.height > MM]
    return None


def _parted(mark: Mark) -> list[Mark]:
    if not mark.x.size:
        return []
    count, labels = cv2.connectedComponents(drawn([mark], margin=0))
    own = labels[mark.y - mark.area.top, mark.x - mark.area.left]
    return [cut(mark, own == label) for label in range(1, count)]


def is_struck(mark: Mark) -> bool:
    """Whether one straight line runs across most of a mark."""
    picture = cv2.dilate(drawn([mark]), np.ones((2, 2), np.uint8))
    length = round(0.75 * mark.area.width)
    lines = cv2.HoughLinesP(picture, 1, np.pi / 90, length // 2, minLineLength=length, maxLineGap=1)
    ends = () if lines is None else lines.reshape(-1, 4)
    return any(abs(right - left) >= length for left, _, right, _ in ends)


def is_straight(mark: Mark) -> bool:
    """Whether a mark is one stroke from top to bottom, with no flag or foot."""
    if mark.area.height < MM:
        return False
    off = mark.x - np.polynomial.Polynomial.fit(mark.y, mark.x, 2)(mark.y)
    return bool(
        np.ptp(off) < np.median(np.unique(mark.y, return_counts=True)[1]) + 0.13 * mark.area.height
    )


def lean(mark: Mark) -> float:
    """How far right a stroke goes for each step up."""
    return float(-np.polyfit(mark.y, mark.x, 1)[0])


def _is_spanned(half: Sequence[Mark], bar: Mark) -> bool:
    area = Area.around(half)
    slack = 0.6 * area.height
    is_within = area.left > bar.area.left - slack and area.right < bar.area.right + slack
    is_clear = not area.top + 0.3 * area.height < bar.y.mean() < area.bottom - 0.3 * area.height
    return is_within and is_clear and area.height > 1.5 * MM


def _small_sign(mark: Mark, digit: Mark, height: float, is_first: bool) -> str:
    """The sign that a small mark is, from where it lies beside the nearest digit."""
    area, level = mark.area, (mark.y.mean() - digit.area.top) / digit.area.height
    beside = digit.x[np.abs(digit.y - mark.y.mean()) < 0.1 * height]
    is_clear = not (beside.size and beside.min() < mark.x.mean() < beside.max())
    if is_first and is_flat(mark) and area.width > 0.2 * height and 0.15 < level < 0.85:
        return "-"
    hangs = level > 0.85 and area.bottom > digit.area.bottom and not is_flat(mark)
    if hangs and area.height > max(0.27 * height, 1.3 * area.width):
        return ","
    if is_clear and level > 0.65 and max(area.width, area.height) < 0.36 * height:
        return "."
    if hangs:
        return ","
    is_between = not digit.area.left < mark.x.mean() < digit.area.right
    if is_between and level > 0.35 and max(area.width, area.height) < 0.25 * height:
        return "." if not is_first else "?" if area.width > area.height + 1 else ""
    return ""


def _owner(mark: Mark, bodies: Sequence[Mark], height: float) -> int | None:
    """Which digit a loose stroke is part of, as the top of a 5 is."""
    for index, body in sorted(enumerate(bodies), key=lambda each: -_overlap(mark, each[1])):
        is_level = _apart(mark, body) < 0.3 * height
        is_top = is_flat(mark) and mark.y.mean() < body.area.top + 0.3 * height
        is_flag = is_top and body.x.mean() < mark.x.mean()
        if is_level and (is_flag or _overlap(mark, body) > 0.4):
            return index
    return None


def _merged(marks: Sequence[Mark]) -> list[Mark]:
    """Strokes that stand over one another are one digit, as those of a 4 are."""
    found: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: mark.x.mean()):
        if found and _overlap(found[-1], mark) > 0.6 and not are_two_lines(found[-1], mark):
            mark = joined([found.pop(), mark])
        found.append(mark)
    return found


def are_two_lines(one: Mark, other: Mark) -> bool:
    a, b = one.area, other.area
    return max(a.top, b.top) > min(a.bottom, b.bottom) and min(a.height, b.height) > 2.5 * MM


def _overlap(one: Mark, other: Mark) -> float:
    a, b = one.area, other.area
    return (min(a.right, b.right) - max(a.left, b.left)) / min(a.width, b.width)


def _apart(one: Mark, other: Mark) -> float:
    return float(other.gaps(one.area).min())


def _is_over(mark: Mark, digit: Mark) -> bool:
    rise = digit.area.top - mark.area.bottom
    return rise > 0.08 * digit.area.height and _overlap(mark, digit) > 0.8


def _is_speck(mark: Mark, height: float) -> bool:
    return max(mark.area.width, mark.area.height) < 0.18 * height
