"""Turns a crash inside a family into an error that says where to look."""

import inspect
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mlexam.errors import FamilyError, InputError
from mlexam.problems.authoring import Family


@contextmanager
def blamed_on(family: Family[Any], when: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        source = inspect.getsourcefile(family.pose) or ""
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == source
        ]
        where = f" ({Path(source).name}, line {lines[-1]})" if lines else ""
        cause = str(error) if isinstance(error, FamilyError) else repr(error)
        raise FamilyError(f"{family.id} failed {when}{where}: {cause}") from error
