"""Printouts: what R, NumPy, pandas, SymPy and MATLAB print round the numbers themselves."""

import re

_R_COMMENT = re.compile(r"^#[#>] ", re.MULTILINE)
_R_VECTOR = re.compile(r"\[1\] +(?![ \[*/^]|[-+] )")
_R_POSITION = re.compile(r"\s*^ *\[\d+\] ", re.MULTILINE)
_R_HEADING = re.compile(r"\[(?:, ?\d+|\d+,)\]")
_PANDAS_FOOTER = re.compile(r"\n(?:Name: .*, )?dtype: \w+\Z")
_PANDAS_INDEX = re.compile(r"^\d+ +", re.MULTILINE)
_MODULE = re.compile(r"(?<![A-Za-z])(?:np|numpy|math|Math|sp|sympy|torch)\.(?=[A-Za-z])")
_SCALAR_TYPE = re.compile(r"\b(?:float|int)(?:16|32|64)(?=\()")
_KEYWORD = re.compile(r",\s*(?:dtype|device|grad_fn|requires_grad) ?= ?[\w.'\":<>]+(?=[,)])")
_MATLAB_SCALE = re.compile(r"^ *1(?:\.0+)?(e[-+]\d+) \* *\n", re.MULTILINE)
_EMPTY_ROW = re.compile(r"\n *\[ +\](?=\n)")
_BARRED_ROW = re.compile(r" *\|([^|]+)\| *")
_DECIMAL = re.compile(r"\d+\.\d+")


def strip_printout(text: str) -> str:
    r"""Leave the values of a printout, laid out as they were.

    >>> strip_printout("np.float64(0.25)")
    '(0.25)'
    >>> strip_printout("1.0e+03 *\n1.2500 0.0040")
    '1.2500e+03 0.0040e+03'
    """
    text = _python(_r(text))
    return (_drawn(_matlab(text)) if "\n" in text else text).strip()


def _drawn(text: str) -> str:
    """A matrix drawn with a bracket or a bar at both ends of each line."""
    rows = [row for line in text.split("\n") if (row := _BARRED_ROW.fullmatch(line))]
    if len(rows) == text.count("\n") + 1 > 1:
        return "\n".join(row[1] for row in rows)
    return _EMPTY_ROW.sub("", text)


def _r(text: str) -> str:
    text = _R_COMMENT.sub("", text)
    if _R_VECTOR.match(text):
        return _R_POSITION.sub(" ", text)
    return _R_HEADING.sub("", text) if "[,1]" in text else text


def _python(text: str) -> str:
    if footer := _PANDAS_FOOTER.search(text):
        return _PANDAS_INDEX.sub("", text[: footer.start()])
    return _SCALAR_TYPE.sub("", _MODULE.sub("", _KEYWORD.sub("", text)))


def _matlab(text: str) -> str:
    if scale := _MATLAB_SCALE.search(text):
        entries = text[scale.end() :]
        if re.fullmatch(r"[-\d.\s]+", entries):
            return text[: scale.start()] + _DECIMAL.sub(rf"\g<0>{scale[1]}", entries)
    return text
