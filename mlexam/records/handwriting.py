"""Which scanned pages a script has, and the pictures that are cut from them."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from mlexam.records.base import Record
from mlexam.records.blocks import Image
from mlexam.records.scans import ON_PAPER

Fate = Literal["read", "askew", "missing", "lost", "disputed"]

_NOTES: dict[Fate, str] = {
    "askew": "Page {} could not be lined up with its sheet.",
    "missing": "Page {} is missing: it is not among the scanned pages.",
    "lost": "Page {} is missing, and was counted as blank.",
    "disputed": "Page {} was scanned more than once, and nobody has chosen a scan yet.",
}


class Leaf(Record, frozen=True):
    """A page of a script, with the `parts` that have a box on it. An extra page's number is 0.

    `key` names its picture, and is empty unless that is known to be this script's.
    """

    number: int
    key: Annotated[str, Meta(pattern=r"\A[0-9A-Za-z-]{0,80}\Z")]
    fate: Fate = "read"
    parts: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        """Whether it has no boxes to cut it by."""
        return self.fate == "askew" or not self.number

    @property
    def note(self) -> str:
        return _NOTES.get(self.fate, "").format(self.number)


class Paper(Record, frozen=True):
    """A script's pages. With none, it is not known which pages are the student's."""

    exam: str = ""
    layout: str = ""
    leaves: tuple[Leaf, ...] = ()

    def of(self, part: str) -> list[Leaf]:
        return [leaf for leaf in self.leaves if part in leaf.parts]


class Crop(Record, frozen=True):
    """Some of the page with the key `page`, or all of it. `width` is in points on the paper."""

    page: str
    part: str
    image: Image
    width: float


class Handwriting(NamedTuple):
    """`crops`, and `notes` on what cannot be shown, are by part. `pages` are shown whole."""

    crops: Mapping[str, Sequence[Crop]]
    notes: Mapping[str, Sequence[str]]
    pages: Sequence[tuple[Leaf, Crop]]

    @staticmethod
    def transcript(typed: str) -> str:
        """What a person typed into a script's answer file, as against what only stands in there."""
        return "" if ON_PAPER.fullmatch(typed) else typed
