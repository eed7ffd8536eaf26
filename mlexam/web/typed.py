"""What a form's controls say, as plain text and as answers."""

from flask import request

from mlexam.practice import entry


def answer(part: str) -> str:
    """A part's controls as one answer. A menu left empty keeps its place in the list."""
    values = [lines(value) for value in request.form.getlist(part)]
    if (columns := request.form.get(f"columns-{part}", 0, type=int)) > 0:
        return entry.joined(values, columns)
    return ", ".join(value or "?" for value in values) if any(values) else ""


def is_changed(part: str) -> bool:
    """A box that this tab has not touched must not undo what another tab saved."""
    return answer(part) != lines(request.form.get(f"saved-{part}", ""))


def lines(text: str) -> str:
    """A browser ends each line of a box with a carriage return too."""
    return text.replace("\r\n", "\n").strip()
