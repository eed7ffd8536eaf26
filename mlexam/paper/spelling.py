"""Turns what a part's boxes hold into the answer that a student would have typed."""

from collections.abc import Sequence

from mlexam import answers
from mlexam.answers import KINDS
from mlexam.answers.gaps import TYPED_GAP
from mlexam.paper.scripts import Entry
from mlexam.records.exam import Form
from mlexam.writers.bubbles import NO_MEMBERS


def spelt(form: Form, entry: Entry, text: str) -> str:
    """One entry's text, in a form that is safe within a line and within a list.

    Raises `Unreadable`, with the cause.
    """
    kind = KINDS[form.kind]
    try:
        if kind.input in ("cells", "grid"):
            return answers.read("number", text).text
        if kind.input == "menus":
            return answers.read("label", text, form.options).text
        if entry.chosen and text == entry.text and kind.is_list and text != NO_MEMBERS:
            text = kind.written([entry.chosen])
        return answers.read(form.kind, text, form.options, form.entries, form.shape).text
    except answers.Blank:
        return ""


def joined(form: Form, texts: Sequence[str]) -> str:
    """The whole answer, from its entries as `spelt`.

    >>> joined(Form("matrix", shape=(2, 2)), ["1", "", "-7/12", "0"])
    '[[1, ?], [-7/12, 0]]'
    """
    kind, width = KINDS[form.kind], form.shape[1]
    if not (kind.has_entries and any(texts)):
        return next(filter(None, texts), "")
    cells = [text or TYPED_GAP for text in texts]
    return kind.written([cells[start : start + width] for start in range(0, len(cells), width)])
