"""What an autograder is told by the export that made it. Both are always of one release."""

from mlexam.records.base import Record

FORMAT = 1
FILE = "autograder.json"


class Settings(Record, frozen=True):
    """`families` are the files that the instructor's blueprint included, within the zip."""

    format: int
    families: tuple[str, ...]
    show_keys: bool
