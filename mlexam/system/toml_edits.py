"""Adds to, and takes from, the lists of a valid TOML text, leaving the rest as it was written.

tomlkit is given only the piece that changes. Given the whole, it would gather the tables of one
name together, and drop the comments that follow a table that is removed.
"""

import re
import tomllib
from collections.abc import Mapping
from itertools import takewhile

import tomlkit

from mlexam.system.toml_lines import comments, headers, line_of

_BREAKS = re.compile("[\x85\u2028\u2029]")  # which the reader would take for the end of a line


def with_item(text: str, key: str, item: str | Mapping[str, object]) -> str:
    r"""A table goes at the end, and a new list at the top, where no table can come to hold it.

    >>> with_item("format = 1\n# [[b]]\n", "a", "x")
    'format = 1\na = ["x"]\n# [[b]]\n'
    """
    lines, found = text.splitlines(), tomllib.loads(_joined(text.splitlines()))
    key = next((name for name in found if name.lower() == key), key)
    top, rest = _split(lines)
    if key in top:
        top[key].append(item if isinstance(item, str) else _inline(item))
        return _like(text, _lines(top) + rest)
    if isinstance(item, str):
        at = line_of(_joined(lines), ("format",)) if "format" in found else 0
        return _like(text, [*lines[:at], *_lines({key: [item]}), *lines[at:]])
    return _like(text, [*lines, *[""] * bool(lines), *_lines({key: [dict(item)]})])


def without_item(text: str, key: str, index: int) -> str:
    r"""A table's comments stay where it was.

    >>> without_item("[[a]]\nb = 1 # why\n\n# Next\n[[a]]\nb = 2\n", "a", 0)
    '# why\n\n# Next\n[[a]]\nb = 2\n'
    """
    lines = text.splitlines()
    top, rest = _split(lines)
    if name := next((name for name in top if name.lower() == key), None):
        del top[name][index]
        return _like(text, [line for line in _lines(top) if line != f"{name} = []"] + rest)
    tables = {line - 1: place[:2] for line, place in headers(_joined(lines)).items()}
    start = next(line for line, place in tables.items() if place == (key, index))
    end = next((n for n in tables if n > start and tables[n] != (key, index)), len(lines))
    end -= len([*takewhile(lambda line: line.strip()[:1] in ("", "#"), lines[end - 1 :: -1])])
    kept = comments(_joined(lines[start:end]))
    if start and not (kept or lines[start - 1].strip()):
        start -= 1
    return _like(text, [*lines[:start], *kept, *lines[end:]])


def dumps(document: Mapping[str, object]) -> str:
    return _joined(_lines(document))


def _split(lines: list[str]) -> tuple[tomlkit.TOMLDocument, list[str]]:
    """What comes before the first table, and the lines from there on."""
    end = min(headers(_joined(lines)), default=len(lines) + 1) - 1
    return tomlkit.parse(_joined(lines[:end])), lines[end:]


def _inline(item: Mapping[str, object]) -> object:
    table = tomlkit.inline_table()
    table.update(item)
    return table


def _lines(document: Mapping[str, object]) -> list[str]:
    text = tomlkit.dumps(document)
    return _BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", text).splitlines()


def _joined(lines: list[str], end: str = "\n") -> str:
    return "".join(line + end for line in lines)


def _like(text: str, lines: list[str]) -> str:
    return _joined(lines, "\r\n" if "\r\n" in text else "\n")
