"""Reads a handwritten number or formula from its ink."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from mlexam.records.scans import Sight
from mlexam.scanner import digits, glyphs, recogniser
from mlexam.scanner.aligning import Array
from mlexam.scanner.classifier import OTHER
from mlexam.scanner.glyphs import Glyph
from mlexam.scanner.ink import MM, Area, Mark, drawn

SURE = 0.65  # the least chance at which a digit is taken as read
MOST_PIECES = 40  # more ink than this is no single number

UNCLEAR = "A digit is hard to read."
NOT_PLAIN = "It is not a plain number, or is crossed out or written over."
STRAY = "Some of the ink is not part of the reading."
DROPPED = "A minus sign or a point may have been missed."
APART = "There may be two answers."
UNEVEN = "The digits are not in one line."
COMMA = "The comma may mark thousands or decimals."

_PLAIN = re.compile(r"-?(\d*[.,])?\d+(/-?(\d*[.,])?\d+)?")


def read(darkness: Array) -> Sight:
    pieces = glyphs.pieces(darkness)
    if not 0 < len(pieces) <= MOST_PIECES:
        return Sight(ink=True, doubt=NOT_PLAIN)
    stacked = next(glyphs.fractions(pieces), None)
    return _fraction(*stacked) if stacked else _line(pieces)


def read_formula(darkness: Array) -> Sight:
    pieces = glyphs.pieces(darkness)
    text = _as_seen(pieces) if pieces else ""
    return Sight(ink=True, text=text.replace("×", "x"))


def _fraction(before: list[Mark], over: list[Mark], under: list[Mark]) -> Sight:
    top, bottom = _line(over, is_half=True), _line(under, is_half=True)
    is_negative = len(before) == 1 and glyphs.is_flat(before[0])
    text = "-" * is_negative + f"{top.text}/{bottom.text}"
    stray = STRAY if before and not is_negative else ""
    odd = "" if _PLAIN.fullmatch(text) else NOT_PLAIN
    return Sight(ink=True, text=text, doubt=top.doubt or bottom.doubt or stray or odd)


def _line(pieces: list[Mark], is_half: bool = False) -> Sight:
    seen = _as_seen(pieces)
    line = digits.regrouped(glyphs.in_line(pieces), len(re.findall(r"[\w/|]", seen)))
    bodies = [glyph.mark for glyph in line if not glyph.sign]
    chances = digits.chances(bodies)
    best = (digits.SIGNS[index] for index in chances.argmax(axis=1))
    signs = [glyph.sign or next(best) for glyph in line]
    if not is_half and (slash := _slash(line, signs)):
        signs[slash] = "/"
    text = "".join(signs).removesuffix(".")
    if any(glyph.sign == OTHER for glyph in line):
        return Sight(ink=True, text=seen, doubt=STRAY)
    if not _PLAIN.fullmatch(text) or re.search(r"[%√^=]|\(.*\)", seen):
        return Sight(ink=True, text=seen, doubt=NOT_PLAIN)
    doubts = {
        UNCLEAR: chances.max(axis=1).min() < SURE,
        DROPPED: _has_dropped_a_sign(text, seen),
        COMMA: re.search(r"[1-9]\d*,\d{3}\b", text),
    }
    doubt = next((doubt for doubt, holds in doubts.items() if holds), _misplaced(line))
    return Sight(ink=True, text=text.replace(",", "."), doubt=doubt)


def _has_dropped_a_sign(text: str, seen: str) -> bool:
    """A minus or a point that touches a digit is no glyph, but the recogniser may see it."""
    signs = (r"^-", r"\d[.,]\d")
    is_dropped = any(re.search(sign, seen) and not re.search(sign, text) for sign in signs)
    return is_dropped or bool(re.match(r"-?0\d", text))


def _slash(line: Sequence[Glyph], signs: Sequence[str]) -> int | None:
    """Which of the strokes that were read as 1 is a slash: one between numbers, that leans."""
    leans = {
        index: glyphs.lean(glyph.mark)
        for index, glyph in enumerate(line)
        if signs[index] == "1" and glyphs.is_straight(glyph.mark)
    }
    between = [
        index
        for index in leans
        if re.fullmatch(
            r".*\d/-?([1-9]|0[.,]).*", "".join([*signs[:index], "/", *signs[index + 1 :]])
        )
    ]
    if not between:
        return None
    slash = max(between, key=leans.__getitem__)
    ones = [lean for index, lean in leans.items() if index != slash]
    # Few answers have both a point and a slash.
    least = 0.6 if {".", ","} & set(signs) else 0.12
    return slash if leans[slash] > max([least, *(lean + 0.08 for lean in ones)]) else None


def _misplaced(line: Sequence[Glyph]) -> str:
    """Why digits that read well may still not be one number, as with a power or a list."""
    areas = [glyph.mark.area for glyph in line if not glyph.sign]
    height = median(area.height for area in areas)
    gaps = (b.mark.area.left - a.mark.area.right for a, b in pairwise(line) if a.sign != "-")
    if any(gap > 0.65 * height for gap in gaps):
        return APART
    for one, other in pairwise(areas):
        if abs(one.bottom - other.bottom) > 0.4 * max(one.height, other.height):
            return UNEVEN
    return UNCLEAR if height < 1.5 * MM else ""


def _as_seen(pieces: Sequence[Mark]) -> str:
    """What the recogniser makes of a line, with its whole alphabet to choose from."""
    margin = Area.around(pieces).height // 6
    line = np.pad(drawn(list(pieces), margin), ((0, 0), (margin, margin)))
    text = re.sub("[−–—一]", "-", recogniser.likeliest(recogniser.chances(line)))
    return re.sub("[^ -~α-ω√×·²³]", "", text)
