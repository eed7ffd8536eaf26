"""Gaps: the entries of a vector, a matrix or a list that were left empty."""

import re
from collections.abc import Iterator

from mlexam.answers.characters import normalise
from mlexam.answers.markup import strip_markup
from mlexam.answers.printouts import strip_printout

# The grammar's own sign for a gap. A question mark is one only where it stands alone.
GAP = "□"
TYPED_GAP = "?"

_SEPARATOR = r"[,;&]|\\\\"
_OPENER = r"\A|[(\[{<]|\\begin\{\w+\}"
_CLOSER = r"\Z|[)\]}>]|\\end"
_MARK = re.compile(r"(?<![^\s,;&\\(\[{<=:→>-])(?:\?+|_+)(?![^\s,;&\\)\]}>])")
_EMPTY_PLACES = (
    re.compile(rf"({_OPENER}|{_SEPARATOR})(?=\s*(?:{_SEPARATOR}))|([=:→])(?=\s*(?:[,;)\]]|\Z))"),
    re.compile(rf"({_SEPARATOR})(?=\s*(?:{_CLOSER}))"),
    re.compile(r"(?<![=:])[\t\n](?= *[\t\n])|[=:](?= *\n.*[=:])"),
)
_END_OF_ROW = re.compile(r",(?= *\n)")  # in a list, the line only wraps there


def with_gaps(text: str, has_rows: bool = False) -> Iterator[str]:
    """The text with more and more places taken for gaps, since a last comma may mean nothing.

    >>> list(with_gaps("[?, , 3, ]"))
    ['[□, , 3, ]', '[□, □ , 3, ]', '[□, □ , 3, □ ]']
    """
    text = _MARK.sub(GAP, strip_printout(strip_markup(normalise(text.replace("\r\n", "\n")))))
    yield text
    for place in (*_EMPTY_PLACES, _END_OF_ROW) if has_rows else _EMPTY_PLACES:
        text, count = place.subn(rf"\g<0> {GAP}", text)
        if count:
            yield text
