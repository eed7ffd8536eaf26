"""Decides whose each submission is, and flags any disagreement.

The sheet code decides, unless it is that of a roster's spare or shared variant.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as replace_field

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
    """A row of the gradebook to be. `own` are the submissions that nothing disputes.

    `seen` has the source and the fingerprint of each submission that may be theirs.
    """

    sheet: Sheet
    own: list[Submission] = field(default_factory=list)
    disputed: list[Submission] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    seen: list[tuple[str, str]] = field(default_factory=list)
    borrowed: set[str] = field(default_factory=set)  # the codes of other sheets that they worked
    unnamed: Mapping[str, Student] = field(default_factory=dict)  # the class's, by code
    has_copy: bool = False  # they were to be given a copy of a variant


def match(
    group: Class,
    submissions: Sequence[Submission],
    overrides: Overrides,
    withdrawn: Container[str] = (),
) -> tuple[list[Case], list[Flag]]:
    """A case for each student, and a flag for each submission that is nobody's.

    `withdrawn` are the codes of sheets that are no longer anyone's, but still have a key.
    """
    directory = Directory(group)
    cases = {
        sheet: Case(sheet, unnamed=directory.unnamed, has_copy=bool(group.copies))
        for sheet in group.sheets
    }
    strays = []
    knows_submitters = any(map(directory.named_by, _submitters(submissions)))
    for submission in submissions:
        source, ruling = submission.source, overrides.ruling_on(submission.source)
        if ruling and ruling.ignore:
            strays.append(Flag(source, "Left out, as the overrides say.", note=True))
            continue
        code = submission.answers.exam if submission.answers else ""
        claims = [(c, found) for c in submission.claims if (found := directory.named_by(c))]
        if student := (ruling and ruling.student) or submission.student:
            owner, doubt, claims = directory.with_id(student), "", []
        else:
            owner, doubt = _owner(submission, [found for _, found in claims], directory)
            if owner and code in withdrawn:
                doubt = f"It is for the withdrawn sheet {code}, and was marked against that."
            if knows_submitters and not all(map(directory.named_by, _submitters([submission]))):
                doubt = f"{doubt} Gradescope says that someone not on the roster sent it.".strip()
        # Where copies were handed out, a student's own sheet is one that they never saw.
        is_known = code in directory.by_code or code in directory.unnamed or code in withdrawn
        is_astray = bool(group.copies and group.unnamed) and not is_known
        if is_astray:
            doubt = f"{_without_sheet(code)} Give it the code of the variant that was sat."
        problem = _sentence(submission.fault or doubt)
        reasons = {owner: [problem] * bool(problem)} if owner else {}
        rivals = [(claim, found) for claim, found in claims if owner not in found]
        for claim, found in rivals:
            others = " or ".join(str(sheet.student) for sheet in found[:3])
            is_unnamed = code in directory.unnamed and not group.variants
            whose = "was taken for the work of" if is_unnamed else "is for the sheet of"
            whose = f"{whose} {owner.student}" if owner else "was matched to nobody"
            for sheet in filter(None, (owner, *found)):
                said = reasons.setdefault(sheet, [])
                if said in ([], [problem]):
                    said.insert(0, f"It {whose}, but {claim.by} says {others}.")
        for sheet, said in reasons.items():
            cases[sheet].flags += [Flag(source, reason) for reason in said]
            cases[sheet].seen.append((source, submission.fingerprint))
        if owner is None:
            strays.append(Flag(source, f"Nobody could be matched to it. {problem}"))
            continue
        case = cases[owner]
        if is_known:
            case.borrowed.add(code)
        if submission.late and not overrides.late:  # a late rule says more
            case.flags.append(Flag(source, "Canvas marks it as late.", note=True))
        if submission.answers and not is_astray:
            (case.disputed if rivals else case.own).append(submission)
    return [one for case in cases.values() for one in _by_person(case, group.variants)], strays


class Directory:
    """Finds sheets by code, by any of a student's identifiers, or by name."""

    def __init__(self, group: Class) -> None:
        self.by_code = {sheet.code: sheet for sheet in group.sheets}
        unnamed = group.sheets if group.variants and group.copies else group.unnamed
        self.unnamed = {sheet.code: sheet.student for sheet in unnamed}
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
        ids = [text.casefold() for text in claim.ids if text]
        # An address may start with a login, but says nothing against the roster's own address.
        by_login = self._with_alias(text.partition("@")[0] for text in ids)
        by_id = self._with_alias(ids) or [sheet for sheet in by_login if not sheet.student.email]
        by_name = self._by_name.get(plain(claim.name).replace(" ", ""), [])
        if claim.by == "Canvas" and not any(sheet.student.canvas_id for sheet in by_id):
            return by_name or by_id  # the roster's ids may be another system's
        return [sheet for sheet in by_id if sheet in by_name] or by_id or by_name

    def people_behind(self, overrides: Overrides, submission: Submission) -> set[str]:
        """Everyone whose it may be, as their sheet's code and, for a variant, who signed it."""
        code = submission.answers.exam if submission.answers else ""
        named = [sheet for claim in submission.claims for sheet in self.named_by(claim)]
        codes = {sheet.code for sheet in named} | ({code} & self.by_code.keys())
        ruling = overrides.ruling_on(submission.source)
        if ruling and (owner := self.with_id(ruling.student)):
            codes = {owner.code}
        who = _who(submission) if self._variants else ""
        return {f"{code} {who}" for code in codes or [sheet.code for sheet in self.near(code)]}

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
    """Whose it is, by their own sheet, and why that is in doubt if it is."""
    code = submission.answers.exam if submission.answers else ""
    if code in directory.by_code:
        return directory.by_code[code], ""
    if code in directory.unnamed:
        owner = next((found[0] for found in named if len(found) == 1), None)
        label = directory.unnamed[code].id
        return owner, "" if owner else f"It is for the unnamed sheet {label}, and names no student."
    leads = [directory.near(code), *named]
    owner = next((found[0] for found in leads if len(found) == 1), None)
    if owner and not submission.asks_code:
        return owner, ""
    return owner, _without_sheet(code) + (f" It was marked as sheet {owner.code}." if owner else "")


def _without_sheet(code: str) -> str:
    return f"Its code, {quote(code)}, is no sheet's." if code else "It has no sheet code."


def _by_person(case: Case, variants: bool) -> Iterator[Case]:
    """With no roster, one sheet may go to several people. Each then gets their own row."""
    people: dict[str, list[Submission]] = defaultdict(list)
    for submission in case.own if variants else ():
        people[_who(submission)].append(submission)
    if not any(people):
        yield case
        return
    sources = {submission.source for submission in case.own}
    rest = [flag for flag in case.flags if flag.source not in sources]
    if rest or case.disputed:
        seen = [entry for entry in case.seen if entry[0] not in sources]
        yield replace_field(case, own=[], flags=rest, seen=seen)
    for person, own in people.items():
        variant = case.sheet.student.id
        row = f"{variant} {person or 'unsigned'}" if len(people) > 1 or rest else variant
        sheet = replace(case.sheet, student=replace(_signer(own[0]), id=row))
        theirs = {submission.source for submission in own}
        flags = [flag for flag in case.flags if flag.source in theirs]
        seen = [entry for entry in case.seen if entry[0] in theirs]
        yield replace_field(case, sheet=sheet, own=own, disputed=[], flags=flags, seen=seen)


def _submitters(submissions: Iterable[Submission]) -> list[Claim]:
    return [claim for one in submissions for claim in one.claims if claim.by == "Gradescope"]


def _who(submission: Submission) -> str:
    signer = _signer(submission)
    return signer.canvas_id or signer.participant or plain(signer.email or signer.name)


def _signer(submission: Submission) -> Student:
    """Who handed it in, as far as the LMS, the row or the file itself says."""
    claims = [claim for claim in submission.claims if claim.by != "its file name"]
    names = [claim.name for claim in claims if claim.name]
    ids = {claim.by: claim.ids[0] for claim in claims if claim.ids}
    row = ids.get("its row") or ids.get("Gradescope", "")
    return Student(
        id="",
        name=next(iter(names), row)[:MAX_TEXT],
        email=row if "@" in row else "",
        number=names[0][:MAX_TEXT]
        if submission.is_scanned and names and names[0].isdigit()
        else "",
        canvas_id=ids.get("Canvas", ""),
        participant=ids.get("Moodle", "").removeprefix("participant "),
    )


def _spellings(name: str) -> Iterator[str]:
    """A name run together, from each of its words on: Canvas has `doejane` for Jane Doe."""
    words = plain(name).split()
    return ("".join(words[start:] + words[:start]) for start in range(len(words)))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
