"""What every format tells a student about the marking and about the form of an answer."""

import re
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from mlexam.answers import KINDS
from mlexam.records.blocks import Text
from mlexam.records.exam import Credit, Exam, Form, Part, Problem
from mlexam.records.handwriting import Leaf
from mlexam.records.marks import Marks, PartMark, format_points
from mlexam.writers.arrange import is_worked

MARKING_RULE = (
    "Give the exact value, or a decimal that is within 1% of it or correctly rounded to at least "
    "two significant figures. Fractions and whole-number results must be exact. Keep four figures "
    "while you work."
)
WRITTEN_RULE = "A person marks the written parts, so give your reasons clearly."
PEN_RULE = (
    "Writing",
    "In dark pen, write only the answer in each box, and fill bubbles in fully. To correct an "
    "answer, cross it out and write the new one beside it.",
)
DONT_KNOW = "Don't know"
_ON_TYPING = re.compile(
    r" (?:You may leave (?:a square root|square roots)|Square roots may be left"
    r"|You need not expand)[^.$]*\."
)
_USES = ("steps", "slips", "entries", "ticks", "members", "radio", "dont-know")
VERDICTS = {
    "correct": ("✓", "Correct"),
    "carried": ("→", "Error carried forward"),
    "partial": ("◐", "Partly right"),
    "wrong": ("✗", "Wrong"),
    "unreadable": ("?", "Could not be read"),
    "blank": ("–", "Not answered"),
    "written": ("…", "Not marked yet"),
}


class Outcome(NamedTuple):
    """`tone` is the verdict whose colours it takes."""

    tone: str
    sign: str
    words: str


_AS_JUDGED = {verdict: Outcome(verdict, *said) for verdict, said in VERDICTS.items()}
_CHANGED = frozenset({"credited", "marked", "set", "full", "kept"})


def outcome(mark: PartMark) -> Outcome:
    """What to call a mark. Once a person has changed it, the grader's verdict no longer fits."""
    if "dropped" in mark.causes:
        return Outcome("blank", "–", "Dropped")
    if "not-handed-in" in mark.causes or mark.is_unmarked:
        return Outcome("blank", "…", "Not marked yet")
    if _CHANGED.isdisjoint(mark.causes):
        return _AS_JUDGED[mark.verdict]
    if mark.score >= mark.max_score:
        return Outcome("correct", "✓", "Full marks given")
    if mark.score > 0:
        return Outcome("partial", "◐", "Some marks given")
    return Outcome("wrong", "✗", "No marks given")


def score(mark: PartMark, is_provisional: bool) -> str:
    """What a part earned, out of its points."""
    earned = "–" if mark.is_unmarked else format_points(mark.score)
    is_pending = is_provisional and mark.state == "pending"
    return f"{'pending' if is_pending else earned} / {format_points(mark.max_score)}"


def percent(score: Fraction, most: Fraction) -> str:
    return f"{round(float(100 * score / most)) if most and score > 0 else 0}%"


def cautions(marks: Marks, is_provisional: bool) -> Iterator[tuple[str, str]]:
    """What to know of a total, each with the words that lead it."""
    if is_provisional:
        why = "A marker still has to look at what you handed in, so your score may change."
        yield "These marks are provisional.", why
    if marks.unmarked:
        ids = ", ".join(part.id for part in marks.parts if part.is_unmarked)
        words = f"{ids}, worth {points(marks.unmarked)}. Your score is out of the rest."
        if not (is_provisional or marks.waits):
            words += " Compare what you wrote with the model answer and the rubric."
        yield "Not marked yet:" if is_provisional else "Not marked:", words
    if marks.late:
        yield "Late.", str(marks.late)


def message(mark: PartMark, awaits_marker: bool) -> str:
    """A student in a class cannot run the review."""
    if awaits_marker and "waiting" in mark.causes:
        return "A person has still to check this answer, or one that it may follow from."
    return mark.message


def page_title(leaf: Leaf) -> str:
    return f"Page {leaf.number}" if leaf.number else "Extra page"


def conditions(exam: Exam) -> list[str]:
    """The time, the total and the calculator rule, for the head of a paper."""
    time = f"{exam.minutes} minute{'' if exam.minutes == 1 else 's'}"
    return [time, points(exam.points), "Calculator allowed" if exam.calculator else "No calculator"]


def rules(exam: Exam) -> list[tuple[str, str]]:
    """The rules at the head of a paper, by name. Those that touch no part are left out."""
    parts = [part for _, part in exam.parts()]
    has_values = any(KINDS[part.form.kind].is_value for part in parts)
    found = {
        "Answers": MARKING_RULE if has_values else "",
        "Credit": credit_policy(exam.credit, set(_uses(exam))),
        "Written parts": WRITTEN_RULE if any(part.is_written for part in parts) else "",
    }
    return [(name, rule) for name, rule in found.items() if rule]


def title(number: int, problem: Problem) -> str:
    """What a problem is called, with its number."""
    return f"{number}. {problem.title}" if problem.title else f"Question {number}"


def credit_policy(credit: Credit, uses: Collection[str] = _USES) -> str:
    """What a carried answer and a partly right one earn, and what a wrong choice costs.

    It speaks only of what a sheet `uses`.
    """
    share = {Fraction(1): "full marks", Fraction(0): "no marks"}.get(
        credit.carried, f"{format_points(credit.carried * 100)}% of the marks"
    )
    carried = f"The right method applied to your own wrong earlier answer earns {share}"
    if credit.rules > 1 and credit.carried:
        carried += ", if your answers show that you used this sheet's numbers"
        carried += ". A repeated mistake costs once"
    lost = "all" if credit.penalty == 1 else credit.penalty
    rules = {
        f"{carried}.": "steps" in uses,
        "In a part worth several points, a small known slip keeps some of them.": (
            credit.method and "slips" in uses
        ),
        "Each right entry of a vector, matrix or matching earns its share.": (
            credit.partial and "entries" in uses
        ),
        "A select-all earns the share of right options ticked, less the share of wrong options "
        "ticked.": credit.partial and "ticks" in uses,
        "A subset must be exactly right.": credit.partial and "members" in uses,
        "A vector, matrix, matching, select-all or subset is marked all or nothing.": (
            not credit.partial and not {"entries", "ticks", "members"}.isdisjoint(uses)
        ),
        f"Where you choose one option, a wrong choice takes away {lost} of the part's points, and "
        "a blank takes away none. Your total cannot fall below 0.": (
            credit.penalty and "radio" in uses
        ),
        "“Don't know” counts as a blank.": credit.penalty and "dont-know" in uses,
    }
    return " ".join(rule for rule, applies in rules.items() if applies)


def _uses(exam: Exam) -> Iterator[str]:
    for problem in exam.problems:
        keyed = [part for part in problem.parts if not part.is_written]
        if problem.family and len(keyed) > 1 and is_worked(problem):
            yield "steps"
        for part in keyed:
            kind = KINDS[part.form.kind]
            yield "entries" if kind.has_entries else kind.input
            yield from ["slips"] * (kind.is_value and bool(part.slips))
            yield from ["dont-know"] * bool(part.form.dont_know)


def penalty(form: Form, credit: Credit) -> Fraction:
    """The share of its points that a wrong answer to a part takes away."""
    return credit.penalty if KINDS[form.kind].input == "radio" else Fraction(0)


def points(value: Fraction) -> str:
    """Points with their unit.

    >>> points(Fraction(1)), points(Fraction(3, 2))
    ('1 point', '1.5 points')
    """
    return f"{format_points(value)} point{'' if value == 1 else 's'}"


def describe(form: Form) -> str:
    """The form of an answer in a few words.

    >>> describe(Form("matrix", shape=(2, 3)))
    'a 2×3 matrix'
    """
    return KINDS[form.kind].describe(form)


def typing_advice(form: Form) -> str:
    """How to type an answer that is more than one word or number, or "".

    >>> typing_advice(Form("matrix", shape=(2, 2)))
    'typed as [a, b; c, d]'
    """
    return KINDS[form.kind].typing_advice(form)


def without_typing_advice(prompt: str) -> str:
    """For a part whose answer can no longer be typed as a root or a formula."""
    return _ON_TYPING.sub("", prompt)


def wanted(form: Form) -> str:
    """The form of an answer, and how to type it."""
    return ", ".join(filter(None, [describe(form), typing_advice(form)]))


def labelled_options(form: Form) -> list[tuple[str, str]]:
    """Each thing that may be typed, with the markup printed beside it or ""."""
    options = KINDS[form.kind].options(form)
    return list(zip(options, _padded(form.choices, len(options)), strict=True))


def option_text(form: Form, option: str) -> str:
    """An option as it is printed beside its tick box."""
    return KINDS[form.kind].option_text(option)


def captions(form: Form) -> list[str]:
    """The markup that names each entry of a vector or of a list of labels, or ""."""
    return _padded(form.entries, form.shape[0])


def common_slips(part: Part) -> list[tuple[str, str]]:
    """Each slip's wrong answer and its advice, unless the working has given that advice."""
    return [(s.shown, s.advice) for s in part.slips if not is_in_working(s.advice, part)]


def is_in_working(advice: str, part: Part) -> bool:
    return any(isinstance(block, Text) and advice in block.markup for block in part.work)


def _padded(texts: Sequence[str], count: int) -> list[str]:
    return [*texts[:count], *[""] * (count - len(texts))]
