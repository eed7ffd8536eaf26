"""Reads a family from a user's file: Python, or a concept bank."""

import hashlib
import re
import sys
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from mlexam.authoring import Family
from mlexam.errors import FamilyError, InputError
from mlexam.families.banks import read_bank
from mlexam.families.concepts import bank_family
from mlexam.families.declarations import declared
from mlexam.families.faults import while_importing
from mlexam.system import files

MAX_BYTES = files.MEGABYTE

_DECLARES = re.compile(r"FAMILY\b|@(?:\w+\.)*family\(")
_LOOKS_BESIDE = re.compile(rb"from \.|__file__")


def is_bank(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def read_family(path: Path) -> Family[Any]:
    if path.suffix.lower() != ".py" and not is_bank(path):
        raise InputError(f"{path}: a family is a .py file, and a concept bank a .toml file.")
    sources = tuple(files.read_bytes(file, MAX_BYTES) for file in (path, *helpers_of(path)))
    return _family(path, path.absolute(), sources)


def helpers_of(path: Path) -> list[Path]:
    """The code and data beside a family that it may use. Their names start with an underscore."""
    if is_bank(path) or not _LOOKS_BESIDE.search(files.read_bytes(path, MAX_BYTES)):
        return []
    return sorted(file for file in path.parent.glob("_[!_]*") if file.suffix in (".py", ".toml"))


@lru_cache(maxsize=512)
def _family(path: Path, absolute: Path, sources: tuple[bytes, ...]) -> Family[Any]:
    """Kept by content, so a file is run once, and again after each edit to it or its helpers."""
    if is_bank(path):
        return bank_family(read_bank(path))
    digest = hashlib.sha256(b"\0".join([bytes(absolute), *sources])).hexdigest()[:16]
    module = ModuleType(f"mlexam_local_{digest}")
    # As a package of its own, it imports helpers with `from ._name import ...`.
    module.__file__, module.__path__ = str(absolute), [str(absolute.parent)]
    module.__package__ = module.__name__
    sys.modules[module.__name__] = module  # where the types of its givens are looked up
    text = "\n".join(re.split(r"\r\n?", files.decode(sources[0])))
    with while_importing(str(path), lambda filename: filename == module.__file__):
        exec(compile(text, module.__file__, "exec", dont_inherit=True), vars(module))
    found = vars(module).get("FAMILY", vars(module).get("pose"))
    if not hasattr(module, "FAMILY") and not isinstance(found, Family):
        raise FamilyError(f"{path}: it has no family. Put @ml.family(...) above its `def pose`.")
    lines = [n for n, line in enumerate(text.split("\n"), 1) if _DECLARES.match(line)]
    with while_importing(f"{path}, line {max(lines, default=1)}", lambda _: False):
        return declared(found)
