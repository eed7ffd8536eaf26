"""Writes the example that an author starts from."""

from pathlib import Path

from mlexam.api import folders
from mlexam.errors import InputError
from mlexam.system import files

EXAMPLE = Path(__file__).parent.parent / "templates" / "new"
NAMES = ("spread.py", "concepts.toml", "blueprint.toml", "spread.card.toml")


def write_example(folder: Path) -> list[Path]:
    """A family with its card, a concept bank and a blueprint that uses both."""
    folders.refuse_file(folder)
    for path in (folder / name for name in NAMES):
        if path.exists() or path.is_symlink():
            raise InputError(
                f"{path}: it exists already, so nothing was written. Name a new folder."
            )
    return folders.write_all(
        folder, {n: files.read_bytes(EXAMPLE / n, files.MEGABYTE) for n in NAMES}
    )
