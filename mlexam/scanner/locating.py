"""Finds a sheet's page in a scan or a photo, and lays it flat on the page as it was printed."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from mlexam.records.layout import Layout, Rect, Tag
from mlexam.scanner import straightening
from mlexam.scanner.pictures import SCALE, Grey, Points, evened, halved

_TOLERANCE = 12 * SCALE  # how far a curled page's code may be from where its corners put it
_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_MOST_TRIED = 3
_CANDIDATES = 6  # squares for each corner


class Found(NamedTuple):
    """`corners` are those of the code in the picture, clockwise from its own top left."""

    tag: Tag
    corners: Points


def find_tags(picture: Grey) -> list[Found]:
    """One for each page in the picture. The later tries are for dim, soft or grainy ones."""
    for version in _versions(picture):
        found = {
            tag: Found(tag, _points(code.position) * picture.shape[0] / version.shape[0])
            for code in zxingcpp.read_barcodes(version, formats=_QR)
            if (tag := Tag.read(code.text))
        }
        found = {tag: one for tag, one in found.items() if _is_on_this_side(picture, one.corners)}
        if found:
            return [found[tag] for tag in sorted(found)]
    return []


def is_empty(picture: Grey) -> bool:
    """Whether it is a back with nothing on it but dust, its edges and what shows through."""
    height, width = picture.shape
    middle = evened(picture)[height // 25 : -height // 25, width // 25 : -width // 25]
    if not middle.size or np.median(picture) < 100:
        return False
    ink = (cv2.blur(middle, (3, 3)) < 190).astype(np.uint8)
    areas = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_AREA]
    return not any(areas > middle.size / 40_000)


def flatten(picture: Grey, code: Points | None, layout: Layout, blank: Grey) -> Grey | None:
    """The page on the pixels of `blank`, or None if its print cannot be matched to that."""
    marks = np.array([_corners(rect).mean(axis=0) for rect in layout.corners])
    squares = _squares(picture)
    if code is None:
        guesses = _by_marks(squares, marks)
    else:
        guesses = _by_code(squares, marks, code, _corners(layout.qr))
    for guess in guesses:
        if (page := straightening.straightened(picture, guess, blank)) is not None:
            return page
    return None


def is_in_view(page: Grey, blank: Grey, rect: Rect) -> bool:
    """Whether a box's own print is on a flattened page. A fold or a glare would look blank."""
    left, top, right, bottom = (round(edge * SCALE) for edge in rect)
    around = np.s_[max(top - 6, 0) : bottom + 6, max(left - 6, 0) : right + 6]
    printed, darkest = blank[around] < 170, cv2.erode(page[around], np.ones((9, 9)))
    return not printed.any() or bool(np.mean(darkest[printed] < 232) > 0.85)


def _is_on_this_side(picture: Grey, corners: Points) -> bool:
    """A code can be read even where it only shows through from the other side of the paper."""
    x, y, width, height = cv2.boundingRect(corners.clip(0).astype(np.int32))
    dark, light = np.percentile(picture[y : y + height, x : x + width], (10, 90))
    return bool(dark < 0.7 * light)


def _versions(picture: Grey) -> Iterator[Grey]:
    yield picture
    even = evened(picture)
    yield np.asarray(cv2.GaussianBlur(even, (0, 0), 1))
    large = cv2.resize(even, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC)
    yield np.asarray(cv2.addWeighted(large, 2.5, cv2.blur(large, (11, 11)), -1.5, 0))


def _points(position: zxingcpp.Position) -> Points:
    corners = (position.top_left, position.top_right, position.bottom_right, position.bottom_left)
    return np.array([(corner.x, corner.y) for corner in corners], np.float32)


def _corners(rect: Rect) -> Points:
    left, top, right, bottom = (edge * SCALE for edge in rect)
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


def _squares(picture: Grey) -> Points:
    """The centres of the solid, roughly square spots that could be corner marks."""
    half = evened(halved(picture))
    least = max(3, min(half.shape) // 170)
    dark = cv2.morphologyEx((half < 150).astype(np.uint8), cv2.MORPH_OPEN, np.ones((least,) * 2))
    centres = []
    for outline in cv2.findContours(dark, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (a, b), _ = cv2.minAreaRect(outline)
        is_sized = 1.3 * least <= min(a, b) and max(a, b) <= min(8 * least, 2 * min(a, b))
        if is_sized and cv2.contourArea(outline) > 0.7 * a * b:
            centres.append(centre)
    # An opening with an even kernel moves a spot by one pixel.
    return np.array(centres, np.float32).reshape(-1, 2) * 2 - 2 * (least % 2 == 0)


def _by_code(squares: Points, marks: Points, code: Points, printed: Points) -> Iterator[Points]:
    """Maps from the page to the picture that put the code where it is, the likeliest first.

    One mark may be hidden by a staple, a fold or a thumb.
    """
    rough = np.linalg.lstsq(np.c_[printed, np.ones(4)], code)[0]
    zoom = np.sqrt(abs(np.linalg.det(rough[:2])))
    near = []
    for mark in marks:
        distances = np.linalg.norm(squares - np.r_[mark, 1] @ rough, axis=1)
        reach = zoom * (0.35 * np.linalg.norm(mark - printed.mean(axis=0)) + 3 * _TOLERANCE)
        near.append([i for i in np.argsort(distances)[:_CANDIDATES] if distances[i] < reach])
    for used in (4, 3):
        guesses = []
        for corners in map(list, combinations(range(4), used)):
            for chosen in map(list, product(*(near[corner] for corner in corners))):
                if len(set(chosen)) < used:
                    continue
                known, seen = marks[corners], squares[chosen]
                if used < 4:
                    known, seen = np.r_[known, printed], np.r_[seen, code]
                guess = cv2.findHomography(known, seen)[0]
                if guess is None:
                    continue
                error = np.abs(cv2.perspectiveTransform(printed[None], guess)[0] - code).max()
                if error < _TOLERANCE * zoom:
                    # The marks are outside anything else that is printed or filled in.
                    size = cv2.contourArea(cv2.convexHull(squares[chosen]))
                    guesses.append((size / (1 + error / (_TOLERANCE * zoom)), guess))
        guesses.sort(key=lambda pair: -pair[0])
        yield from (np.asarray(guess, float) for _, guess in guesses[:_MOST_TRIED])


def _by_marks(squares: Points, marks: Points) -> Iterator[Points]:
    """With no code to go by: the four outermost squares, each way up."""
    hull = np.asarray(cv2.convexHull(squares) if len(squares) else [], np.float32).reshape(-1, 2)
    fours = [hull[list(four)] for four in combinations(range(len(hull[:16])), 4)]
    for outer in sorted(fours, key=cv2.contourArea)[-1:]:
        for turns in range(4):
            yield np.asarray(cv2.getPerspectiveTransform(marks, np.roll(outer, turns, axis=0)))
