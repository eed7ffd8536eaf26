"""Finds the roster's student for someone whom the LMS names. In any doubt, nobody is chosen."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from mlexam.classroom.headers import plain
from mlexam.records.students import Student

_FIELDS = ("number", "email", "login", "canvas_id")


class Match(NamedTuple):
    """The students whom someone may be. With none, they are new."""

    candidates: list[int]
    is_sure: bool


def match(
    newcomers: Sequence[Student], roster: Mapping[int, Student], taken: Collection[int]
) -> list[Match]:
    """The students who are `taken` have an account in the LMS already. A name never settles it."""
    by_key = defaultdict(set)
    for id, student in roster.items():
        for key in _keys(student, is_on_roster=True):
            by_key[key].add(id)
    found = [sorted({id for key in _keys(one) for id in by_key[key]}) for one in newcomers]
    wanted = Counter(id for ids in found for id in ids)
    free = {id: _words(one) for id, one in roster.items() if id not in taken and id not in wanted}
    matches = []
    for one, ids in zip(newcomers, found, strict=True):
        if ids:
            is_alone = len(ids) == 1 and wanted[ids[0]] == 1 and ids[0] not in taken
            matches.append(Match(ids, is_alone and not _clash(one, roster[ids[0]])))
        else:
            name = _words(one)
            alike = [id for id, other in free.items() if _may_be(one, name, roster[id], other)]
            matches.append(Match(alike, not alike))
    return matches


def _keys(student: Student, is_on_roster: bool = False) -> set[tuple[str, str]]:
    """A roster's id may be any of them, unless it is known to be Canvas's own."""
    keys = {(name, getattr(student, name)) for name in _FIELDS}
    if is_on_roster and not student.canvas_id:
        keys |= {(name, student.id) for name in ("number", "email", "login")}
    return {("email" if "@" in text else name, _folded(text)) for name, text in keys if text}


def _folded(text: str) -> str:
    """A spreadsheet drops a number's leading zeros."""
    return text.casefold().lstrip("0") if text.isdecimal() else text.casefold()


def _clash(one: Student, other: Student) -> bool:
    """People have several addresses, but one number. A bare id may be another kind of number."""

    def differ(name: str) -> bool:
        mine, theirs = getattr(one, name), getattr(other, name)
        return bool(mine and theirs) and _folded(mine) != _folded(theirs)

    mine, theirs = _words(one), _words(other)
    are_strangers = differ("email") and bool(mine and theirs) and mine.isdisjoint(theirs)
    return differ("number") or differ("canvas_id") or are_strangers


def _may_be(one: Student, name: set[str], other: Student, other_name: set[str]) -> bool:
    """For two who have no id in common."""
    if name and other_name:
        if name.isdisjoint(other_name):
            return False
        if name <= other_name or other_name <= name:
            return True
    return not any(getattr(one, field) and getattr(other, field) for field in _FIELDS)


def _words(student: Student) -> set[str]:
    return set(plain(student.name).split())
