"""Reads a user's blueprint, and the families that it includes."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from os import PathLike
from pathlib import Path

from mlexam.errors import InputError
from mlexam.exam.blueprint import FORMAT, NAMES, Blueprint, BlueprintFile
from mlexam.families import registry
from mlexam.system import toml_files
from mlexam.system.toml_files import Fault


@contextmanager
def open_blueprint(path: Path, is_confined: bool = False) -> Iterator[Blueprint]:
    """The checked blueprint. Within this, the families that it includes can be loaded.

    One that `is_confined` is a stranger's: it runs no code, and names no file outside its folder.
    """
    from mlexam.exam import typesetting  # marking needs neither of these
    from mlexam.exam.beside import Gatherer

    gatherer = Gatherer(path.parent)
    with ExitStack() as stack:

        def faults(blueprint: BlueprintFile) -> Iterator[Fault]:
            stack.enter_context(registry.using(_paths(path, blueprint)))
            typesetting.check_banks(_paths(path, blueprint))
            yield from gatherer.faults(blueprint)

        yield gatherer.blueprint(_load(path, faults, is_confined))


def open_if_named(path: Path | None) -> AbstractContextManager[Blueprint | None]:
    return nullcontext() if path is None else open_blueprint(path)


def included_files(path: Path) -> list[Path]:
    """The family files and concept banks that a blueprint names. None of them is run."""
    return _paths(path, _load(path, lambda _: iter(())))


def families_of(path: str | PathLike[str] | None) -> AbstractContextManager[object]:
    """For marking, which needs a blueprint's families and nothing else from it."""
    return nullcontext() if path is None else registry.using(included_files(Path(path)))


def _load(
    path: Path, more: Callable[[BlueprintFile], Iterator[Fault]], is_confined: bool = False
) -> BlueprintFile:
    def faults(blueprint: BlueprintFile) -> Iterator[Fault]:
        if is_confined:
            yield from _beyond(path.parent, blueprint)
        paths = _paths(path, blueprint)
        for index, file in enumerate(paths):
            if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises at a long name
                yield ("include", index), f"There is no file {file}. Paths start at the blueprint."
            elif file in paths[:index]:
                yield ("include", index), f"{file} is included twice."
        yield from more(blueprint)

    return toml_files.load(
        path, BlueprintFile, format=FORMAT, faults=faults, names=NAMES, verbatim=("given",)
    )


def _beyond(folder: Path, blueprint: BlueprintFile) -> Iterator[Fault]:
    from mlexam.exam.images import within

    for index, name in enumerate(blueprint.include):
        if not name.lower().endswith(".toml"):
            cause = f"{name} is a program, which only the server's operator can install."
            yield ("include", index), f"{cause} Once they have, leave it out of this list."
    lists = {("include",): blueprint.include, ("concepts", "not_in"): blueprint.concepts.not_in}
    for place, names in lists.items():
        for index, name in enumerate(names):
            try:
                within(folder, name)
            except InputError as error:
                yield (*place, index), str(error)


def _paths(path: Path, blueprint: BlueprintFile) -> list[Path]:
    """Either slash separates folders, so that a blueprint works on every system."""
    return [path.parent / name.replace("\\", "/") for name in blueprint.include]
