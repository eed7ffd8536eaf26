"""The Jinja environments through which every file is written."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from importlib.resources import files
from typing import Any
from zlib import crc32

from jinja2 import (
    BytecodeCache,
    Environment,
    FileSystemBytecodeCache,
    PackageLoader,
    StrictUndefined,
)

from mlexam.answers import KINDS
from mlexam.records.blocks import Image, Table, Text
from mlexam.records.exam import part_id
from mlexam.records.marks import format_points
from mlexam.records.topics import topic_title
from mlexam.version import __version__
from mlexam.writers import arrange, wording
from mlexam.writers.compiling import Compiler
from mlexam.writers.plain import plain

TEMPLATES = files("mlexam") / "templates"


def environment(finalize: Callable[[Any], Any] | None = None, **filters: Any) -> Environment:
    """Templates that escape every value: as XML, unless `finalize` has made it safe already."""
    env = Environment(
        loader=PackageLoader("mlexam"),
        autoescape=True,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_cache(finalize, filters),
    )
    env.code_generator_class = Compiler
    env.globals.update(
        arrange=arrange,
        kinds=KINDS,
        wording=wording,
        part_id=part_id,
        topic_title=topic_title,
        zip=zip,
    )
    env.filters.update(
        filters, kept=_kept, plain=plain, number=format_points, points=wording.points
    )
    env.tests.update(
        text=lambda block: isinstance(block, Text),
        table=lambda block: isinstance(block, Table),
        image=lambda block: isinstance(block, Image),
    )
    return env


@lru_cache(maxsize=2048)
def _kept(macro: Callable[..., str], *values: Hashable) -> str:
    """`macro | kept(x)` is `macro(x)`, for an imported macro that a class's sheets call alike."""
    return macro(*values)


def _cache(finalize: Callable[[Any], Any] | None, filters: Iterable[str]) -> BytecodeCache | None:
    """Compiling the templates takes a tenth of an exam's time. Each environment has its own."""
    settings = repr([__version__, finalize and finalize.__module__, sorted(filters)])
    try:
        return FileSystemBytecodeCache(pattern=f"mlexam-{crc32(settings.encode()):x}-%s")
    except (OSError, RuntimeError):  # there is no private folder for temporary files
        return None
