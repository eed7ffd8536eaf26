"""A small sheet with a box of every sort, for the reader's tests."""

from functools import cache

import cv2
import numpy as np
import typst

from mlexam.records.layout import Box, Layout
from mlexam.scanner.pictures import printed
from mlexam.scanner.reading import read_page

NUMBER = Box("1a", 0, None, 1, (110, 50, 230, 90))
CELLS = [Box("1b", n, None, 1, (60 + 70 * n, 140, 130 + 70 * n, 180)) for n in range(3)]
BUBBLES = [Box("1c", 0, o, 1, (40, 230 + 20 * n, 52, 242 + 20 * n)) for n, o in enumerate("ABC")]
FORMULA = Box("1d", 0, None, 1, (60, 330, 290, 370))
PROSE = Box("1e", 0, None, 1, (30, 410, 310, 450))
BOXES = [NUMBER, *CELLS, *BUBBLES, FORMULA, PROSE]
CONTENTS = {"1a": "number", "1b": "number", "1d": "formula", "1e": "prose"}


def _placed(box):
    left, top, right, bottom = box.rect
    size = f"width: {right - left}pt, height: {bottom - top}pt"
    shape = f"rect({size}, stroke: 0.7pt, radius: {50 if box.option else 0}%)"
    words = f"Option {box.option}" if box.option else "" if box.entry else "Find the value."
    x, y = (right + 6, top + 2) if box.option else (left, top - 12)
    return f"#place(dx: {left}pt, dy: {top}pt, {shape})#place(dx: {x}pt, dy: {y}pt)[{words}]"


@cache
def layout():
    source = "#set page(width: 340pt, height: 480pt, margin: 0pt)\n" + "".join(map(_placed, BOXES))
    pdf, none = typst.compile(source.encode(), ignore_system_fonts=True), (0, 0, 0, 0)
    return Layout(1, "7KQ2-M9XD", tuple(BOXES), "3F9A1C", 1, (340, 480), (none,) * 4, none, (), pdf)


def blank():
    return printed(layout().pdf, 1)


def curled(page, seed=0):
    """As a photo is once flattened: soft, noisy, and up to four pixels out."""
    y, x = np.indices(page.shape, np.float32)
    across, down = 4 * np.sin(y / 400 + seed), 4 * np.cos(x / 400 + seed)
    bent = cv2.remap(page, x + across, y + down, cv2.INTER_LINEAR, borderValue=255)
    noise = np.random.default_rng(seed).normal(-6, 5, page.shape)
    return (cv2.GaussianBlur(bent, (0, 0), 0.9) + noise).clip(0, 255).astype(np.uint8)


def seen(page, seed=0):
    return dict(zip(BOXES, read_page(curled(page, seed), blank(), BOXES, CONTENTS), strict=True))
