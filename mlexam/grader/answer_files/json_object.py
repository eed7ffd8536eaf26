"""Read a flat JSON object, keeping each number's digits and each name's line."""

import json
import re
from collections.abc import Iterator

from mlexam.answers.markup import is_command
from mlexam.errors import InputError
from mlexam.grader.answer_files.entries import Entries, quote
from mlexam.grader.answer_files.labels import find_key

MAX_DEPTH = 50
MAX_TOKENS = 50_000

OPENING = re.compile(r'\s*(?:\{|\[\s*[\[\]{"])')
OBJECT_BELOW = re.compile(r'^\{\s*+"([^"\n]*+)" *+:', re.MULTILINE)
# A string is matched so as to be kept: a written answer may have a line that starts with #.
COMMENT_OR_FENCE = re.compile(r'(:\s*+"(?:[^"\\]|\\.)*+")|^[ \t]*+(?://|#|```).*', re.MULTILINE)
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?\s*+(:)?|[\[\]{}]', re.DOTALL)
# JSON takes the start of \frac, \begin and \times for escapes.
ESCAPED = re.compile(r"[\f\b\n\r\t][a-zA-Z]*")
SURROGATE = re.compile("[\ud800-\udfff]")

Members = tuple[tuple[str, "Value"], ...]
Value = str | bool | None | list["Value"] | Members


def is_json(text: str) -> bool:
    """Whether text is meant as JSON, even with something above the object."""
    below = OBJECT_BELOW.search(text)
    return bool(OPENING.match(COMMENT_OR_FENCE.sub(r"\1", text)) or (below and find_key(below[1])))


def read_json(text: str, entries: Entries) -> None:
    text = COMMENT_OR_FENCE.sub(r"\1", text)
    lines = _name_lines(text, entries)
    try:
        document = json.loads(
            text,
            object_pairs_hook=tuple,
            parse_float=str,
            parse_int=str,
            parse_constant=str,
            strict=False,
        )
    except json.JSONDecodeError as error:
        raise InputError(f"{entries.where(error.lineno)}: broken JSON: {_cause(error)}.") from None
    if not isinstance(document, tuple):
        raise InputError(
            f"{entries.source}: this is a JSON list. Write one object, such as "
            '{"exam": "7KQ2-M9XD", "1a": "0.25"}.'
        )
    if {"code", "problems"} <= dict(document).keys():
        raise InputError(
            f"{entries.source}: this is an exam's key, not answers to it. "
            "Give the answers.txt that you filled in."
        )
    _read_members(document, iter(lines), entries)


def _name_lines(text: str, entries: Entries) -> list[int]:
    """The line of every member's name, in order. Refuses deep nesting before `json` meets it."""
    lines = []
    line, counted, depth = 1, 0, 0
    for count, token in enumerate(TOKEN.finditer(text)):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_DEPTH:
            raise InputError(f"{entries.where(line)}: nested more than {MAX_DEPTH} deep.")
        if count > MAX_TOKENS:
            raise InputError(f"{entries.where(line)}: over {MAX_TOKENS:,} strings and brackets.")
        if token[1]:
            lines.append(line)
    return lines


def _cause(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    is_at_bracket = before.endswith(",") and error.doc[error.pos :].startswith(("}", "]"))
    if is_at_bracket or "trailing comma" in error.msg:  # Python 3.13 points at the comma itself
        return "a comma comes before the closing bracket"
    cause = error.msg.removesuffix(" at")
    return f"{cause[0].lower()}{cause[1:]} at column {error.colno}"


def _read_members(members: Members, lines: Iterator[int], entries: Entries) -> None:
    for name, value in members:
        line = next(lines)
        if name.lower() == "answers" and isinstance(value, tuple):
            _read_members(value, lines, entries)
            continue
        text = "" if value is None else _as_text(value, lines)
        if key := find_key(name):
            entries.add(key, text, line)
        else:
            entries.warn(line, f"ignored {quote(name)}, which is not a part id such as '1a'.")


def _as_text(value: Value, lines: Iterator[int]) -> str:
    """A value as it would be typed. Passes over the lines of any names inside it."""
    if isinstance(value, str):
        text = ESCAPED.sub(lambda escaped: _as_meant(escaped[0]), value)
        return SURROGATE.sub("\ufffd", text).replace("\r\n", "\n")
    if isinstance(value, list):
        return f"[{', '.join(_as_text(entry, lines) for entry in value)}]"
    if isinstance(value, tuple):
        pairs = []
        for name, entry in value:
            next(lines)
            pairs.append(f"{_as_text(name, lines)}: {_as_text(entry, lines)}")
        return f"{{{', '.join(pairs)}}}"
    return json.dumps(value)


def _as_meant(escaped: str) -> str:
    r"""A control character and the letters after it, as the LaTeX command that they spell, if any.

    A line may well start with e or u, so \ne and \nu stay as they are.
    """
    typed = json.dumps(escaped).strip('"')
    is_meant = escaped[0] in "\f\b" or (is_command(typed) and typed not in (r"\ne", r"\nu"))
    return typed if is_meant else escaped
