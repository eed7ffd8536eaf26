"""The answer kinds. Each name in `KindName` has a module here, and in it a class of that name."""

from importlib import import_module
from typing import Any, get_args

from mlexam.answers.kinds.base import Kind
from mlexam.records.exam import KindName

KINDS: dict[str, Kind[Any, Any]] = {
    name: getattr(import_module(f"{__name__}.{name}"), name.title())(name)
    for name in get_args(KindName)
}
