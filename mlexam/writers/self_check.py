"""The self-check page: one HTML file that holds an exam's answers and marks them in the browser."""

from contextlib import suppress

from mlexam import answers
from mlexam.answers import KINDS, Reading, Unreadable
from mlexam.answers.vocabulary import words
from mlexam.records.exam import Credit, Exam, Form, Part
from mlexam.writers import wording
from mlexam.writers.html import render

Json = dict[str, object]

# The script is frozen, so it never learns a new kind.
SCRIPT_KINDS = words("number integer vector matrix direction set choice multi bool label labels")


def self_check_html(exam: Exam) -> str:
    """The questions, with a check, a hint and the solution for each part. It makes no request."""
    targets = {id: target(part) for id, part in exam.parts()}
    stakes = {id: _stakes(part, exam.credit) for id, part in exam.parts()}
    return render("self_check", exam=exam.as_sat(), targets=targets, stakes=stakes)


def _stakes(part: Part, credit: Credit) -> Json:
    """What the page scores a part out of, the share that a wrong answer costs, and the way out."""
    return {
        "points": 0 if part.is_written else float(part.points),
        "isWritten": part.is_written,
        "penalty": float(wording.penalty(part.form, credit)),
        "dontKnow": part.form.dont_know,
    }


def target(part: Part) -> Json | None:
    """What the page's script holds an answer against, or None if it cannot judge this part.

    Keys are read here, so the script needs no more of the grammar than students' answers do.
    """
    form = part.form
    if form.kind not in SCRIPT_KINDS:
        return None

    def read(text: str) -> Reading:
        return answers.read_key(form.kind, text, form.options)

    try:
        right = [read(text) for text in (part.key, *part.also)]
        wrong = [read(slip.value) for slip in part.slips]
    except Unreadable:
        return None
    # One slip may give several values. Each points to the first place where it is listed.
    slips = [(slip.id, slip.advice) for slip in part.slips]
    options = right[0].options or tuple(option for option, _ in wording.labelled_options(form))
    return {
        "kind": form.kind,
        "rounded": part.rounded,
        "options": options,
        "spellings": _spellings(form, options),
        "right": [_exact(reading) for reading in right],
        "slips": [
            {"slip": slips.index(slip), **_exact(reading)}
            for slip, reading in zip(slips, wrong, strict=True)
        ],
    }


def _exact(reading: Reading) -> Json:
    """Digits go as text, which JSON does not round."""
    return {
        "shape": reading.shape,
        "names": reading.names,
        "quantities": [
            [str(entry.value.numerator), str(entry.value.denominator), entry.rational]
            for entry in reading.quantities
        ],
    }


def _spellings(form: Form, options: tuple[str, ...]) -> list[tuple[str, str]]:
    """Each option in upper and lower case, wherever the grader reads that as the option."""
    found = {}
    for option in options:
        cases = option.lower(), option.upper(), option.capitalize()
        for spelling in (option,) if KINDS[form.kind].has_entries else (option, *cases):
            with suppress(Unreadable):
                if answers.read_key(form.kind, spelling, form.options).names == (option,):
                    found[spelling] = option
    return list(found.items())
