"""Makes a class's folder, adds to it, and exports from it."""

import re
import secrets
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mlexam.api import folders
from mlexam.api.formats import DOCUMENTS, PACKAGES, SHEETS, SOLUTIONS, Files, Request, package
from mlexam.classroom import handouts
from mlexam.classroom.enrolling import add_unnamed, enrol, restore_keys
from mlexam.classroom.store import FORMAT, MAX_DIGITS, Class, Store, file_name, outline
from mlexam.errors import InputError
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import lay_out
from mlexam.records.exam import RULES, Exam
from mlexam.records.students import Student
from mlexam.system import files, parallel
from mlexam.writers.jinja import TEMPLATES

USUAL_DIGITS = 10  # of an id, where there is no roster to go by


class Audience(NamedTuple):
    """Whom a class's sheets are for. A count of 0 asks for none."""

    roster: Sequence[Student] | None
    variants: int = 0
    copies: int = 0
    spares: int = 0


def generate_class(
    folder: Path, blueprint: Blueprint, who: Audience, seed: str | None, formats: Sequence[str]
) -> None:
    """Give a sheet to every student, or make variants, with any copies and spares."""
    store = Store(folder / "private")
    folders.refuse_file(folder)
    with files.locked(folder), parallel.sharing_workers():
        before = _resumed_or_new(folder, blueprint, who, seed)
        files.remove_drafts(store.private)
        files.remove_drafts(store.handouts)
        restore_keys(store, before)
        group = _grown(store, before, who)
        _refuse_other_parts(store, before, group)
        names = handouts.wanted(store, formats)
        # No sheet is handed out before the class that explains it is on disk.
        handouts.withdraw_outdated(store, before, group)
        store.save(group)
        if not store.overrides.exists():
            files.write(store.overrides, (TEMPLATES / "overrides.toml").read_bytes())
        handouts.write_missing(store, group, names)


def export_class(store: Store, request: Request, out: Path | None) -> list[Path]:
    """Sheets go to the handouts by default, and anything with answers in it to `private`."""
    group, format, solutions = store.load(), request.format, request.solutions
    given = handouts.handed_out(group)
    is_secret = solutions or format not in SHEETS
    out = out or (store.private / _private_folder(format) if is_secret else store.handouts)
    if is_secret:
        store.refuse_handouts(out)
    if (other := Store.find(out) or Store.find(out / "..")) and not _is_same(other, store):
        raise InputError(f"{out}: this folder belongs to another class. Choose another with -o.")
    folders.refuse_file(out)
    if format in PACKAGES:
        return folders.write_all(out, package(request, _packed(store, group, format), store))
    written, job = [], partial(_render, store, format, solutions)
    with files.locked(store.root if out.resolve() == store.handouts.resolve() else out):
        for documents in parallel.each(job, given, "Exporting"):
            for name, content in documents.items():
                if format == "answers":
                    folders.refuse_typed_answers(out / name, content)
                files.write(out / name, content)
                written.append(out / name)
        joined = "solutions.pdf" if solutions else "exam.pdf"
        volumes = handouts.write_volumes(store, group, out, joined) if format == "pdf" else []
        return written + volumes


def _grown(store: Store, before: Class, who: Audience) -> Class:
    """The class with whatever more is asked for. Nothing that it has is taken away."""
    variants = [Student(f"v{number:03}") for number in range(1, who.variants + 1)]
    if who.roster is None:
        group = enrol(store, before, variants)
        digits = USUAL_DIGITS if who.copies or before.copies else 0
    else:
        spares = [Student(f"spare-{number:03}") for number in range(1, who.spares + 1)]
        group = add_unnamed(store, enrol(store, before, who.roster), variants or spares)
        digits = before.digits if before.unnamed or not group.unnamed else _digits(who.roster)
    return replace(group, copies=max(before.copies, who.copies), digits=digits)


def _digits(roster: Sequence[Student]) -> int:
    most = max(len(re.findall("[0-9]", student.id)) for student in roster)
    return most if most <= MAX_DIGITS else 0


def _packed(store: Store, group: Class, format: str) -> list[Exam]:
    """An LMS deals sheets out itself. Gradescope may be sent any, and a marker those printed."""
    printed = tuple(handout.sheet for handout in handouts.handed_out(group))
    sheets = {"gradescope": group.every_sheet, "marker-key": printed}.get(format, group.sheets)
    return list(map(store.exam, sheets))


def _private_folder(format: str) -> str:
    if format in DOCUMENTS:
        return DOCUMENTS[format].folder or format
    return format if format in PACKAGES else "solutions"


def _is_same(a: Store, b: Store) -> bool:
    return a.private.resolve() == b.private.resolve()


def _render(store: Store, format: str, solutions: bool, handout: handouts.Handout) -> Files:
    sheet = handout.sheet
    exam, student, name = store.exam(sheet), sheet.student, file_name(sheet.student.id)
    if document := DOCUMENTS.get(format):
        return {name + Path(document.name).suffix: document.write(exam, student)}
    documents = {f"{name}/exam.{format}": handouts.render(store, exam, handout, f"exam.{format}")}
    if solutions:
        documents[f"{name}/solutions.{format}"] = SOLUTIONS[format](exam)
    return documents


def _refuse_other_parts(store: Store, before: Class, group: Class) -> None:
    """An included file may have been edited, and a gradebook needs the same parts for everyone."""
    added = group.sheets[len(before.sheets) :] + group.unnamed[len(before.unnamed) :]
    if not (group.blueprint.include and before.sheets and added):
        return
    outlines = (outline(store.exam(sheet)) for sheet in (group.sheets[0], added[-1]))
    for old, new in zip(*outlines, strict=True):
        if old != new:
            raise InputError(
                f"{store.root}: {new[0]} now has other parts or points than in this class's "
                "sheets, so nobody was added. Put its file back as it was."
            )


def _resumed_or_new(folder: Path, blueprint: Blueprint, who: Audience, seed: str | None) -> Class:
    variants = who.roster is None
    if (folder / "private" / "class.json").exists():
        group = Store(folder / "private").load()
        # An earlier class may have gained sheets since, and with them used more items.
        same = replace(blueprint, used_items=group.blueprint.used_items)
        if (group.blueprint, group.variants) == (same, variants) and seed in (None, group.seed):
            _refuse_other_deal(folder, group, who)
            return group
        raise InputError(
            f"{folder}: this folder holds a class with another exam, which was left as it is. "
            "To add to it, repeat the options that made it. Or choose another folder with -o."
        )
    if any((folder / name).exists() for name in (folders.KEY, "class.json", "handouts")):
        raise InputError(
            f"{folder}: this folder holds another exam, or handouts whose private folder is gone. "
            "It was left as it is. Choose another folder with -o."
        )
    seed = secrets.token_hex(8) if seed is None else seed
    layout = lay_out(blueprint, seed)
    return Class(FORMAT, secrets.token_hex(16), seed, blueprint, layout, variants, (), RULES)


def _refuse_other_deal(folder: Path, group: Class, who: Audience) -> None:
    """Copies are dealt in rotation, so another number of variants would change those printed."""
    dealt = len(group.sheets if group.variants else group.unnamed)
    if group.copies and who.variants != dealt:
        cause = f"has copies of {dealt} variant{'s' * (dealt > 1)}"
    elif who.copies and not (group.copies or group.variants):
        cause = "has named sheets, and not copies"
    else:
        return
    raise InputError(
        f"{folder}: this class {cause}, and was left as it is. To add to it, repeat the options "
        "that made it. Or choose another folder with -o."
    )
