"""Finds the line of a value in valid TOML, since tomllib keeps no positions."""

import re
from collections import Counter, deque

Place = tuple[str | int, ...]  # the keys and indices that lead to a value

_TOKEN = re.compile(
    r"""
      \#[^\n]* | \n
    | "{3} (?: \\. | [^\\] )*? "{3,5} | '{3} .*? '{3,5} | " (?: \\. | [^\\"] )* " | '[^']*'
    | [^\s"'\#=,\[\]{}]+ (?: [ ]\d\d:[\w:.+-]+ )?
    | [=\[\]{}]
    """,
    re.VERBOSE | re.DOTALL,
)
_KEY = re.compile(r""""[^"]*"|'[^']*'|[^.]+""")


def line_of(text: str, place: Place) -> int:
    r"""The line of a place, or of the nearest that holds it. Keys match in any case.

    >>> line_of("[[a]]\nb = 'c = 1'\n[[a]]\nc = [\n  1,\n  2,\n]", ("a", 1, "c", 1))
    6
    """
    lines = _Scanner(text).lines
    place = tuple(step.lower() if isinstance(step, str) else step for step in place)
    return next((lines[place[:n]] for n in range(len(place), 0, -1) if place[:n] in lines), 1)


def headers(text: str) -> dict[int, Place]:
    r"""By line, the place that each table's header opens.

    >>> headers("a = 1\n[[b]]\n[b.c]\n[[B]]")
    {2: ('b', 0), 3: ('b', 0, 'c'), 4: ('b', 1)}
    """
    return _Scanner(text).headers


def comments(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token[0] == "#"]


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: dict[Place, int] = {}
        self.headers: dict[int, Place] = {}
        self.tokens: deque[tuple[str, int]] = deque()
        self.tables: Counter[Place] = Counter()  # how long each array of tables is so far
        line = 1
        for token in _TOKEN.findall(text):
            if token[0] not in "#\n":
                self.tokens.append((token, line))
            line += token.count("\n")
        table: Place = ()
        while self.tokens:
            if self.take("["):
                table = self.header()
            else:
                self.value(self.key(table, "="))

    def take(self, token: str) -> bool:
        return self.tokens[0][0] == token and bool(self.tokens.popleft())

    def header(self) -> Place:
        line, is_array = self.tokens[0][1], self.take("[")
        place = self.key((), "]")
        if is_array and self.take("]"):
            self.tables[place] += 1
            place = (*place, self.tables[place] - 1)
            self.lines[place] = line
        self.headers[line] = place
        return place

    def key(self, place: Place, end: str) -> Place:
        line, text = self.tokens[0][1], ""
        while not self.take(end):
            text += self.tokens.popleft()[0]
        for name in _KEY.findall(text):
            if place in self.tables:
                place = (*place, self.tables[place] - 1)
            place = (*place, name.strip("\"'").lower())
            self.lines.setdefault(place, line)
        return place

    def value(self, place: Place) -> None:
        token, line = self.tokens.popleft()
        self.lines.setdefault(place, line)
        index = 0
        while token == "[" and not self.take("]"):
            self.value((*place, index))
            index += 1
        while token == "{" and not self.take("}"):
            self.value(self.key(place, "="))
