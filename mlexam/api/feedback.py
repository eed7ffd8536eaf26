"""Each student's feedback: a web page and, for a scanned script, a PDF.

A PDF is slow to make. So it carries a stamp of what it was made from, goes as soon as that changes,
and is made again when it is wanted.
"""

import hashlib
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlexam.classroom.store import file_name
from mlexam.paper.handwriting import handwriting, pictures
from mlexam.records.exam import Exam
from mlexam.records.handwriting import Handwriting, Paper
from mlexam.records.marks import Marks
from mlexam.system import files, parallel
from mlexam.version import __version__
from mlexam.writers import html

FOLDER = "feedback"
_STAMP = re.compile(rb"mlexam-script-[0-9a-f]{32}")


def page_name(student_id: str) -> str:
    """Where a student's page is, within the results."""
    return f"{FOLDER}/{file_name(student_id)}.html"


def pdf_name(student_id: str) -> str:
    return f"{FOLDER}/{file_name(student_id)}.pdf"


class Feedback(NamedTuple):
    """All that goes into a student's files. `root` is the class's folder."""

    root: Path
    student: str
    exam: Exam
    marks: Marks
    paper: Paper | None

    def handwriting(self) -> Handwriting | None:
        """A picture that could not be cut to its page may show some of another student's."""
        if not self.paper:
            return None
        written = handwriting(self.root, self.paper, dict(self.exam.parts()))
        return written._replace(pages=[one for one in written.pages if one[0].fate != "askew"])

    def stamp(self) -> str:
        if not self.paper:
            return ""
        # Their JSON would differ after a trip to another process, since it leaves out defaults.
        made_from = __version__, self.exam, self.marks, self.paper, pictures(self.root, self.paper)
        return f"mlexam-script-{hashlib.sha256(repr(made_from).encode()).hexdigest()[:32]}"


def write_page(out: Path, one: Feedback) -> None:
    """A PDF that says anything else goes first."""
    pdf = out / pdf_name(one.student)
    if (found := _stamp_in(pdf)) and found != one.stamp():
        pdf.unlink(missing_ok=True)
    page = html.report_html(one.exam, one.marks, True, one.handwriting())
    files.write(out / page_name(one.student), page)


def write_pdfs(out: Path, everyone: Iterable[Feedback]) -> None:
    """Those that are not there as they should be. The caller holds the folder's lock."""
    scanned = (one for one in everyone if one.paper)
    due = [one for one in scanned if _stamp_in(out / pdf_name(one.student)) != one.stamp()]
    for _ in parallel.each(partial(_write_pdf, out), due, "Typesetting scripts", 6):
        pass


def remove(out: Path, earlier: Iterable[str], students: Container[str]) -> None:
    """The files of anyone who was among the `earlier` ids, and is not among the `students`."""
    for id in (id for id in earlier if id not in students):
        (out / page_name(id)).unlink(missing_ok=True)
        if _stamp_in(out / pdf_name(id)):
            (out / pdf_name(id)).unlink(missing_ok=True)


def _write_pdf(out: Path, one: Feedback) -> None:
    from mlexam.writers.pdf import feedback_pdf  # slow to import

    written = one.handwriting()
    assert written is not None
    pdf = feedback_pdf(one.exam, one.marks, written, one.stamp())
    files.write(out / pdf_name(one.student), pdf)


def _stamp_in(pdf: Path) -> str:
    """Empty for a file that mlexam did not make."""
    with suppress(OSError):
        if found := _STAMP.search(pdf.read_bytes()):
            return found[0].decode()
    return ""
