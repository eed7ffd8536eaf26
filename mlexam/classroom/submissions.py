"""Turns uploaded files into submissions, each with what its name or row says of whose it is."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace as replace_field
from pathlib import PurePosixPath
from typing import Literal

from msgspec.structs import replace

from mlexam.classroom import forms, gradescope_export
from mlexam.classroom.uploads import Upload
from mlexam.errors import InputError
from mlexam.grader.answer_files import Answer, AnswerFile, parse_answer_file
from mlexam.grader.answer_files.entries import UNKNOWN, Parts
from mlexam.grader.answer_files.formats import MAX_FILE, MAX_TEXT, is_one_sheet
from mlexam.records.base import Record
from mlexam.records.decisions import fingerprint
from mlexam.records.handwriting import Paper
from mlexam.records.marks import Marks
from mlexam.records.results import Flag
from mlexam.system import files

# The source of a row whose marks rest on no file.
NO_SUBMISSION, ON_PAPER = "the overrides", "the marking sheets"

_CANVAS = re.compile(
    r"(?P<name>[^_]*)(?P<late>_LATE)?_(?P<user>\d+)_(?:\d+_.+|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<participant>\d+)_assignsubmission_(?:file|onlinetext).*")
_TYPED_ENTRY = re.compile(r"(?:_text|onlinetext)\.html?$", re.IGNORECASE)
_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods")
_BLOCKS = ("p", "div", "li", "tr", "pre", "h1", "h2", "h3", "h4", "h5", "h6")
_MEDIA = ("img", "iframe", "object", "embed", "video", "audio")


class Claim(Record, frozen=True):
    """Whose a submission is, according to something other than its sheet code."""

    by: Literal["Canvas", "Moodle", "Gradescope", "its row", "its file name", "the name in it"]
    ids: tuple[str, ...] = ()
    name: str = ""


class Submission(Record, frozen=True):
    """One file or row, as it was read. It is stored with the results, `answers` and all.

    `fault` says why there are no `answers`, and `unread` is then a hash of the file.
    `asks_code` is false for a form that did not. `run` counts the run that it was last given to.
    `flags` are those of results that were stored without their submissions.
    `at` is when it was handed in, in the words of its download, if that says.
    One that `is_scanned` has the `student` that its sheet, its bubbles or a reviewer gave it,
    and its pages are its `paper`.
    """

    source: str
    claims: tuple[Claim, ...]
    answers: AnswerFile | None = None
    fault: str = ""
    late: bool = False
    asks_code: bool = True
    unread: str = ""
    run: int = 0
    flags: tuple[Flag, ...] = ()
    at: str = ""
    is_scanned: bool = False
    student: str = ""
    paper: Paper | None = None

    @property
    def is_row(self) -> bool:
        return any(claim.by == "its row" for claim in self.claims)

    @property
    def fingerprint(self) -> str:
        """The same for the same work, whatever its name and whichever download it is in."""
        if self.answers is None:
            return fingerprint(self.unread or self.fault)
        answers = self.answers.answers.items()
        typed = sorted(f"{id} {bool(a.fault)} {a.text}" for id, a in answers if a.text)
        ignored = (text.removeprefix(self.answers.source) for text in self.answers.warnings)
        return fingerprint(*typed, *ignored)


def read_submissions(uploads: Iterable[Upload], parts: Parts = UNKNOWN) -> list[Submission]:
    """One for each file, or for each row of a table. A bad file is a submission with a fault."""
    found: list[Submission] = []
    submitters: dict[str, list[dict[str, str]]] = {}
    for upload in uploads:
        if gradescope_export.is_metadata(upload):
            submitters |= gradescope_export.submitters(upload)
        else:
            found += _read(upload, parts)

    def signed(one: Submission) -> Submission:
        folders = map(str, PurePosixPath(one.source).parents)
        people = [person for folder in folders for person in submitters.get(folder, ())]
        claims = (
            Claim("Gradescope", (p.get("email", ""), p.get("sid", "")), p.get("name", ""))
            for p in people
        )
        at = next((person["at"] for person in people), one.at)
        return replace(one, claims=(*claims, *one.claims), at=at)

    return list(map(signed, found))


def _read(upload: Upload, parts: Parts) -> Iterator[Submission]:
    source, data = upload.source, b""
    steps = source.split("/")
    claims = tuple(_claims(steps))
    late = any((named := _CANVAS.fullmatch(step)) and named["late"] for step in steps)
    try:
        data = upload.read(MAX_FILE)
        is_table = source.lower().endswith(_TABLES) and not is_one_sheet(data)
        if is_table and (rows := forms.read_responses(data, source)):
            for row in rows:
                # Each cell is a claim of its own, so that a mistyped id is caught by the name.
                cells = [
                    *(Claim("its row", (id,)) for id in row.ids),
                    Claim("its row", (), row.name),
                ]
                own = (*(claim for claim in claims if claim.by != "its file name"), *cells)
                one = Submission(row.source, own, row.answers, row.fault, late, row.asks_code)
                yield replace(one, at=row.at)
            return
        read = _typed_entry if _TYPED_ENTRY.search(source) else parse_answer_file
        answers = read(data, source, parts)
    except InputError as error:
        fault = str(error).removeprefix(f"{source}: ").encode(errors="replace").decode()
        yield Submission(source, claims, None, fault, late, unread=hashlib.sha256(data).hexdigest())
    else:
        yield Submission(
            source, (*claims, Claim("the name in it", name=answers.name)), answers, "", late
        )


def _claims(steps: list[str]) -> Iterator[Claim]:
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


def _typed_entry(page: bytes, source: str, parts: Parts) -> AnswerFile:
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
    has_media = bool(soup.find(_MEDIA) or soup.find("a", href=True))
    marks = {"sup": ("^(", ")"), "sub": ("_", ""), "td": ("", " ")}
    for tag in soup.find_all([*marks, *_BLOCKS]):
        before, after = marks.get(tag.name, ("\n", "\n"))
        tag.insert(0, before)
        tag.append(after)
    lines = soup.get_text().replace("\xa0", " ").splitlines()
    answers = parse_answer_file("\n".join(filter(str.strip, lines)).encode(), source, parts)
    media = [f"{source}: ignored a picture or a link in it."] * has_media
    return replace_field(answers, warnings=(*answers.warnings, *media))


def as_typed(marks: Marks, source: str) -> AnswerFile:
    """The answers behind some marks."""
    typed = {
        part.id: Answer(part.typed, source, part.message if part.verdict == "unreadable" else "")
        for part in marks.parts
    }
    return AnswerFile(source, marks.exam, marks.name, typed, marks.warnings)
