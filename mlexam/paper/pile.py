"""What is stored in `scans`: a picture and a file for each page, and what reviewers did."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from mlexam.classroom.overrides import account
from mlexam.errors import InputError
from mlexam.records import stored
from mlexam.records.scans import FORMAT, Lost, Named, Page, Placed, Review, Said, Step
from mlexam.system import extras, files

if TYPE_CHECKING:
    from PIL import Image

MAX_BYTES = 100 * files.MEGABYTE


class Pile:
    def __init__(self, scans: Path) -> None:
        self.scans = scans
        self._pages: dict[str, Page] = {}

    def picture(self, key: str) -> Path:
        return self.scans / "pages" / f"{key}.jpg"

    def open(self, key: str) -> "Image.Image":
        extras.require_pillow()
        from PIL import Image

        try:
            with Image.open(path := self.picture(key)) as picture:
                return picture.convert("L")
        except OSError:
            raise InputError(f"{path}: this picture of a page is gone or damaged.") from None

    def has(self, key: str) -> bool:
        return self._file(key).exists()

    def add(self, page: Page, picture: bytes | None) -> None:
        """The page's file comes last, so that a page is never there without its picture."""
        if picture:
            files.write(self.picture(page.key), picture)
        files.write(self._file(page.key), stored.dumps(page))

    def pages(self) -> dict[str, Page]:
        """By key, in the order of their files. A page's file never changes, so it is read once."""
        paths = {path.stem: path for path in (self.scans / "pages").glob("*.json")}
        if paths.keys() != self._pages.keys():
            found = [self._pages.get(key) or _load(path) for key, path in paths.items()]
            found.sort(key=lambda page: (page.file, page.number, page.key))
            self._pages = {page.key: page for page in found}
        return self._pages

    def steps(self) -> tuple[Step, ...]:
        if not self._review.exists():
            return ()
        what = "review file"
        return stored.load(self._review, Review, what=what, format=FORMAT, limit=MAX_BYTES).steps

    def record(self, token: str, did: Said | Named | Placed | Lost) -> None:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with files.locked(self.scans):
            steps = self.steps()
            if not any((step.token, step.did) == (token, did) for step in steps):
                self._save((*steps, Step(token, account(), now, did)))

    def undo(self, token: str) -> None:
        with files.locked(self.scans):
            self._save(tuple(step for step in self.steps() if step.token != token))

    def _save(self, steps: tuple[Step, ...]) -> None:
        files.write(self._review, stored.dumps(Review(FORMAT, steps)))

    @property
    def _review(self) -> Path:
        return self.scans / "review.json"

    def _file(self, key: str) -> Path:
        return self.scans / "pages" / f"{key}.json"


def _load(path: Path) -> Page:
    return stored.load(path, Page, what="page file", format=FORMAT, limit=MAX_BYTES)
