"""Poses a problem from givens that a person chose, or says why they make none.

No `draw` stands behind them, so whatever it would have ensured is checked here.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mlexam import answers
from mlexam.authoring import Family, Givens, Question, require
from mlexam.authoring.conditions import check_givens
from mlexam.authoring.notation import decimal_data
from mlexam.authoring.question import Redraw, Step
from mlexam.errors import FamilyError
from mlexam.families import drawing
from mlexam.families.faults import blamed_on
from mlexam.families.givens_toml import IllPosed, from_table, has_decimal_data
from mlexam.records.exam import MAX_PARTS
from mlexam.solvers import Undefined
from mlexam.system.toml_files import Place


def pin(family: Family[Any], table: Mapping[str, Any]) -> drawing.Draw:
    """The problem for a blueprint's table of givens. Raises `IllPosed`."""
    given, q = from_table(family, table), Question(pinned=True)
    is_decimal = has_decimal_data(family, table)
    try:
        with blamed_on(family, "with these givens"), decimal_data(is_decimal):
            check_givens(given)
            family.pose(q, given)
            for step in q.steps:
                for fault in _faults(step):
                    raise Undefined(f"its part {step.name!r} {fault}")
            require(len(q.steps) <= MAX_PARTS, f"there are at most {MAX_PARTS} parts")
            return drawing.posed(family, given, q)
    except FamilyError as error:
        cause = error.__cause__
        if isinstance(cause, Redraw):
            message = f"{family.id} needs givens where {cause}."
            raise IllPosed(_first_named(given, str(cause)), message) from None
        if isinstance(cause, Undefined | answers.Unreadable):
            is_later = q.steps and not str(cause).startswith("its part")
            when = f" after its part {q.steps[-1].name!r}" if is_later else ""
            reason = str(cause).rstrip(".")
            message = f"With these givens, {family.id} has no single answer{when}: {reason}."
            raise IllPosed((), message) from None
        raise IllPosed((), f"{str(error).rstrip('.')}.") from None


def _faults(step: Step[Any]) -> Iterator[str]:
    form = step.form
    if not step.allows(step.key):
        yield f"has the impossible answer {step.kind.expected(step.key)}"
    for offered in (form.choices, [option.casefold() for option in form.options]):
        if len(set(offered)) < len(offered):
            yield "offers the same option twice"
    kind = answers.KINDS[form.kind]
    if kind.input == "ticks" and len(step.key) == len(form.options):  # `ask` refuses an empty key
        yield "is a select-all with no wrong option"
    for option in form.options if kind.is_picked else ():
        if not reads_as_itself(option, form.options):
            yield f"offers {option!r}, which cannot be typed as an answer"


def reads_as_itself(option: str, options: Sequence[str]) -> bool:
    """Whether a student who types this option is taken to have chosen it."""
    try:
        return answers.read("label", option, options).names == (option,)
    except answers.Unreadable:
        return False


def _first_named(given: Givens, condition: str) -> Place:
    """A condition is blamed on the first field that it names."""
    condition = re.sub(r"^each \w+ of ", "", condition)
    paths = (tuple(word.split(".")) for word in re.findall(r"[\w.]+", condition))
    return next((path for path in paths if path[0] in given.__struct_fields__), ())
