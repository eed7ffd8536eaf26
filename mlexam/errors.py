"""The errors that reach people. Anything else that is raised is a bug in mlexam."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class MlexamError(Exception):
    """A failure whose message is written for the person who has to fix it."""


class InputError(MlexamError):
    """A file or a request is at fault. The message names the file, the line and the cause."""


class FamilyError(MlexamError):
    """A problem family is at fault. The message is for its author."""


class MlexamWarning(UserWarning):
    """The job was done, but not quite as asked."""


def warn(message: str) -> None:
    warnings.warn(message, MlexamWarning, stacklevel=3)


@contextmanager
def caught() -> Iterator[list[str]]:
    """Within this, warnings are added to the list, and are not shown."""
    said: list[str] = []
    with warnings.catch_warnings():
        warnings.simplefilter("always", MlexamWarning)
        warnings.showwarning = lambda message, *_, **__: said.append(str(message))
        yield said


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and suggest the nearest.

    >>> unknown("topic", "bays", ["bayes", "knn"])
    "Unknown topic 'bays'. Did you mean 'bayes'?"
    """
    names = sorted(known)
    wanted = name.lower()
    nearest = get_close_matches(wanted, names, n=1, cutoff=0.7)
    nearest = nearest or [other for other in names if wanted and wanted in other][:3]
    nearest = nearest or get_close_matches(wanted, names, n=1, cutoff=0.5)
    if nearest:
        return f"Unknown {what} {name!r}. Did you mean {' or '.join(map(repr, nearest))}?"
    return f"Unknown {what} {name!r}. Choose from: {', '.join(names) or 'none'}."
