"""What a family declares about itself."""

import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Literal,
    TypeAlias,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

import msgspec
from sympy import Rational

from mlexam.authoring.question import Question
from mlexam.errors import FamilyError
from mlexam.records.topics import courses_of

Option = str | int | bool
Style = Literal["calculation", "figure", "concept"]

# A measurement among the givens: an `int` when it is whole, and a SymPy `Rational` otherwise.
if TYPE_CHECKING:
    Number: TypeAlias = int | Rational
else:
    Number = numbers.Rational  # one class that both belong to, since msgspec takes no such union
Numbers: TypeAlias = Sequence[Number]
Point: TypeAlias = tuple[Number, Number]
Points: TypeAlias = Sequence[Point]


class Givens(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of a family's givens, which hold JSON, `Number`s, `Rational`s or other `Givens`."""

    def check(self) -> None:
        """`require` whatever else `pose` relies on, which the fields' conditions cannot say."""


G = TypeVar("G", bound=Givens)


@dataclass(frozen=True)
class FewInstances:
    """Declares that a family has only `count` different problems by its nature, and why."""

    count: int
    reason: str


@dataclass(frozen=True, kw_only=True)
class Family(Generic[G]):
    """A kind of problem.

    `draw(rng, **options)` makes random givens, and `pose(q, given)` turns them into a problem with
    no randomness. Only `options` may change which parts there are. An option called `course` takes
    the exam's course.

    Stored exams are marked by posing their givens again, so the id, part names, givens and
    conventions are permanent. Raise `revision` when a wrong key is corrected.
    """

    id: str
    title: str
    topic: str
    courses: tuple[str, ...]
    minutes: int
    level: Literal[1, 2, 3]
    calculator: bool
    given: type[G]
    draw: Callable[..., G]
    pose: Callable[[Question, G], None]
    style: Style = "calculation"
    options: Mapping[str, Sequence[Option]] = field(default_factory=dict)
    revision: int = 1
    few: FewInstances | None = None

    def store(self, given: G) -> dict[str, Any]:
        """Givens as they stand in the key file."""
        return msgspec.json.decode(msgspec.json.encode(given, enc_hook=_text), type=dict[str, Any])

    def restore(self, stored: Mapping[str, Any]) -> G:
        """Givens from the key file. Raises `msgspec.ValidationError` if they do not fit."""
        return msgspec.convert(stored, self.given, dec_hook=_rational)


def family(
    id: str,
    title: str,
    draw: Callable[..., G],
    *,
    minutes: int,
    level: Literal[1, 2, 3],
    calculator: bool = False,
    style: Style = "calculation",
    course: str | None = None,
    topic: str | None = None,
    revision: int = 1,
    few: FewInstances | None = None,
) -> Callable[[Callable[[Question, G], None]], Family[G]]:
    """Make a `pose` function into a family.

    The givens are the class that `draw` is annotated to return, and the options are its parameters
    that are annotated with a `Literal`. The topic is by default the name of the file's folder.
    The family is in every course that has its topic, or in the one `course` and in `standard`.
    """
    hints = get_type_hints(draw)
    if "return" not in hints:
        raise FamilyError("draw must say what it returns, as in `def draw(rng) -> Given:`")
    options = {name: get_args(hint) for name, hint in hints.items() if get_origin(hint) is Literal}

    def declare(pose: Callable[[Question, G], None]) -> Family[G]:
        folder = Path(pose.__code__.co_filename).parent.name
        name = topic or "-".join(re.findall(r"[a-z0-9]+", folder.lower()))[:60] or id
        return Family(
            id=id,
            title=title,
            topic=name,
            courses=courses_of(id, name, course),
            minutes=minutes,
            level=level,
            calculator=calculator,
            given=hints["return"],
            draw=draw,
            pose=pose,
            style=style,
            options=options,
            revision=revision,
            few=few,
        )

    return declare


def _text(value: object) -> str:
    if not isinstance(value, Rational):
        raise TypeError(f"givens cannot hold {value!r}, which is neither JSON nor a Rational")
    return str(Fraction(value.p, value.q))  # SymPy's printer gives the same, but slowly


def _rational(wanted: type, value: object) -> Number:
    if wanted is not Rational and type(value) is int:
        return value
    text = str(value)
    if "e" in text.lower() or text.endswith("/0"):  # 1e999999999 would take minutes to expand
        raise ValueError(f"{text!r} is not a plain decimal or a fraction")
    number = Rational(Fraction(text))
    return number.p if wanted is not Rational and number.q == 1 else number
