"""What a form's controls say, as the text of answers."""

from flask import request

from mlexam.practice import entry


def answer(part: str) -> str:
    """A part's controls as one answer. A menu left empty keeps its place in the list."""
    values = [_lines(value) for value in request.form.getlist(part)]
    if (columns := request.form.get(f"columns-{part}", 0, type=int)) > 0:
        return entry.joined(values, columns)
    return ", ".join(value or "?" for value in values) if any(values) else ""


def is_changed(part: str) -> bool:
    """A box that this tab has not touched must not undo what another tab saved."""
    return answer(part) != _lines(request.form.get(f"saved-{part}", ""))


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
