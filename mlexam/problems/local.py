"""Reads a family from a user's file: Python that sets `FAMILY`, or a concept bank."""

import hashlib
import re
import sys
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from mlexam import files
from mlexam.errors import FamilyError, InputError
from mlexam.problems.authoring import Family
from mlexam.problems.concepts.bank import read_bank
from mlexam.problems.concepts.family import bank_family
from mlexam.problems.declarations import declared
from mlexam.problems.faults import while_importing

MAX_BYTES = files.MEGABYTE


def is_bank(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def read_family(path: Path) -> Family[Any]:
    if path.suffix.lower() != ".py" and not is_bank(path):
        raise InputError(f"{path}: a family is a .py file, and a concept bank a .toml file.")
    return _family(path, path.absolute(), files.read_bytes(path, MAX_BYTES))


@lru_cache(maxsize=512)
def _family(path: Path, absolute: Path, source: bytes) -> Family[Any]:
    """Kept by content, so a file is run once, and again after each edit."""
    if is_bank(path):
        return bank_family(read_bank(path))
    digest = hashlib.sha256(bytes(absolute) + source).hexdigest()[:16]
    module = ModuleType(f"mlexam_local_{digest}")
    module.__file__ = str(absolute)
    sys.modules[module.__name__] = module  # where the types of its givens are looked up
    text = "\n".join(re.split(r"\r\n?", files.decode(source)))
    with while_importing(str(path), lambda filename: filename == module.__file__):
        exec(compile(text, module.__file__, "exec", dont_inherit=True), vars(module))
    if not hasattr(module, "FAMILY"):
        raise FamilyError(f"{path}: it sets no FAMILY. End it with FAMILY = Family(...).")
    lines = [n for n, line in enumerate(text.split("\n"), 1) if re.match(r"FAMILY\b", line)]
    with while_importing(f"{path}, line {max(lines, default=1)}: FAMILY", lambda _: False):
        return declared(module.FAMILY)
