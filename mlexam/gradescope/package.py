"""Packs an autograder: this very mlexam, the keys, and the instructor's own families."""

import re
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib import metadata
from pathlib import Path

from msgspec.structs import replace

from mlexam.classroom import store as stores
from mlexam.classroom.overrides import load_overrides
from mlexam.classroom.store import Class, Sheet, Store
from mlexam.errors import InputError, warn
from mlexam.exam.blueprint import Blueprint
from mlexam.families import registry
from mlexam.families.local import helpers_of
from mlexam.gradescope import settings
from mlexam.records import key_file, stored
from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.system import files
from mlexam.writers.archives import zipped
from mlexam.writers.wording import points

PACKAGE = "gradescope.zip"
SOURCE = Path(__file__).parent.parent
SCRIPTS = ("setup.sh", "run_autograder")
NO_SECRET = "0" * 32  # marking needs the keys, and not the means to draw more


def package(
    exams: Sequence[Exam], store: Store | None, included: Sequence[Path], show_keys: bool
) -> dict[str, bytes | str]:
    with registry.using(included) as families:
        _say_what_is_lost(exams[0], {family.id for family in families})
    carried = {f"families/{number}/{path.name}": path for number, path in enumerate(included, 1)}
    chosen = settings.Settings(settings.FORMAT, tuple(carried), show_keys)
    for name, path in list(carried.items()):
        carried |= {name.removesuffix(path.name) + file.name: file for file in helpers_of(path)}
    contents: dict[str, bytes | str] = {
        # As text, so that a checkout with Windows line ends still gives scripts that run.
        **{name: (SOURCE / "templates/gradescope" / name).read_text("utf-8") for name in SCRIPTS},
        "python-version.txt": f"{sys.version_info.major}.{sys.version_info.minor}\n",
        "requirements.txt": "".join(_requirements()),
        settings.FILE: stored.dumps(chosen),
        **{name: files.read_bytes(path, files.MEGABYTE) for name, path in carried.items()},
        **dict(_private(exams, store)),
        **dict(_source()),
    }
    return {PACKAGE: zipped(contents, programs=SCRIPTS)}


def _say_what_is_lost(exam: Exam, included: set[str]) -> None:
    for number, problem in enumerate(exam.problems, 1):
        if problem.family not in ("", *included) and not registry.is_built_in(problem.family):
            warn(
                f"On Gradescope there is no follow-through in problem {number} ({problem.family}), "
                "which is marked against its stored keys. To carry a family, export with the "
                "--blueprint that includes its file."
            )
    if written := {id: part.points for id, part in exam.parts() if part.is_written}:
        by_hand = sum(written.values(), Fraction(0))
        warn(
            f"The autograder leaves the written parts ({', '.join(written)}) for a person. Make it "
            f"worth {points(exam.points - by_hand)}, and enable manual grading for the other "
            f"{points(by_hand)}."
        )
    warn(
        "Gradescope marks every notation and kind of part as `grade` does, but one submission at "
        "a time: there is no review, no class report and no check for copied answers."
    )


def _private(exams: Sequence[Exam], store: Store | None) -> Iterator[tuple[str, bytes]]:
    """A class's `private` folder. One exam is a class with a single variant."""
    if store is None:
        sheets = (Sheet(Student("v001"), exams[0].code),)
        group = Class(stores.FORMAT, NO_SECRET, "", Blueprint(), (), True, sheets)
    else:
        group = replace(store.load(), secret=NO_SECRET)
        if store.overrides.exists():
            load_overrides(store, group)  # its faults are for now, not later
            yield "private/overrides.toml", files.read_bytes(store.overrides, files.MEGABYTE)
    yield f"private/{stores.CLASS_FILE}", stored.dumps(stored.as_reloaded(group))
    for exam in exams:
        yield f"private/keys/{exam.code}.json", key_file.dumps(exam)


def _source() -> Iterator[tuple[str, bytes]]:
    """The package is on no index, so the zip holds it."""
    for path in sorted(SOURCE.rglob("*")):
        name = path.relative_to(SOURCE.parent)
        if path.is_file() and "__pycache__" not in name.parts:
            yield name.as_posix(), path.read_bytes()


def _requirements() -> Iterator[str]:
    """The versions installed here, so that a replay there gives the same values."""
    yield "tzdata\n"  # a container may have no time zones of its own
    try:
        for requirement in metadata.requires("mlexam") or ():
            if ";" not in requirement:  # those are for an extra, or for Windows
                name = re.split(r"[^\w.-]", requirement)[0]
                yield f"{name}=={metadata.version(name).partition('+')[0]}\n"
    except metadata.PackageNotFoundError as error:
        raise InputError(f"{error.name} is not installed. Install mlexam with pip.") from None
