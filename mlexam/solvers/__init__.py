"""Exact solvers, one module per method. They are pure functions and need nothing else in mlexam.

Numbers go in as ints, floats (`0.1` means 1/10), fractions, strings such as `"1/3"` or SymPy
values, and come out as SymPy values. Vectors are lists. Where there is no single answer, such as
at a tie or a singular matrix, a solver raises `Undefined` and does not pick one.

>>> from mlexam.solvers import regression
>>> regression.least_squares(regression.design([1, 2, 3]), [1, 2, 2])
[2/3, 1/2]
"""

from importlib import import_module
from types import ModuleType

from mlexam.solvers.exact import Undefined

__all__ = ["Undefined"]


def __getattr__(name: str) -> ModuleType:
    """Load `solvers.knn` and the like on first use."""
    try:
        return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        raise AttributeError(name) from error
