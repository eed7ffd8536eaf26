"""Finds families by id: the built-in ones, those of installed packages, and those in use from
a user's files. A family is imported only when it is loaded.

The built-in `knn-vote` is the `pose` of `problems/knn/knn_vote.py`. A file whose name starts with
an underscore holds what a topic's families share.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from mlexam.errors import FamilyError, InputError, unknown, warn
from mlexam.families import plugins
from mlexam.families.listings import Listing, built_in, is_reserved, listing_of
from mlexam.records.exam import Exam
from mlexam.records.topics import COURSES, TOPICS, is_standard_alone
from mlexam.system import parallel

if TYPE_CHECKING:
    from mlexam.authoring import Family

FOLDER = Path(__file__).parent.parent / "problems"

_local: ContextVar[Mapping[str, "Family[Any]"]] = ContextVar("local", default=MappingProxyType({}))
_files: ContextVar[Mapping[str, Path]] = ContextVar("files", default=MappingProxyType({}))


@contextmanager
def using(paths: Sequence[Path]) -> Iterator[list["Family[Any]"]]:
    """Within this, and in its worker processes, the families in these files can be loaded.

    A Python file is run, so the paths must come from the user, and never from a stored file.
    """
    if not paths:
        yield []
        return
    from mlexam.families.local import read_family

    sources: dict[str, Path] = {}
    families = dict(_local.get())
    for path in paths:
        family = read_family(path)
        if family.id in families or is_reserved(family.id) or family.id in plugins.offered():
            owner = sources.get(family.id) or plugins.offered_by(family.id) or "mlexam"
            raise InputError(
                f"{path}: {owner} already has a family {family.id!r}. If it is the same one, "
                "use it by that id and leave this file out. If not, give this one another id."
            )
        families[family.id], sources[family.id] = family, path
    token, files_token = _local.set(families), _files.set({**_files.get(), **sources})
    try:
        with parallel.inherited(partial(using, tuple(paths))):
            yield [families[name] for name in sources]
    finally:
        _local.reset(token)
        _files.reset(files_token)


@contextmanager
def leaving_out(folder: Path) -> Iterator[None]:
    """Within this, the families that are in use from that folder's files are not."""
    kept = {name: path for name, path in _files.get().items() if path.parent != folder}
    token, files_token = _local.set({name: _local.get()[name] for name in kept}), _files.set(kept)
    try:
        yield
    finally:
        _local.reset(token)
        _files.reset(files_token)


def has(family_id: str) -> bool:
    return family_id in built_in() or family_id in _local.get() or family_id in plugins.offered()


def ids() -> list[str]:
    """Every family's id, whether or not it can be loaded."""
    return list(dict.fromkeys([*built_in(), *plugins.offered(), *_local.get()]))


def unknown_family(name: str) -> str:
    if name.lower().endswith((".py", ".toml")):
        return (
            f"{name} is a file. List it in a blueprint's `include`, and name the family by its id."
        )
    return unknown("family", name, ids())


def load(family_id: str) -> "Family[Any]":
    if is_built_in(family_id):
        return import_built_in(family_id, built_in()[family_id].topic)
    if family_id in _local.get():
        return _local.get()[family_id]
    if family_id in plugins.offered():
        return plugins.load(family_id)
    raise InputError(unknown_family(family_id))


def file_of(family_id: str) -> Path | None:
    """The file of a family that is in use from a user's."""
    return _files.get().get(family_id)


def source_of(family_id: str) -> Path:
    """The file of a family that is a user's or a package's."""
    return file_of(family_id) or Path(load(family_id).pose.__code__.co_filename)


def is_built_in(family_id: str) -> bool:
    """A user's own family may have had this id before mlexam's did, and then keeps it."""
    if is_reserved(family_id) or family_id not in built_in():
        return family_id in built_in()
    return family_id not in _local.get() and family_id not in plugins.offered()


def is_built_in_bank(family_id: str) -> bool:
    return is_built_in(family_id) and family_id == _bank_of(built_in()[family_id].topic)


def _bank_of(topic: str) -> str:
    return f"{topic}-concepts"


@cache
def import_built_in(family_id: str, topic: str) -> "Family[Any]":
    if family_id == _bank_of(topic):
        from mlexam.families.concepts import topic_family

        return topic_family(topic, FOLDER / topic / "concepts.toml")
    module = import_module(f"mlexam.problems.{topic}.{family_id.replace('-', '_')}")
    family: Family[Any] = module.pose
    return family


def listing(family_id: str) -> Listing:
    return built_in()[family_id] if is_built_in(family_id) else listing_of(load(family_id))


def listed(course: str | None = None, topics: Sequence[str] = ()) -> list[Listing]:
    """What the families of a course and some topics declare. Leaving either out means all."""
    if course is not None and course not in COURSES:
        raise InputError(unknown("course", course, COURSES))
    ours = (family for family in built_in().values() if is_built_in(family.id))
    everything = [*ours, *map(listing_of, [*_installed(), *_local.get().values()])]
    known = {family.topic for family in everything}
    for topic in topics:
        if topic not in known:
            raise InputError(unknown("topic", topic, known))
    return [
        family
        for family in everything
        if (not topics or family.topic in topics) and (course is None or course in family.courses)
    ]


def pool(course: str | None, topics: Sequence[str] = ()) -> list[Listing]:
    """The families to draw from. With no course, those of `standard` alone are left out, except
    in a topic that is named and has no others.
    """
    families = listed(course, topics)
    older = {family.topic for family in families if not is_standard_alone(family.courses)}
    return [
        family
        for family in families
        if course or not is_standard_alone(family.courses) or (topics and family.topic not in older)
    ]


def select(course: str | None = None, topics: Sequence[str] = ()) -> "list[Family[Any]]":
    """The families that `listed` gives, loaded."""
    return [load(family.id) for family in listed(course, topics)]


def topic_order(topic: str) -> int:
    """A topic's place in the syllabus. Topics that were added come last."""
    return list(TOPICS).index(topic) if topic in TOPICS else len(TOPICS)


def for_marking(family_id: str) -> "Family[Any] | None":
    """The family of a stored problem, or None where its stored keys must do."""
    try:
        return load(family_id) if has(family_id) else None
    except FamilyError as error:
        warn(str(error))
        return None


def revision_for_marking(family_id: str) -> int | None:
    """The revision of that family. A built-in one is not imported for this."""
    family = built_in()[family_id] if is_built_in(family_id) else for_marking(family_id)
    return None if family is None else family.revision


def without_family(exam: Exam) -> dict[int, str]:
    """By problem number, the families that are not to be had."""
    named = {n: problem.family for n, problem in enumerate(exam.problems, 1) if problem.family}
    return {n: family for n, family in named.items() if revision_for_marking(family) is None}


def missing_from(exam: Exam) -> list[str]:
    """A warning for each of those."""
    return [
        f"Problem {number}: the family {family!r} is not installed. Its stored keys still hold, "
        "but grading carries no error forward without the --blueprint that includes it."
        for number, family in without_family(exam).items()
    ]


def _installed() -> Iterator["Family[Any]"]:
    for name in plugins.offered():
        try:
            yield plugins.load(name)
        except FamilyError as error:
            warn(f"{error} It was left out.")
