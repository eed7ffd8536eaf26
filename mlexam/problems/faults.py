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
        sources = {inspect.getsourcefile(family.draw), inspect.getsourcefile(family.pose)}
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in sources]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        cause = str(error) if isinstance(error, FamilyError) else repr(error)
        raise FamilyError(f"{family.id} failed {when}{where}: {cause}") from error
