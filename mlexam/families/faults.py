"""Turns a crash inside a family into an error that says where to look."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mlexam.authoring import Family
from mlexam.errors import FamilyError, InputError, MlexamError


@contextmanager
def blamed_on(family: Family[Any], when: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        where = place_in(family, traceback.extract_tb(error.__traceback__))
        raise FamilyError(f"{family.id} failed {when}{where}: {_cause(error)}") from error


def place_in(family: Family[Any], frames: Iterable[traceback.FrameSummary]) -> str:
    """The file and line, in brackets, of the innermost frame that is the family's own."""
    codes = [getattr(inspect.unwrap(f), "__code__", None) for f in (family.draw, family.pose)]
    own = [f for f in frames if f.filename in {code.co_filename for code in codes if code}]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""


@contextmanager
def while_importing(source: str, is_own: Callable[[str], bool]) -> Iterator[None]:
    """Names the source, and the last line reached in the first file that `is_own`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[2:]  # past this and its caller
        places = [(frame.filename, frame.lineno) for frame in frames]
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
        own = [(filename, line) for filename, line in places if is_own(filename)]
        for filename, line in [place for place in own if place[0] == own[0][0]][-1:]:
            name = Path(filename).name
            source += f", line {line}" if source.endswith(name) else f" ({name}, line {line})"
        raise FamilyError(f"{source}: {_cause(error).rstrip('.')}.") from error


def _cause(error: BaseException) -> str:
    if isinstance(error, MlexamError):
        return str(error)
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
