"""The text file that a student types answers into."""

import re
from collections.abc import Hashable
from functools import lru_cache

from markupsafe import Markup

from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.writers.jinja import environment
from mlexam.writers.markup import one_line


def _fence_length(text: str) -> int:
    """The marks round a written answer are longer than any like them within it."""
    return max([2, *map(len, re.findall("<+|>+", text))]) + 1


@lru_cache(maxsize=4096, typed=True)
def _on_its_line(value: Hashable) -> Markup:
    """So that it cannot escape a comment or pose as another part's answer."""
    return Markup(one_line(str(value)))


_ENV = environment(finalize=_on_its_line)
_ENV.globals["fence_length"] = _fence_length


def blank_answers(exam: Exam, student: Student | None = None) -> str:
    """An answer file to fill in, with each question in a comment."""
    template = _ENV.get_template("answers.txt.jinja")
    return template.render(exam=exam.as_sat(), student=student, filled=False)


def model_answers(exam: Exam, student: Student | None = None) -> str:
    """The same file, filled in with answers that earn full marks, and with the model answers."""
    return _ENV.get_template("answers.txt.jinja").render(exam=exam, student=student, filled=True)
