"""Holds a layout to the pixels of its PDF. `python -m tests.writers.printed N` tries N draws."""

import sys
from collections import defaultdict

import numpy as np
import pypdfium2
import zxingcpp
from msgspec.structs import replace
from PIL import Image, ImageFilter

from mlexam.answers import KINDS
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_exam
from mlexam.families import registry
from mlexam.records.layout import Tag
from mlexam.writers.pdf import exam_layout
from tests.layout import MM

SCALE = 3  # pixels to a point
LINE = 0.9  # points either side of an edge, within which its line must be
CLEAR = 1.2 * MM


def tags(pdf):
    """What each page's code says in a small, tilted, blurred and grainy photo, or None."""
    found = []
    for page in pypdfium2.PdfDocument(pdf):
        width, height = page.get_size()
        corner = page.render(150 / 72, crop=(0, 0, width - 160, height - 160), grayscale=True)
        photo = corner.to_pil().rotate(7, Image.BILINEAR, fillcolor=255)
        greys = 50 + 0.6 * np.asarray(photo.filter(ImageFilter.GaussianBlur(1.1)))
        greys += np.random.default_rng(0).normal(0, 4, greys.shape)
        codes = zxingcpp.read_barcodes(greys.astype(np.uint8))
        found.append(Tag.read(codes[0].text) if codes else None)
    return found


def faults(layout, exam):
    """A line for each thing that is not printed as the layout says."""
    found = list(_unanswerable(layout, exam))
    written = {id for id, part in exam.parts() if part.is_written}
    for number, page in enumerate(pypdfium2.PdfDocument(layout.pdf), 1):
        ink = page.render(SCALE, grayscale=True).to_numpy().squeeze() < 225
        for mark in layout.corners:
            if not (_within(ink, mark, -LINE).all() and _is_clear(ink, mark, 2.5 * MM)):
                found.append(f"page {number}: no mark at {mark}")
        if not (all(_sides(ink, layout.qr)) and _is_clear(ink, layout.qr, 2.5 * MM)):
            found.append(f"page {number}: no code with a quiet zone")
        for box in layout.on(number):
            check = _is_room if box.part in written else _is_box
            found += [f"{box} is not as printed"] * (not check(ink, box.rect))
    expected = [Tag(exam.code, layout.id, 0, page + 1) for page in range(layout.pages)]
    return found + ["a code does not read"] * (tags(layout.pdf) != expected)


def _unanswerable(layout, exam):
    entries = defaultdict(list)
    for box in layout.boxes:
        entries[box.part].append((box.entry, box.option))
    for id, part in exam.parts():
        kind, (rows, columns) = KINDS[part.form.kind], part.form.shape
        count = len(entries[id]) if part.is_written else rows * columns if kind.has_entries else 1
        options = [*kind.options(part.form), *["{}"] * (kind.input == "members")]
        boxes, bubbles = (
            [(e, o) for e in range(count) for o in each] for each in ([None], options)
        )
        if not entries[id] or entries[id] not in (
            [bubbles] if kind.is_ticked else [boxes, bubbles]
        ):
            yield f"{id} has {entries[id]}"


def _within(ink, rect, grown):
    left, top, right, bottom = (np.array(rect) + grown * np.array([-1, -1, 1, 1])) * SCALE
    return ink[round(top) : round(bottom), round(left) : round(right)]


def _sides(ink, rect):
    """Whether ink reaches the top, the bottom, the left and the right."""
    area, band = _within(ink, rect, LINE), round(2 * LINE * SCALE)
    return [s.any() for s in (area[:band], area[-band:], area[:, :band], area[:, -band:])]


def _is_clear(ink, rect, distance):
    return _within(ink, rect, distance).sum() == _within(ink, rect, LINE).sum()


def _is_box(ink, rect):
    """An outline with nothing in it or near it. The inset keeps within a bubble's circle."""
    inset = max(2 * LINE, min(0.22 * (rect[3] - rect[1]), 3))
    is_empty = not _within(ink, rect, -inset).any()
    return all(_sides(ink, rect)) and is_empty and _is_clear(ink, rect, CLEAR)


def _is_room(ink, rect):
    """A run of lines ends with one, and a sketch's axes fill most of theirs."""
    left, _, right, bottom = rect
    area = _within(ink, rect, 0)
    is_ruled = _within(ink, (left + 2, bottom, right - 2, bottom), LINE).any(axis=0).all()
    return is_ruled or (area.any(axis=0).mean() > 0.8 and area.any(axis=1).mean() > 0.8)


def sweep(draws):
    for seed in range(draws):
        for is_choice in (False, True):
            blueprint = Blueprint(families=tuple(registry.ids()), multiple_choice=is_choice)
            exam = draw_exam(blueprint, str(seed))
            for paper in ("a4", "letter"):
                layout = exam_layout(replace(exam, paper=paper))
                found = faults(layout, exam)
                print(
                    f"{seed} {paper}: {layout.pages} pages, {len(layout.boxes)} boxes", flush=True
                )
                yield from found


if __name__ == "__main__":
    sys.exit("\n".join(sweep(int(sys.argv[1]))) or 0)
