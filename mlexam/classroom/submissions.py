"""Turns uploaded files into submissions, each with what its name or row says of whose it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from mlexam import files
from mlexam.classroom import forms
from mlexam.classroom.uploads import Upload
from mlexam.errors import InputError
from mlexam.grader.answer_files import AnswerFile, parse_answer_file
from mlexam.grader.answer_files.formats import MAX_TEXT

_CANVAS = re.compile(
    r"(?P<name>[^_]*)(?P<late>_LATE)?_(?P<user>\d+)_(?:\d+_.+|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<participant>\d+)_assignsubmission_(?:file|onlinetext).*")
_TYPED_ENTRY = re.compile(r"(?:_text|onlinetext)\.html?$", re.IGNORECASE)
_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods")
_BLOCKS = ("p", "div", "li", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6")


class Claim(NamedTuple):
    """Whose a submission is, according to something other than its sheet code."""

    by: Literal["Canvas", "Moodle", "Gradescope", "its row", "its file name", "the name in it"]
    ids: tuple[str, ...] = ()
    name: str = ""


@dataclass(frozen=True)
class Submission:
    """`fault` says why there are no `answers`. `asks_code` is false for a form that did not."""

    source: str
    claims: tuple[Claim, ...]
    answers: AnswerFile | None = None
    fault: str = ""
    late: bool = False
    asks_code: bool = True

    @property
    def is_row(self) -> bool:
        return any(claim.by == "its row" for claim in self.claims)


def read_submissions(upload: Upload) -> Iterator[Submission]:
    """One submission, or one for each row of a table. A bad file is a submission with a fault."""
    source, claims = upload.source, tuple(_claims(upload.steps))
    late = any((named := _CANVAS.fullmatch(step)) and named["late"] for step in upload.steps)
    try:
        data = upload.read()
        is_table = source.lower().endswith(_TABLES)
        if is_table and (rows := forms.read_responses(data, source)):
            for row in rows:
                # Each cell is a claim of its own, so that a mistyped id is caught by the name.
                cells = [
                    *(Claim("its row", (id,)) for id in row.ids),
                    Claim("its row", (), row.name),
                ]
                own = (*(claim for claim in claims if claim.by != "its file name"), *cells)
                yield Submission(row.source, own, row.answers, row.fault, late, row.asks_code)
            return
        answers = parse_answer_file(_as_text(data) if _TYPED_ENTRY.search(source) else data, source)
    except InputError as error:
        yield Submission(source, claims, None, str(error).removeprefix(f"{source}: "), late)
    else:
        yield Submission(
            source, (*claims, Claim("the name in it", name=answers.name)), answers, "", late
        )


def _claims(steps: tuple[str, ...]) -> Iterator[Claim]:
    for step in steps:
        if moodle := _MOODLE.fullmatch(step):
            yield Claim("Moodle", (f"participant {moodle['participant']}",), moodle["name"])
            return
        if canvas := _CANVAS.fullmatch(step):
            yield Claim("Canvas", (canvas["user"],), canvas["name"])
            return
    stem = PurePosixPath(steps[-1]).stem
    yield Claim("its file name", (stem, *steps[-2:-1]), stem)
    # The 123 of s123_answers.txt may be an id, and that of answers (123).txt only counts copies.
    yield Claim("its file name", tuple(re.findall(r"(?<![^\W_])(?<!\()[^\W_]{3,}", stem)))


def _as_text(page: bytes) -> bytes:
    """What a student typed into an LMS's editor, from the page that it was saved as."""
    from bs4 import BeautifulSoup  # slow to import

    if len(page) > MAX_TEXT:
        raise InputError(f"larger than the limit of {MAX_TEXT / files.MEGABYTE:g} MB.")
    soup = BeautifulSoup(files.decode(page) if page else "", "html.parser")
    for tag in soup.find_all(["title", "script", "style", "s", "del"]):
        tag.clear()
    for tag in soup.find_all("br"):
        tag.replace_with("\n")
    for tag in soup.find_all("img", class_="equation_image"):  # Canvas's equation editor
        tag.replace_with(str(tag.get("data-equation-content", "")))
    marks = {"sup": ("^(", ")"), "sub": ("_", ""), "td": ("", " ")}
    for tag in soup.find_all([*marks, *_BLOCKS]):
        before, after = marks.get(tag.name, ("\n", "\n"))
        tag.insert(0, before)
        tag.append(after)
    lines = soup.get_text().replace("\xa0", " ").splitlines()
    return "\n".join(line for line in lines if line.strip()).encode()
