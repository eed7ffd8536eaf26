"""Writes static pages that show each family's card, a sample and its solution."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from mlexam.api import folders
from mlexam.errors import InputError
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.cards import checked_card
from mlexam.exam.drawing import assemble
from mlexam.exam.entries import Entry
from mlexam.families import drawing, registry
from mlexam.families.listings import Listing
from mlexam.records.topics import topic_title
from mlexam.system import parallel
from mlexam.writers import html

INDEX = "index.html"
STYLE = "gallery.css"  # it also marks a folder as a gallery's


def write_gallery(families: Sequence[Listing], course: str | None, seed: int, folder: Path) -> Path:
    """The samples are in the notation of the `course`. Gives the path of the index."""
    if not families:
        raise InputError(f"The {course} course has no family in those topics.")
    ordered = sorted(families, key=lambda one: (registry.topic_order(one.topic), one.topic))
    names = [f"families/{family.id}.html" for family in ordered]
    _refuse_other_files(folder, [INDEX, *names])
    rows = zip([None, *ordered[:-1]], ordered, [*ordered[1:], None], strict=True)
    pages = [_page(*row, course, seed) for row in parallel.track(rows, len(names), "Drawing")]
    topics = [(topic, list(run)) for topic, run in groupby(ordered, lambda one: one.topic)]
    contents: dict[str, bytes | str] = {
        STYLE: html.gallery_css(),
        **dict(zip(names, pages, strict=True)),
        INDEX: html.render("gallery/index", topics=topics, course=course, title_of=topic_title),
    }
    folders.write_all(folder, contents)
    return folder / INDEX


def _refuse_other_files(folder: Path, names: Sequence[str]) -> None:
    folders.refuse_file(folder)
    taken = [folder / name for name in names if (folder / name).exists()]
    if taken and not (folder / STYLE).exists():
        raise InputError(f"{taken[0]}: a gallery would replace this file. Choose another folder.")


def _page(
    before: Listing | None, family: Listing, after: Listing | None, course: str | None, seed: int
) -> str:
    blueprint = Blueprint(course=course if course in family.courses else None)
    options = blueprint.options_of(family.id, Entry())
    problem = drawing.sample(registry.load(family.id), seed, **options).problem
    sample = replace(problem, title="A sample, with its solution")
    return html.render(
        "gallery/family",
        family=family,
        topic=topic_title(family.topic),
        card=checked_card(family.id),
        exam=assemble(Blueprint(count=1), [sample], family.calculator),
        before=before,
        after=after,
    )
