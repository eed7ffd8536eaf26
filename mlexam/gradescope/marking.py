"""Marks one Gradescope submission, and gives the contents of `results.json`."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from mlexam.answers import KINDS
from mlexam.classroom.gradescope_export import METADATA
from mlexam.classroom.matching import Directory, match
from mlexam.classroom.overrides import load_overrides
from mlexam.classroom.settling import Job, settle
from mlexam.classroom.store import Class, Store
from mlexam.classroom.submissions import Claim, Submission, read_submissions
from mlexam.classroom.uploads import find_uploads
from mlexam.errors import FamilyError, InputError
from mlexam.grader.answer_files.entries import Parts
from mlexam.records.marks import Marks, PartMark
from mlexam.writers.wording import outcome, points

Json = dict[str, Any]

# What a student typed is quoted, and must not be read as HTML.
AS_TEXT: Json = {"output_format": "text", "test_output_format": "text"}


class User(Struct):
    email: str | None = None
    name: str | None = None


class Refused(InputError):
    """The submission cannot be marked, for a reason that the student can put right."""


def results(store: Store, folder: Path, users: Sequence[User], show_keys: bool) -> tuple[Json, str]:
    """What the student may see, and notes for the marker."""
    group = store.load()
    # Rulings on submissions name files, and here every file has the same name.
    overrides, claim = replace(load_overrides(store, group), submission=()), _claim(group, users)
    try:
        submission = replace(_only_answer_file(folder, store.parts()), claims=(claim,))
        cases = [
            case for case in match(group, [submission], overrides)[0] if case.flags or case.own
        ]
        case = next((case for case in cases if case.own), None)
        if case is None and cases:
            raise Refused("These answers are for another student's sheet. Submit those for yours.")
        if case is None:
            raise Refused("No sheet has this file's code. Copy the `exam:` line from your sheet.")
    except Refused as error:
        return AS_TEXT | {"score": 0, "output": f"Nothing was marked. {error}", "tests": []}, ""

    result = settle(store, overrides, Job(case)).row
    if result.marks is None:
        raise FamilyError(" ".join(flag.reason for flag in result.flags))
    notes = [f"Marked as the sheet of {result.student}.", *(flag.reason for flag in result.flags)]
    if not group.variants and not Directory(group).named_by(claim):
        notes.append("The submitter's email and name are not on the roster, so the code decided.")
    # Written parts are a person's, so they are in neither the score nor the maximum.
    keyed = tuple(part for part in result.marks.parts if not KINDS[part.kind].is_written)
    return AS_TEXT | {
        "score": float(replace(result.marks, parts=keyed).score),
        "output": _receipt(result.marks),
        "stdout_visibility": "hidden",
        "tests": [_test(part, show_keys) for part in result.marks.parts],
    }, "\n".join(notes)


def _claim(group: Class, users: Sequence[User]) -> Claim:
    if group.variants and len(group.sheets) == 1:  # so no code is needed
        return Claim("its file name", (group.sheets[0].student.id,))
    names = [user.name for user in users if user.name]
    return Claim("Gradescope", tuple(u.email for u in users if u.email), next(iter(names), ""))


def _only_answer_file(folder: Path, parts: Parts) -> Submission:
    """Taking the best of several would let a student hand in every guess."""
    try:
        uploads = find_uploads([folder], is_ours=lambda file: file.name == METADATA)
        found = read_submissions(uploads, parts)
    except InputError as error:
        raise Refused(str(error)) from None
    by_content = {
        (s.answers.exam, *sorted((id, a.text) for id, a in s.answers.answers.items() if a.text)): s
        for s in found
        if s.answers
    }
    filled = [submission for content, submission in by_content.items() if content[1:]]
    if filled[1:]:
        names = ", ".join(submission.source for submission in filled[:5])
        raise Refused(f"Several files hold different answers ({names}). Submit one.")
    if not by_content:
        faults = "".join(f"\n{submission.source}: {submission.fault}" for submission in found[:5])
        raise Refused(f"There is no answer file here. Submit your answers.txt.{faults}")
    return next(iter(filled or by_content.values()))


def _receipt(marks: Marks) -> str:
    """How each answer was read. It is seen at once, so it must not depend on any key."""

    def read(part: PartMark) -> str:
        if KINDS[part.kind].is_written:
            return f"(for a person to mark)\n{indent(part.typed or '(nothing typed)', '    ')}"
        if part.read_as:
            return part.read_as
        return f"CANNOT BE READ. {part.message}" if part.verdict == "unreadable" else "(blank)"

    heading = f"Received for sheet {marks.exam}. Marks appear once grades are published."
    lines = (f"{part.id}: {read(part)}" for part in marks.parts)
    return "\n".join([heading, *marks.warnings, "", "Your answers were read as:", *lines])


def _test(part: PartMark, show_keys: bool) -> Json:
    number = f"{part.problem}.{ord(part.id[-1]) - ord('a') + 1}"
    # Seen only once published, or each resubmission would test a guess.
    test = {
        "name": part.id,
        "number": number,
        "output_format": "text",
        "visibility": "after_published",
    }
    if KINDS[part.kind].is_written:
        left = (
            f"Left for a person to mark, out of {points(part.max_score)}. It is not in this score."
        )
        model = f"\nModel answer: {part.expected}" if show_keys and part.expected else ""
        return test | {"output": left + model}
    lines = [
        f"{outcome(part).words}.",
        part.read_as and f"Read as: {part.read_as}",
        f"Right answer: {part.expected}" if show_keys else "",
        part.message,
        part.note,
    ]
    return test | {
        "score": float(part.score),
        "max_score": float(part.max_score),
        "output": "\n".join(filter(None, lines)),
    }
