"""Decides whose each submission is. The sheet code decides, and any disagreement is flagged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from mlexam.classroom.headers import plain
from mlexam.classroom.overrides import Overrides
from mlexam.classroom.roster import MAX_TEXT
from mlexam.classroom.store import Class, Sheet, file_name
from mlexam.classroom.submissions import Claim, Submission
from mlexam.grader.answer_files.entries import quote
from mlexam.records.results import Flag
from mlexam.records.students import Student


@dataclass
class Case:
    """A row of the gradebook to be. `own` are the submissions that nothing disputes."""

    sheet: Sheet
    own: list[Submission] = field(default_factory=list)
    disputed: list[Submission] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    borrowed: dict[str, Sheet] = field(default_factory=dict)  # by code, where a ruling says so


def match(
    group: Class, submissions: Iterable[Submission], overrides: Overrides
) -> tuple[list[Case], list[Flag]]:
    """A case for each student, and a flag for each submission that is nobody's."""
    directory = Directory(group)
    cases = {sheet: Case(sheet) for sheet in group.sheets}
    strays = []
    for submission in submissions:
        source, ruling = submission.source, overrides.ruling_on(submission.source)
        if ruling and ruling.ignore:
            strays.append(Flag(source, "Left out, as the overrides say.", note=True))
            continue
        claims = [(c, found) for c in submission.claims if (found := directory.named_by(c))]
        if ruling and ruling.student:
            owner, doubt, claims = directory.with_id(ruling.student), "", []
        else:
            owner, doubt = _owner(submission, [found for _, found in claims], directory)
        if owner is None:
            reason = submission.fault or doubt
            strays.append(Flag(source, f"Nobody could be matched to it. {_sentence(reason)}"))
            continue
        rivals = [(claim, found) for claim, found in claims if owner not in found]
        for claim, found in rivals[:1]:
            others = " or ".join(str(sheet.student) for sheet in found[:3])
            reason = f"It is for the sheet of {owner.student}, but {claim.by} says {others}."
            for sheet in (owner, *found) if len(found) == 1 else (owner,):
                cases[sheet].flags.append(Flag(source, reason))
        case = cases[owner]
        if submission.answers and (worked := directory.by_code.get(submission.answers.exam)):
            case.borrowed |= {worked.code: worked} if worked != owner else {}
        if problem := submission.fault or doubt:
            case.flags.append(Flag(source, _sentence(problem)))
        if submission.late:
            case.flags.append(Flag(source, "Canvas marks it as late.", note=True))
        if submission.answers:
            (case.disputed if rivals else case.own).append(submission)
    return [one for case in cases.values() for one in _by_person(case, group.variants)], strays


class Directory:
    """Finds sheets by code, by any of a student's identifiers, or by name."""

    def __init__(self, group: Class) -> None:
        self.by_code = {sheet.code: sheet for sheet in group.sheets}
        self._by_id = {sheet.student.id.casefold(): sheet for sheet in group.sheets}
        self._by_alias: dict[str, list[Sheet]] = defaultdict(list)
        self._by_name: dict[str, list[Sheet]] = defaultdict(list)
        self._variants = group.variants
        for sheet in group.sheets:
            s = sheet.student
            aliases = (s.id, file_name(s.id), s.email, s.login, s.number)
            participant = s.participant and f"participant {s.participant}"
            for alias in {text.casefold() for text in (*aliases, participant) if text}:
                self._by_alias[alias].append(sheet)
            for spelling in set(_spellings(s.name)):
                self._by_name[spelling].append(sheet)

    def with_id(self, student_id: str) -> Sheet | None:
        return self._by_id.get(student_id.casefold())

    def named_by(self, claim: Claim) -> list[Sheet]:
        """Everyone whom a claim could mean. An identifier outweighs a name."""
        if self._variants and claim.by != "its file name":
            return []
        ids = [text.casefold() for text in claim.ids]
        # An address may start with a login, but says nothing against the roster's own address.
        by_login = self._with_alias(text.partition("@")[0] for text in ids)
        by_id = self._with_alias(ids) or [sheet for sheet in by_login if not sheet.student.email]
        by_name = self._by_name.get(plain(claim.name).replace(" ", ""), [])
        if claim.by == "Canvas" and not any(sheet.student.canvas_id for sheet in by_id):
            return by_name or by_id  # the roster's ids may be another system's
        return [sheet for sheet in by_id if sheet in by_name] or by_id or by_name

    def near(self, typed: str) -> list[Sheet]:
        """The sheets whose code is one wrong character away."""
        return [
            sheet
            for code, sheet in self.by_code.items()
            if len(code) == len(typed) and sum(map(str.__ne__, code, typed.upper())) == 1
        ]

    def _with_alias(self, texts: Iterable[str]) -> list[Sheet]:
        return list(dict.fromkeys(s for text in texts for s in self._by_alias.get(text, [])))


def _owner(
    submission: Submission, named: Sequence[list[Sheet]], directory: Directory
) -> tuple[Sheet | None, str]:
    """The sheet to mark it against, and why that is in doubt if it is."""
    code = submission.answers.exam if submission.answers else ""
    if code in directory.by_code:
        return directory.by_code[code], ""
    leads = [directory.near(code), *named]
    owner = next((found[0] for found in leads if len(found) == 1), None)
    if owner and not submission.asks_code:
        return owner, ""
    doubt = f"Its code, {quote(code)}, is no sheet's." if code else "It has no sheet code."
    return owner, doubt + (f" It was marked as sheet {owner.code}." if owner else "")


def _by_person(case: Case, variants: bool) -> Iterator[Case]:
    """With no roster, one sheet may go to several people. Each then gets their own row."""
    people: dict[str, list[Submission]] = defaultdict(list)
    for submission in case.own if variants else ():
        signer = _signer(submission)
        people[signer.canvas_id or signer.participant or plain(signer.email or signer.name)].append(
            submission
        )
    if not any(people):
        yield case
        return
    sources = {submission.source for submission in case.own}
    rest = [flag for flag in case.flags if flag.source not in sources]
    if rest or case.disputed:
        yield Case(case.sheet, [], case.disputed, rest, case.borrowed)
    for person, own in people.items():
        variant = case.sheet.student.id
        row = f"{variant} {person or 'unsigned'}" if len(people) > 1 or rest else variant
        sheet = replace(case.sheet, student=replace(_signer(own[0]), id=row))
        theirs = {submission.source for submission in own}
        flags = [flag for flag in case.flags if flag.source in theirs]
        yield Case(sheet, own, [], flags, case.borrowed)


def _signer(submission: Submission) -> Student:
    """Who handed it in, as far as the LMS, the row or the file itself says."""
    claims = [claim for claim in submission.claims if claim.by != "its file name"]
    names = [claim.name for claim in claims if claim.name]
    ids = {claim.by: claim.ids[0] for claim in claims if claim.ids}
    row = ids.get("its row", "")
    return Student(
        id="",
        name=next(iter(names), row)[:MAX_TEXT],
        email=row if "@" in row else "",
        canvas_id=ids.get("Canvas", ""),
        participant=ids.get("Moodle", "").removeprefix("participant "),
    )


def _spellings(name: str) -> Iterator[str]:
    """A name run together, from each of its words on: Canvas has `doejane` for Jane Doe."""
    words = plain(name).split()
    return ("".join(words[start:] + words[:start]) for start in range(len(words)))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
