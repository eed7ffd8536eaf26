"""Says why a line is not TOML, in the words of the person who typed it."""

import re
import unicodedata

MAX_SHOWN = 100

_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^\\"])*"|'[^']*'|#.*""")
_CAUSES = (
    (r"[“”„‟«»‘’‚]", 'It has curly quotes. Type straight ones, as in "this".'),
    (r"[=\[,]\s*(0\d+)\s*(?:[,\]]|$)", 'A number cannot start with 0. Put it in quotes: "{0}".'),
    (r"=\s*(-?\d+),(\d+)\s*$", "It has a decimal comma. Write {0}.{1}."),
    (r"=\s*(-?)\.(\d+)\s*$", "A number needs a digit before its point. Write {0}0.{1}."),
    (r"=\s*(?:True|TRUE|False|FALSE|[Yy]es|[Nn]o)\s*$", "Write true or false, in lower case."),
    (r"^\s*[\w-]+\s*:", "Put = after a key, and not a colon."),
    (r"=\s*$", "Nothing follows the =."),
    (r"=\s*(\d+[/%]\d*)\s*$", 'Write a decimal, or put "{0}" in quotes if text is wanted.'),
    (r"=\s*(?!true\b|false\b)(\d*[^\W\d][^=]*?)\s*$", 'Put text in quotes: "{0}".'),
)


def explain(text: str, complaint: str) -> tuple[int, str]:
    """The line of tomllib's complaint, and its cause followed by that line.

    >>> explain("a = 1\\nb = 1,5", "Expected newline (at line 2, column 6)")
    (2, 'It has a decimal comma. Write 1.5.\\n    b = 1,5')
    """
    lines, place = text.split("\n"), _PLACE.search(complaint)
    number = int(place[1]) if place and place[1] else len(lines)
    line = lines[number - 1]
    shown = "".join(c if c.isprintable() else f"<U+{ord(c):04X}>" for c in line.strip(" \t"))
    cause = _cause(line, complaint) or f"This is not valid TOML: {_PLACE.sub('', complaint)}."
    return number, f"{cause}\n    {shown[:MAX_SHOWN]}"


def _cause(line: str, complaint: str) -> str:
    if "\\" in line and re.search("Unescaped|hex value", complaint):
        return "In double quotes, a backslash starts an escape. Use 'single quotes'."
    bare = _STRING_OR_COMMENT.sub(lambda found: '""' * (found[0][0] != "#"), line[:1000])
    if hidden := next((c for c in bare if not c.isprintable() and c != "\t"), None):
        name = unicodedata.name(hidden, "control character").lower()
        return f"It has a {name}, which cannot be seen. Delete it, or type a plain space."
    for pattern, cause in _CAUSES:
        if found := re.search(pattern, bare):
            return cause.format(*found.groups())
    return ""
