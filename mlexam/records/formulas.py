"""A formula sheet, as an exam stores it."""

from mlexam.records.base import Record


class NamedFormula(Record, frozen=True):
    """`name` is plain text."""

    name: str
    markup: str


class FormulaGroup(Record, frozen=True):
    """One topic's formulas, under its `title`."""

    title: str
    formulas: tuple[NamedFormula, ...]


Formulas = tuple[FormulaGroup, ...]
