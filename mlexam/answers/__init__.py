"""The one grammar that reads what students type, the answer kinds and the tolerance rule.

Text passes through `characters`, `markup` and `printouts` to `tokens`. `grammar` makes a `tree` of
one formula, and `chains` and `arrays` read what stands round formulas. A tree has `values`, a
`plain` form and a `typeset` one. The worded kinds go through `phrases` to `labels` and
`selections`. `reading` joins all that by kind, `context` tries again with what the sheet prints,
and `comparing` applies `tolerance`.
"""

from mlexam.answers.characters import is_blank
from mlexam.answers.checking import Check, check_answer
from mlexam.answers.comparing import Comparison, compare
from mlexam.answers.context import Printed, read_in_context
from mlexam.answers.errors import Blank, OutOfRange, Unreadable
from mlexam.answers.reading import Reading, parse, read, read_key
from mlexam.answers.tree import Node
from mlexam.answers.typeset import latex
from mlexam.answers.values import evaluate

__all__ = [
    "Blank",
    "Check",
    "Comparison",
    "Node",
    "OutOfRange",
    "Printed",
    "Reading",
    "Unreadable",
    "check_answer",
    "compare",
    "evaluate",
    "is_blank",
    "latex",
    "parse",
    "read",
    "read_in_context",
    "read_key",
]
