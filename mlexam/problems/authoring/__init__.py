"""Everything that a family is written with."""

from mlexam.problems.authoring import plots
from mlexam.problems.authoring.conditions import (
    between_0_and_1,
    nonnegative,
    positive,
    strictly_between_0_and_1,
    symmetric_with_positive_diagonal,
    tidy,
)
from mlexam.problems.authoring.family import Family, FewInstances, Givens, Number, Numbers, Point
from mlexam.problems.authoring.kinds import (
    DIRECTION,
    choice,
    direction,
    expression,
    label,
    labels,
    letters,
    matching,
    select,
    subset,
    vector,
)
from mlexam.problems.authoring.notation import (
    exactly,
    formula,
    listed,
    numeral,
    series,
    tex,
    typeset,
)
from mlexam.problems.authoring.question import Question, Slip, Work, maybe, require
from mlexam.problems.authoring.rng import Rng
from mlexam.problems.authoring.tables import grid, table, wide_table
from mlexam.problems.authoring.working import (
    Terms,
    arithmetic,
    calc,
    calc_array,
    product_of,
    sum_of,
)

__all__ = [
    "DIRECTION",
    "Family",
    "FewInstances",
    "Givens",
    "Number",
    "Numbers",
    "Point",
    "Question",
    "Rng",
    "Slip",
    "Terms",
    "Work",
    "arithmetic",
    "between_0_and_1",
    "calc",
    "calc_array",
    "choice",
    "direction",
    "exactly",
    "expression",
    "formula",
    "grid",
    "label",
    "labels",
    "letters",
    "listed",
    "matching",
    "maybe",
    "nonnegative",
    "numeral",
    "plots",
    "positive",
    "product_of",
    "require",
    "select",
    "series",
    "strictly_between_0_and_1",
    "subset",
    "sum_of",
    "symmetric_with_positive_diagonal",
    "table",
    "tex",
    "tidy",
    "typeset",
    "vector",
    "wide_table",
]
