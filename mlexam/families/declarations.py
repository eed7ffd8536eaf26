"""Checks what a family from outside mlexam declares, since nothing has checked its types."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from mlexam.authoring import Family, Givens
from mlexam.authoring.declaring import Style
from mlexam.errors import FamilyError
from mlexam.records.topics import Courses, Name, Title
from mlexam.system.toml_files import explained


class Declaration(msgspec.Struct):
    id: Name
    title: Title
    topic: Name
    courses: Courses
    minutes: Annotated[int, Meta(ge=1, le=1000)]
    level: Literal[1, 2, 3]
    calculator: bool
    style: Style
    options: dict[Name, Annotated[tuple[str | int | bool, ...], Meta(min_length=1)]]
    revision: int


def declared(family: object) -> Family[Any]:
    """The family, if it is one and its declaration is sound."""
    if not isinstance(family, Family):
        raise FamilyError(f"it must be a Family(...), and is a {type(family).__name__}")
    try:
        msgspec.convert(family, Declaration, from_attributes=True)
    except msgspec.ValidationError as error:
        raise FamilyError(explained(str(error), Declaration)[1]) from None
    if not (isinstance(family.given, type) and issubclass(family.given, Givens)):
        raise FamilyError("given: Expected a subclass of Givens")
    return family
