"""Phrases that the commands' reports share."""

from pathlib import Path


def printable(text: str) -> str:
    """One line, without the control characters that could redraw the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def naming(blueprint: Path | None) -> str:
    return f" --blueprint {quoted(blueprint)}" if blueprint else ""


def quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
