"""Checks what a reviewer says about paper, and turns it into a step for the pile."""

from difflib import SequenceMatcher

from mlexam.answers import Unreadable
from mlexam.classroom.headers import plain
from mlexam.classroom.roster import MAX_TEXT
from mlexam.classroom.store import Class
from mlexam.errors import InputError
from mlexam.paper.folder import Folder
from mlexam.paper.scans import State
from mlexam.paper.scripts import Entry, Script, script_key, tag_in
from mlexam.paper.spelling import spelt
from mlexam.records import layout
from mlexam.records.exam import Form
from mlexam.records.layout import Tag
from mlexam.records.scans import Lost, Named, Page, Placed, Said, Step
from mlexam.records.students import Student
from mlexam.system import extras

MAX_SUGGESTED = 3


def said(script: Script, entry: Entry, form: Form, text: str) -> Said:
    """An answer that cannot be read would be pending with nobody left to look at it."""
    assert entry.page is not None
    try:
        meant = spelt(form, entry, text)
    except Unreadable as error:
        raise InputError(f"{error} If there is nothing to mark, empty the field.") from None
    return Said(script.key, entry.page.key, entry.part, entry.place, meant)


def named(group: Class, script: Script, typed: str) -> Named:
    """With a roster, by a student's id, or by enough of their name to tell them from the rest."""
    typed = " ".join(typed.split())
    if not typed or len(typed) > 2 * MAX_TEXT:
        raise InputError("Type the student's id or name.")
    if group.variants:
        return Named(script.key, typed[:MAX_TEXT])
    students, words = [sheet.student for sheet in group.sheets], plain(typed).split()

    def is_like(student: Student) -> bool:
        theirs = plain(student.name).split()
        return bool(words) and all(any(one.startswith(word) for one in theirs) for word in words)

    found = [
        one for one in students if typed.casefold() in (one.id.casefold(), str(one).casefold())
    ]
    found = found or list(filter(is_like, students))
    if len(found) == 1:
        return Named(script.key, found[0].id)
    if found:
        raise InputError(f"That could be {found[0]} or {found[1]}. Type their id.")
    raise InputError(
        f"Nobody on the roster is {typed!r}. To add them, add their row and generate again."
    )


def without_script(group: Class, state: State) -> list[Student]:
    taken = {owner.student for owner in state.owners.values()}
    return [] if group.variants else [s.student for s in group.sheets if s.student not in taken]


def suggested(students: list[Student], digits: str) -> list[Student]:
    """Those whose id is most like the bubbles."""
    if not digits:
        return []
    ranked = sorted(students, key=lambda one: -SequenceMatcher(None, one.id, digits).ratio())
    return ranked[:MAX_SUGGESTED]


def placed(folder: Folder, state: State, page: Page, where: str, number: int | None) -> Placed:
    """`where` is a script's key, or a sheet's code to start one. An extra page has no number."""
    key = where if where in state.scripts else _new_script(folder, state, where, page)
    if number is None:
        return Placed(page.key, key)
    tag = tag_in(key, number)
    if not (tag and number <= folder.boxes(tag.exam, tag.layout).pages):
        raise InputError(f"That sheet has no page {number}.")
    if page.tag and page.tag._replace(copy=tag.copy) == tag:
        is_rival = key in state.scripts and page in state.scripts[key].scans.get(number, ())
        rivals = state.scripts[key].scans[number] if is_rival else ()
        return Placed(page.key, key, page.key, tuple(one.key for one in rivals))
    extras.require("scan")
    from mlexam.paper.intake import read_as

    return Placed(page.key, key, read_as(folder, page, tag).key)


def likely_place(state: State, page: Page) -> tuple[str, int | None]:
    """The script that lies next to it in its file, and its number there if that is missing."""
    beside = {
        one.number - page.number: (script, number)
        for script in state.scripts.values()
        for number, scans in script.scans.items()
        for one in scans
        if one.key.partition("-")[0] == page.key.partition("-")[0]
    }
    for offset in (-1, 1, -2, 2):
        if offset in beside and beside[offset][1] - offset in beside[offset][0].missing:
            return beside[offset][0].key, beside[offset][1] - offset
    return (beside[-1][0].key, None) if -1 in beside else ("", None)


def described(state: State, step: Step) -> str:
    did = step.did
    who = state.who(state.scripts[did.script]) if did.script in state.scripts else "a script"
    match did:
        case Said():
            return f"Read {did.part} of {who} as {did.text or 'blank'}."
        case Named():
            return f"Gave a script to {who}."
        case Lost():
            return f"Counted page {did.number} of {who} as blank."
    return f"Put a page with {who}." if did.script else "Set a page aside."


def _new_script(folder: Folder, state: State, code: str, page: Page) -> str:
    known = [sheet.code for sheet in folder.sheets()] or [folder.first_code]
    if code not in known or not folder.layout_file(code).exists():
        raise InputError("Choose the script that this page belongs to.")
    is_read = page.tag and page.tag.exam == code
    tag = page.tag if is_read else Tag(code, layout.load(folder.layout_file(code)).id, 0, 1)
    assert tag is not None
    key = script_key(tag)
    while key in state.scripts:
        key += "+"
    return key
