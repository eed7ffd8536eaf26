"""Says which digit each glyph is, by weighing two models that go wrong in different ways."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from mlexam.scanner import classifier, recogniser
from mlexam.scanner.aligning import Array
from mlexam.scanner.classifier import CLASSES, OTHER, STROKE
from mlexam.scanner.glyphs import Glyph, are_two_lines, cuts, is_struck, joined
from mlexam.scanner.ink import Mark, drawn

SIGNS = "0123456789" + OTHER
_LOOK_ALIKES = {"0": "OoD", "1": "lI|/", "2": "Zz", "5": "Ss", "6": "b", "9": "gq"}
TALL, GAP = 34, 8  # pixels, in the line that the recogniser is given


def chances(glyphs: Sequence[Mark]) -> Array:
    """A row for each glyph, with the chance of each of the `SIGNS`."""
    shapes = np.array([_shape(glyph) for glyph in glyphs])
    # Neither can rule a digit out. The recogniser is the more often sure and wrong.
    both = (shapes + 0.002) * (_recognised(glyphs) + 0.05)
    return np.asarray(both / both.sum(axis=1, keepdims=True))


def regrouped(line: Sequence[Glyph], expected: int) -> list[Glyph]:
    """Joins the strokes of a digit that stand side by side, and parts digits that touch.

    A looped 0 parts well into 1 and 0, so nothing is parted unless more digits are `expected`.
    """
    found: list[Glyph] = []
    for glyph in line:
        is_pair = found and not (glyph.sign or found[-1].sign)
        if is_pair and _is_one_digit(found[-1].mark, glyph.mark):
            glyph = Glyph(joined([found.pop().mark, glyph.mark]))
        found.append(glyph)
    if sum(not glyph.sign for glyph in found) >= expected:
        return found
    return [Glyph(one, sign) for mark, sign in found for one in ([mark] if sign else _parted(mark))]


def _is_one_digit(left: Mark, right: Mark) -> bool:
    if right.area.left - left.area.right > 0.15 * max(left.area.height, right.area.height):
        return False
    if are_two_lines(left, right):
        return False
    whole = joined([left, right])
    # The loop of a 9 is a good 0, but too small to be one.
    are_tall = min(left.area.height, right.area.height) > 0.65 * whole.area.height
    apart = are_tall * _shape(left)[:-1].max() * _shape(right)[:-1].max()
    return bool(_shape(whole)[:-1].max() > max(0.9, apart))


def _parted(glyph: Mark, most: int = 3) -> list[Mark]:
    """The digits that a glyph is, if it is plainly several that touch."""
    area = glyph.area
    if most == 1 or area.width < 0.7 * area.height or _shape(glyph)[-1] < 0.5 or is_struck(glyph):
        return [glyph]
    ways = [(_shape(left)[:-1].max(), left, right) for left, right in cuts(glyph)]
    best, found = 0.9, [glyph]
    for chance, left, right in sorted(ways, key=lambda way: -way[0])[:3]:
        rest = _parted(right, most - 1)
        if (chance := chance * np.prod([_shape(mark)[:-1].max() for mark in rest])) > best:
            best, found = chance, [left, *rest]
    return found


def _shape(glyph: Mark) -> Array:
    """The classifier's chance of each of the `SIGNS`."""
    found = classifier.chances(drawn([glyph]))
    found[1] += found[CLASSES.index(STROKE)]
    return np.delete(found, CLASSES.index(STROKE))


def _recognised(glyphs: Sequence[Mark]) -> Array:
    """The glyphs are set evenly in a line, so that each step of the reading belongs to one."""
    cells = [_cell(glyph) for glyph in glyphs]
    edges = np.cumsum([0, *(cell.shape[1] for cell in cells)]) + GAP
    line = np.pad(np.hstack(cells), ((0, 0), (GAP, GAP)))
    steps = recogniser.chances(line)
    folded = np.column_stack([steps[:, columns].sum(axis=1) for columns in _columns()])
    other = 1 - folded.sum(axis=1) - steps[:, 0] - steps[:, -1]
    middles = (np.arange(len(steps)) + 0.5) * line.shape[1] / len(steps)
    found = np.zeros((len(glyphs), len(SIGNS)))
    np.maximum.at(found, np.searchsorted(edges[1:-1], middles), np.column_stack([folded, other]))
    return found


def _cell(glyph: Mark) -> Array:
    picture = drawn([glyph], margin=1)
    scale = TALL / picture.shape[0]
    width = min(max(round(picture.shape[1] * scale), 2), TALL)
    scaled = cv2.resize(picture, (width, TALL), interpolation=cv2.INTER_AREA)
    above, side = (recogniser.HEIGHT - TALL) // 2, max(GAP // 2, (20 - width) // 2)
    return np.pad(scaled, ((above, above), (side, side)))


@cache
def _columns() -> list[list[int]]:
    alphabet = recogniser.alphabet()
    return [[alphabet.index(s) for s in sign + _LOOK_ALIKES.get(sign, "")] for sign in SIGNS[:-1]]
