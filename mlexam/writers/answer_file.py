"""The text file that a student types answers into."""

from markupsafe import Markup

from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.writers.jinja import environment
from mlexam.writers.markup import one_line

# A value that stays on its line cannot escape a comment or pose as another part's answer.
_ENV = environment(finalize=lambda value: Markup(one_line(str(value))))


def blank_answers(exam: Exam, student: Student | None = None) -> str:
    """An answer file to fill in, with each question in a comment."""
    return _ENV.get_template("answers.txt.jinja").render(exam=exam, student=student, filled=False)


def model_answers(exam: Exam, student: Student | None = None) -> str:
    """The same file, filled in with answers that earn full marks."""
    return _ENV.get_template("answers.txt.jinja").render(exam=exam, student=student, filled=True)
