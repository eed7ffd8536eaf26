"""Auto-graded exam practice for introductory machine learning.

The names here, `mlexam.authoring` and `mlexam.solvers` are the public API. They load on first use,
because SymPy alone takes longer to import than most commands take to run.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mlexam.errors import MlexamError, MlexamWarning
from mlexam.version import __version__

if TYPE_CHECKING:
    from mlexam import authoring, solvers
    from mlexam.answers import check_answer
    from mlexam.api.exporting import export
    from mlexam.api.generating import generate
    from mlexam.api.grading import grade
    from mlexam.authoring import Family, Givens, Question, Rng, Slip, calc

_HOMES = {
    "check_answer": "answers",
    "export": "api.exporting",
    "generate": "api.generating",
    "grade": "api.grading",
} | dict.fromkeys(["Family", "Givens", "Question", "Rng", "Slip", "calc"], "authoring")

__all__ = [
    "Family",
    "Givens",
    "MlexamError",
    "MlexamWarning",
    "Question",
    "Rng",
    "Slip",
    "__version__",
    "authoring",
    "calc",
    "check_answer",
    "export",
    "generate",
    "grade",
    "solvers",
]


def __getattr__(name: str) -> Any:
    if name in ("authoring", "solvers"):
        return import_module(f"mlexam.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'mlexam' has no attribute {name!r}")
    return getattr(import_module(f"mlexam.{_HOMES[name]}"), name)
