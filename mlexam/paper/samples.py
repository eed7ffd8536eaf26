"""Scans of sheets that nobody has sat, for trying the paper path before an exam."""

import io
from collections.abc import Iterator, Sequence
from random import Random

from PIL import Image

from mlexam import answers
from mlexam.paper.folder import Folder
from mlexam.records import layout
from mlexam.records.exam import Part
from mlexam.scanner import simulating
from mlexam.scanner.pictures import SCALE, Grey

MAX_SHEETS = 20
SLIPS = 0.2  # the share of parts with a known slip in which it is made


def sample_scans(folder: Folder) -> Iterator[tuple[str, bytes]]:
    """A file from a sheet feeder for each of the first sheets, by its name."""
    codes = [sheet.code for sheet in folder.sheets()] or [folder.first_code]
    for number, code in enumerate(codes[:MAX_SHEETS], 1):
        rng, written = Random(code), {}
        for id, part in folder.exam(code).parts():
            is_slip = part.slips and rng.random() < SLIPS
            written[id] = entries(part, rng.choice(part.slips).value if is_slip else part.key)
        pages = simulating.fill(layout.load(folder.layout_file(code)), written, code)
        fed = [simulating.scanned(page, code, upside_down=number % 4 == 0) for page in pages]
        yield f"sample-scan-{number}.pdf", as_pdf(fed)


def entries(part: Part, answer: str) -> list[simulating.Entry]:
    """What goes in each of a part's boxes or rows of bubbles, for an answer in the grammar."""
    if part.is_written:
        return ["some words"]
    form, kind = part.form, answers.KINDS[part.form.kind]
    read = answers.read_key(form.kind, answer, form.options)
    if read.names:
        return [*read.names] if kind.has_entries else [set(read.names)]
    if not read.numbers:  # a formula, or the empty set
        return [read.text]
    return [str(x) if x.denominator < 100 else f"{float(x):.4g}" for x in read.numbers]


def as_pdf(pages: Sequence[Grey]) -> bytes:
    data, (first, *rest) = io.BytesIO(), map(Image.fromarray, pages)
    first.save(data, "PDF", save_all=True, append_images=rest, resolution=72 * SCALE)
    return data.getvalue()
