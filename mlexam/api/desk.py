"""A class's folder that is open for review: its marks, and decisions that change them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import cast

from mlexam.api import class_grading, feedback
from mlexam.api.class_inputs import Request, results_folder
from mlexam.api.class_results import MARKS
from mlexam.api.feedback import Feedback
from mlexam.api.reviewing import Preview, Review, Standing
from mlexam.api.standing import Bench, FolderStanding, stamp
from mlexam.classroom import review_marks
from mlexam.classroom.changes import shifts
from mlexam.classroom.entries import Edit, Entry, edited, entries
from mlexam.classroom.overrides import FORMAT, Overrides, account
from mlexam.classroom.review_marks import ReviewMark
from mlexam.classroom.store import Sheet, Store
from mlexam.errors import InputError
from mlexam.paper.handwriting import handwriting as from_pages
from mlexam.records.exam import Exam
from mlexam.records.handwriting import Handwriting
from mlexam.system import files, parallel, toml_files

_KEY = attrgetter("key")


class Desk(Review):
    """`out` is the folder of the class's results."""

    def __init__(self, store: Store, out: Path | None = None) -> None:
        self.store, self.out = store, results_folder(store, out)
        self._exam = store.exam(store.load().sheets[0])
        self.marker = account()
        self._bench = Bench(store, self.out)
        self._has_written = False
        self._paper_steps = partial(stamp, store.root / "scans" / "review.json")
        self._at_first = self._paper_steps()

    @property
    def exam(self) -> Exam:
        return self._exam

    def standing(self) -> FolderStanding | None:
        return self._bench.now()

    def graded(self) -> FolderStanding:
        return cast(FolderStanding, super().graded())

    def sheets(self) -> Sequence[Sheet]:
        return self.store.load().sheets

    def where_decided(self) -> str:
        return str(self.overrides()[0])

    def signature(self, entry: Entry) -> str:
        return ""

    def handwriting(self, standing: Standing, student: str, *parts: str) -> Handwriting | None:
        paper = cast(FolderStanding, standing).papers.get(student)
        return from_pages(self.store.root, paper, parts) if paper else None

    def save_written(self, marks: Sequence[ReviewMark]) -> None:
        review_marks.save(self.store.written, marks)

    def grade(self, paths: Sequence[Path] = ()) -> None:
        """As `mlexam grade` does, with any submissions to add to those of the earlier runs."""
        class_grading.grade_class(self.store, Request(paths, self.out, makes_pdfs=False))
        self._has_written = True

    def overrides(self) -> tuple[Path, Overrides]:
        """The file that the last run used, and what it holds."""
        named = self.graded().results.overrides
        path = Path(named) if named else None
        return path or self.store.overrides, self._bench.overrides(path)

    def applied(self) -> Overrides:
        """Those that `grade` would apply, even before its first run."""
        return self._bench.applied()

    def decisions(self) -> list[Entry]:
        return entries(self.overrides()[1])

    def preview(self, edit: Edit) -> Preview:
        now, (path, overrides) = self.graded(), self.overrides()
        edit = edit.within(entries(overrides))
        text = toml_files.read_text(path) if path.exists() else f"format = {FORMAT}\n"
        text = edited(text, overrides, edit)
        if len(text.encode()) > toml_files.MAX_BYTES:
            raise InputError(f"{path}: this would take it past the limit of 1 MB.")
        try:
            changed = self._bench.overrides(path, text)
        except InputError as error:  # its line is not yet in the file
            raise InputError(re.sub(r"^.*?, line \d+: ", "", str(error))) from None
        wanted = [*(one for one in entries(overrides) if one not in edit.removed), *edit.added]
        if sorted(entries(changed), key=_KEY) != sorted(wanted, key=_KEY):
            raise InputError(f"{path}: this cannot be changed safely as it is laid out. Edit it.")
        then = self._bench.trying(changed, now)
        said = [message for message in then.warnings if message not in now.warnings]
        return Preview(edit, shifts(now.results, then.results), said, text)

    def decide(self, edit: Edit, shown: str) -> Preview:
        with self.locked():
            self._publish()  # a decision is taken to be about the work in the last run
            preview = self.preview(edit)
            if preview.id == shown and not preview.is_empty:
                files.write(self.overrides()[0].resolve(), preview.text)
                self._publish()
        return preview

    def publish(self) -> None:
        if (standing := self.standing()) and not standing.is_published:
            with self.locked():
                self._publish()

    def finish(self) -> None:
        """Publish what was decided here. A review that only looked leaves the results alone."""
        if (self._has_written or self._paper_steps() != self._at_first) and self.standing():
            self.write_pdfs()

    def write_pdfs(self, student: str | None = None) -> None:
        """For one scanned script, or for all. They are too slow to follow each decision."""
        with self.locked():
            self._publish()
            everyone = self._feedback(self.graded())
            feedback.write_pdfs(self.out, (f for f in everyone if student in (None, f.student)))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Decisions are kept in `private`, which reviews of other results folders share."""
        self._has_written = True
        with ExitStack() as stack:
            for folder in dict.fromkeys([self.out.resolve(), self.store.private.resolve()]):
                stack.enter_context(files.locked(folder))
            yield

    def _publish(self) -> None:
        if (standing := self.graded()).is_published:
            return
        files.remove_drafts(self.out)
        stale = list(self._with_stale_pages(standing))
        for _ in parallel.each(partial(feedback.write_page, self.out), stale, "Writing", 80):
            pass
        class_grading.publish(standing.run, standing.outcomes, standing.results)

    def _feedback(self, standing: FolderStanding) -> Iterator[Feedback]:
        for one in standing.outcomes:
            exam = standing.scripts[one.row.student.id].exam
            yield from filter(None, [class_grading.feedback_for(self.store, exam, one)])

    def _with_stale_pages(self, standing: FolderStanding) -> Iterator[Feedback]:
        """A page that is newer than the marks was left by a run that never finished."""
        before, finished = standing.run.before, (self.out / MARKS).stat().st_mtime_ns
        is_same_exam = before.mended == standing.results.mended
        papers = {one.source: one.paper for one in before.submissions}
        shown = {r.student.id: (r.marks, papers.get(r.source)) for r in before.rows if is_same_exam}
        for one in self._feedback(standing):
            with suppress(OSError):
                written = (self.out / feedback.page_name(one.student)).stat().st_mtime_ns
                if written <= finished and shown.get(one.student) == (one.marks, one.paper):
                    continue
            yield one
