"""Gathers what a blueprint names beside itself: question files, images and earlier exams."""

from collections.abc import Iterator, Sequence
from os.path import isdir
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict, replace

from mlexam.errors import InputError
from mlexam.exam import images, rules
from mlexam.exam.blueprint import NAMES, Blueprint, BlueprintFile
from mlexam.exam.entries import Content, Entry, sections_in
from mlexam.records import key_file
from mlexam.records.blocks import Image
from mlexam.records.items import item_of
from mlexam.system import files, toml_files
from mlexam.system.toml_files import Fault, Section

FORMAT = 1


class QuestionFile(Section, frozen=True):
    format: Annotated[int, Meta(ge=1)] = FORMAT
    problems: tuple[Entry, ...] = ()


class Gatherer:
    """`faults` reads the files, and says what is wrong. After that, `blueprint` is whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._images: dict[str, Image] = {}
        self._questions: dict[str, Sequence[Entry]] = {}
        self._used: set[str] = set()
        self._bytes = 0  # of an image each time that it is shown

    def faults(self, written: BlueprintFile) -> Iterator[Fault]:
        for index, name in enumerate(written.concepts.not_in):
            try:
                self._used |= _items_in(self._folder / name.replace("\\", "/"))
            except InputError as error:
                yield ("concepts", "not_in", index), str(error)
        yield from self._image_faults(written.problems)
        yield from rules.faults(self._with(written, written.problems))
        for index, entry in enumerate(written.problems):
            try:
                path = images.within(self._folder, entry.file) if entry.file else None
            except InputError as error:
                yield ("problems", index, "file"), str(error)
            if path and entry.file not in self._questions:
                self._questions[entry.file] = self._read_questions(path, entry.file, written)
        yield from rules.size_faults(self.blueprint(written))  # with each file's questions counted

    def blueprint(self, written: BlueprintFile) -> Blueprint:
        problems: list[Entry] = []
        for entry in written.problems:
            first, *rest = self._questions.get(entry.file, [entry])
            heading = {"section": entry.section, "section_text": entry.section_text}
            problems += [replace(first, **heading) if entry.section else first, *rest]
        return self._with(written, problems)

    def _with(self, written: BlueprintFile, problems: Sequence[Entry]) -> Blueprint:
        used = tuple(sorted(self._used))
        whole = Blueprint(**asdict(written), images=self._images, used_items=used)
        return replace(whole, problems=tuple(problems))

    def _read_questions(self, path: Path, name: str, written: BlueprintFile) -> Sequence[Entry]:
        folder = PurePosixPath(name.replace("\\", "/")).parent

        def faults(file: QuestionFile) -> Iterator[Fault]:
            if not file.problems:
                yield (), "This file has no [[problems]]."
            for index in (i for i, entry in enumerate(file.problems) if not entry.is_own):
                cause = "A file of questions holds your own alone, each with [[problems.parts]]."
                yield ("problems", index), cause
            problems = _with_images_from(folder, file.problems)
            yield from self._image_faults(problems)
            yield from rules.faults(self._with(written, problems))

        file = toml_files.load(path, QuestionFile, format=FORMAT, faults=faults, names=NAMES)
        problems: Sequence[Entry] = _with_images_from(folder, file.problems)
        return problems

    def _image_faults(self, problems: Sequence[Entry]) -> Iterator[Fault]:
        for place, section in sections_in(problems, ("problems",)):
            if not (isinstance(section, Content) and section.image):
                continue
            try:
                if section.image not in self._images:
                    path = images.within(self._folder, section.image)
                    self._images[section.image] = images.read_image(path)
            except InputError as error:
                yield (*place, "image"), str(error)
            self._bytes += len(self._images[section.image].data)
            if self._bytes > images.MAX_TOTAL_BYTES:
                most = images.MAX_TOTAL_BYTES // files.MEGABYTE
                yield (*place, "image"), f"An exam's images come to at most {most} MB in all."


def _with_images_from(folder: PurePosixPath, value: Any) -> Any:
    """A question file names images from its own folder, and a blueprint from the blueprint's."""
    if isinstance(value, tuple):
        return tuple(_with_images_from(folder, item) for item in value)
    if not isinstance(value, Content):
        return value
    inner = {key: _with_images_from(folder, item) for key, item in asdict(value).items()}
    return replace(value, **inner | {"image": value.image and str(folder / value.image)})


def _items_in(path: Path) -> set[str]:
    """Those on any sheet of an exam's folder, a class's folder or a key file."""
    patterns = ("key.json", "keys/*.json", "private/keys/*.json")
    keys = [key for pattern in patterns for key in path.glob(pattern)] if isdir(path) else [path]  # noqa: PTH112
    if not keys:
        raise InputError(f"{path} holds no exam. Name a folder that `generate` wrote.")
    problems = (problem for key in keys for problem in key_file.load(key).problems)
    return {item_of(problem, part) for problem in problems for part in problem.parts} - {""}
