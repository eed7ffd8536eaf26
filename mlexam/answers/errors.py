"""The errors that reading raises."""


class Unreadable(Exception):
    """Text that has no single meaning. The message says where and why, to the student."""


class OutOfRange(Unreadable):
    """A value too large or too small to work with, as opposed to one that does not exist."""


class Blank(Unreadable):
    """Nothing was typed, or every entry was left empty."""


def quote(text: str) -> str:
    """A piece of an answer, on one line and short enough for a message."""
    line = "".join(c if c.isprintable() else "?" for c in " ".join(text.split()))
    return f"'{line}'" if len(line) <= 40 else f"'{line[:37]}...'"
