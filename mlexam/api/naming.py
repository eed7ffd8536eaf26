"""The families that a command line names, by id or by file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mlexam.families import registry


@contextmanager
def families_named(names: Sequence[str]) -> Iterator[dict[str, str]]:
    """Each name's id. No id has a dot or a slash, so a name that has one is a file."""
    files = {name: Path(name) for name in names if set(name) & set("./\\")}
    with registry.using(list(files.values())) as families:
        if files:
            from mlexam.exam.typesetting import check_banks

            check_banks(files.values())
        ids = {name: family.id for name, family in zip(files, families, strict=True)}
        yield {name: ids.get(name, name) for name in names}
