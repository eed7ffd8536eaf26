"""An exam exported to Moodle or Canvas, and read back."""

from pathlib import Path

import pytest

from mlexam.errors import MlexamWarning
from mlexam.records.exam import SlipValue, part_id
from mlexam.writers.lms import canvas, moodle
from tests import samples
from tests.writers import lms_students as students
from tests.writers.lms_readers import read_canvas, read_moodle

CORPUS = Path(__file__).parent.parent / "corpus"
LETTERS = tuple("ABCD")
both = pytest.mark.parametrize("system", ["moodle", "canvas"])


class Export:
    def __init__(self, system, *exams):
        writer = {"moodle": moodle, "canvas": canvas}[system]
        with pytest.warns(MlexamWarning) as caught:
            files = writer.package(exams)
        self.system, self.warning = system, str(caught[0].message)
        self.data, self.notes = files[writer.PACKAGE], files[writer.NOTES]
        if system == "moodle":
            self.everything = read_moodle(self.data)
            self.questions = [q for q in self.everything if q.type != "description"]
            self.images = {name: png for q in self.questions for name, png in q.images.items()}
        else:
            self.quiz = read_canvas(self.data)
            self.questions = [item for group in self.quiz.groups for item in group.items]
            self.images = self.quiz.images

    def parts(self):
        if self.system == "canvas":
            return students.canvas_parts(self.quiz)
        return {
            part_id(number, index): shown
            for number, question in enumerate(self.questions, 1)
            for index, shown in enumerate(students.moodle_parts(question))
        }


def part(key, form=None, slips=(), **changes):
    wrong = tuple(SlipValue(f"s{i}", f"Advice {i}.", x, "$x$") for i, x in enumerate(slips))
    return samples.part(form, expected=key, slips=wrong, **changes)


def exam_of(*parts, **changes):
    return samples.exam(samples.problem(*parts), **changes)


def alone(system, part, **changes):
    """A part as a student sees it, and the notes on it."""
    export = Export(system, exam_of(part, **changes))
    return export.parts()["1a"], export.notes
