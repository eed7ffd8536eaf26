"""An assignment's blueprint as files, to upload and to download. They are data, and never run."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import fields, replace

from mlexam.classroom.uploads import find_uploads
from mlexam.errors import InputError
from mlexam.exam.blueprint import FORMAT, BlueprintFile
from mlexam.exam.blueprint_file import open_blueprint
from mlexam.hosting import assignments, building
from mlexam.hosting.database import Db
from mlexam.hosting.records import Beside
from mlexam.hosting.tables import Assignment
from mlexam.system import files, toml_edits, toml_files

MAX_BYTES = 10 * files.MEGABYTE  # of an upload, and again once it is unpacked
MAX_FILES = 100
MAX_IMAGES = files.MEGABYTE  # every student's sheet holds them all
NAME = "blueprint.toml"
_SAYS_PROBLEMS = re.compile(r"^\s*(\[\[)?\s*(problems|course|topics|families)\b", re.I | re.M)
_SUFFIXES = (".toml", ".json", ".png", ".jpg", ".jpeg")


def upload(db: Db, assignment: Assignment, sent: Sequence[tuple[str, bytes]]) -> None:
    """A blueprint with the files that it names, loose or in a zip. It replaces the problems."""
    with _unpacked(sent) as folder, assignments.using(Beside()):
        path = _blueprint_in(folder)
        with open_blueprint(path, is_confined=True) as opened:
            blueprint = building.as_listed(opened, assignment.group.seed)
        if sum(len(image.data) for image in blueprint.images.values()) > MAX_IMAGES:
            raise InputError(f"{path}: a hosted assignment's images come to at most 1 MB.")

        def texts(names: Sequence[str]) -> dict[str, str]:
            paths = {name: path.parent / name.replace("\\", "/") for name in names}
            return {name: files.decode(files.read_bytes(p, MAX_BYTES)) for name, p in paths.items()}

        beside = Beside(texts(blueprint.include), texts(blueprint.concepts.not_in))
    assignments.set_problems(db, assignment, blueprint, beside)
    if opened.minutes and assignment.kind == "exam":
        policy = replace(assignment.policy, minutes=opened.minutes)
        assignments.set_policy(db, assignment, assignment.title, policy)


def as_files(assignment: Assignment) -> dict[str, bytes | str]:
    blueprint, beside = assignment.group.blueprint, assignment.beside
    blueprint = replace(blueprint, title=assignment.title, minutes=assignment.policy.minutes)
    keys = {field.name for field in fields(BlueprintFile)}
    document = {k: v for k, v in _written(blueprint).items() if k in keys}
    images = {name: image.data for name, image in blueprint.images.items()}
    others: dict[str, bytes | str] = {**beside.banks, **beside.earlier, **images}
    named = {os.path.normpath(name.replace("\\", "/")): data for name, data in others.items()}
    name = next(f"{'_' * n}{NAME}" for n in range(MAX_FILES + 1) if f"{'_' * n}{NAME}" not in named)
    return {name: toml_edits.dumps({"format": FORMAT, **document}), **named}


def _written(section: Struct) -> dict[str, object]:
    """As a person would write it, with no defaults."""

    def plain(value: object) -> object:
        if isinstance(value, Struct):
            return _written(value)
        if isinstance(value, dict):
            return {key: plain(one) for key, one in value.items()}
        return [*map(plain, value)] if isinstance(value, tuple | list) else value

    values = ((field, getattr(section, field.name)) for field in fields(section))
    return {f.name: plain(value) for f, value in values if value not in (f.default, {})}


@contextmanager
def _unpacked(sent: Sequence[tuple[str, bytes]]) -> Iterator[Path]:
    """An error names each file as it was sent, and not where it lies on the server."""
    with tempfile.TemporaryDirectory(prefix="mlexam-upload-") as scratch:
        packed, folder = Path(scratch) / "sent", Path(scratch) / "files"
        try:
            for called, data in sent[: MAX_FILES + 1]:
                files.write(packed / _inside([called.replace("\\", "/").rpartition("/")[2]]), data)
            room = MAX_BYTES
            for count, one in enumerate(find_uploads(sorted(packed.iterdir()), lambda _: False)):
                if count == MAX_FILES:
                    raise InputError(f"An upload holds at most {MAX_FILES} files.")
                if (name := _inside(one.steps[1:])).suffix.lower() in _SUFFIXES:
                    try:
                        data = one.read(room)
                    except InputError as error:
                        raise InputError(f"{name}: {error}") from None
                    files.write(folder / name, data)
                    room -= len(data)
            yield folder
        except InputError as error:
            said = str(error).replace(f"{folder}{os.sep}", "").replace(f"{packed}{os.sep}", "")
            raise InputError(said.removesuffix(" Nothing was graded.")) from None


def _inside(steps: Sequence[str]) -> PurePosixPath:
    if not steps or any(s in ("", ".", "..") or ":" in s or not s.isprintable() for s in steps):
        raise InputError(f"{'/'.join(steps)!r} cannot be the name of a file here. Rename it.")
    return PurePosixPath(*steps)


def _blueprint_in(folder: Path) -> Path:
    """The one TOML file that no other names."""
    paths = [
        path for path in folder.rglob("*") if path.suffix.lower() == ".toml" and path.is_file()
    ]
    texts = {path: toml_files.read_text(path) for path in paths if not path.match("*.card.toml")}

    def is_named(path: Path) -> bool:
        name = re.compile(rf"""["'/\\]{re.escape(path.name)}["']""")
        return any(name.search(text) for other, text in texts.items() if other != path)

    found = sorted(path for path in texts if not is_named(path))
    if len(found) > 1:  # others, such as a class's overrides, may have come with it
        found = [path for path in found if _SAYS_PROBLEMS.search(texts[path])] or found
    if not found:
        raise InputError("Choose a blueprint, which is a .toml file, and any files that it names.")
    if len(found) > 1:
        names = " and ".join(path.name for path in found[:3])
        raise InputError(f"{names} could each be the blueprint. Upload one at a time.")
    return found[0]
