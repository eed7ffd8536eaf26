"""What was seen on scanned pages, and what people said about it."""

from typing import Literal

from mlexam.records.base import Record

# What a box that is no bubble is for. Prose, which includes a name or a sketch, is not read.
Content = Literal["number", "formula", "prose"]


class Sight(Record, frozen=True):
    """One box, as it was read without knowing its key.

    A box with no ink in it or near it, and a plainly empty bubble, have no `ink` and no `doubt`.
    `doubt` is a sentence that says why a person must look, whatever `text` would score.
    """

    ink: bool = False
    text: str = ""
    doubt: str = ""
