"""A class that is open for review."""

from collections.abc import Sequence
from pathlib import Path

from mlexam.api.class_grading import Request, grade_class, last_run, results_folder
from mlexam.classroom.store import Store
from mlexam.records.results import Results


class Desk:
    """`exam` is any one of the class's sheets, and `out` is the folder of its results."""

    def __init__(self, store: Store, out: Path | None = None) -> None:
        self.store, self.out = store, results_folder(store, out)
        self.exam = store.exam(store.load().sheets[0])

    def results(self) -> Results:
        """They have no rows until the class has been graded."""
        return last_run(self.out, self.store.load())

    def grade(self, paths: Sequence[Path] = ()) -> None:
        """Add any submissions to those of the earlier runs, and write the results."""
        grade_class(self.store, Request(paths, self.out))
