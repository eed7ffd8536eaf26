"""The folder of a class or of one exam, as scanning uses it."""

from functools import cache, cached_property, lru_cache
from pathlib import Path

from msgspec.structs import replace

from mlexam.classroom.store import Class, Sheet, Store
from mlexam.errors import InputError
from mlexam.records import key_file, layout
from mlexam.records.exam import Exam
from mlexam.records.key_file import KEY
from mlexam.records.layout import LAYOUT, Layout


def has_scans(root: Path) -> bool:
    """A folder named `scans` may be the user's own, until `scan` has put pages in it."""
    return (root / "scans" / "pages").is_dir()


def is_in_scans(root: Path, path: Path) -> bool:
    return has_scans(root) and path.resolve().is_relative_to((root / "scans").resolve())


class Folder:
    """`store` is None for one exam. What is loaded is kept, so make a new one to see changes."""

    def __init__(self, path: Path) -> None:
        self.store = Store.find(path)
        self.root = self.store.root if self.store else path
        if not self.store and not (path / KEY).is_file():
            raise InputError(
                f"{path}: this folder holds no exam and no class. "
                "Name the one that `mlexam generate` made."
            )
        self.scans = self.root / "scans"
        self.answers = self.scans / "answers"
        self.exam = lru_cache(maxsize=500)(self._exam)
        self.boxes = cache(self._boxes)

    @cached_property
    def group(self) -> Class | None:
        return self.store.load() if self.store else None

    @cached_property
    def first_code(self) -> str:
        return self.group.sheets[0].code if self.group else key_file.load(self.root / KEY).code

    def sheets(self) -> list[Sheet]:
        """A class's sheets that were printed."""
        every = (*self.group.sheets, *self.group.unnamed) if self.group else ()
        return [sheet for sheet in every if self.layout_file(sheet.code).exists()]

    def has(self, code: str) -> bool:
        return self.store.key(code).exists() if self.store else code == self.first_code

    def layout_file(self, code: str) -> Path:
        return self.store.layout(code) if self.store else self.root / LAYOUT

    def has_layouts(self) -> bool:
        return bool(self.sheets()) or self.layout_file(self.first_code).exists()

    def layout(self, code: str, id: str) -> Layout | None:
        return layout.find(self.layout_file(code), id)

    def printing(self, code: str, id: str) -> Layout:
        """A layout that pages have been read with."""
        if not (found := self.layout(code, id)):
            raise InputError(
                f"{self.layout_file(code)}: the layout {id}, which scanned pages have, is gone. "
                "Restore it from a copy."
            )
        return found

    def _boxes(self, code: str, id: str) -> Layout:
        """That, less its PDF, which is most of its size."""
        return replace(self.printing(code, id), pdf=b"")

    def _exam(self, code: str) -> Exam:
        return self.store.exam_with(code) if self.store else key_file.load(self.root / KEY)
