"""An assignment as an ordinary class folder, and all that is held about one person."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import select

from mlexam.classroom import review_marks
from mlexam.classroom.deadlines import LateRule, StudentRule
from mlexam.classroom.entries import Edit, Entry, edited, entries, table_of
from mlexam.classroom.overrides import FORMAT, OverridesFile
from mlexam.classroom.review_marks import Ref
from mlexam.classroom.store import CLASS_FILE, Sheet, file_name
from mlexam.errors import InputError
from mlexam.families import registry
from mlexam.families.local import helpers_of
from mlexam.hosting import assignments, counting, decisions, history, sittings
from mlexam.hosting.database import Db
from mlexam.hosting.lti import standing
from mlexam.hosting.marking import Found, Marking, who
from mlexam.hosting.policy import local, utc
from mlexam.hosting.tables import Appeal, Assignment, Decided, Member, Response, Sitting
from mlexam.records import key_file, stored
from mlexam.records.decisions import fingerprint
from mlexam.system import toml_edits


def class_folder(db: Db, assignment: Assignment, seconds: float) -> dict[str, bytes | str]:
    """Its files, by their paths. `mlexam grade` gives their `submissions` the same marks."""
    marking = Marking(db, assignment)
    if not (found := marking.run(seconds)):
        raise InputError("No student has a sheet for this assignment.")
    written: dict[str, bytes | str] = {"submissions/": b"", **dict(_families(assignment))}
    sheets = []
    for sitting, _, _, marked in found:
        exam, student = counting.sheet_with(db, sitting, marked.draws), sitting.member.details
        sheets.append(Sheet(student, exam.code, exam.digest))
        written[f"private/keys/{exam.code}.json"] = key_file.dumps(exam)
        if marked.submission and (answers := marked.submission.answers):
            typed = {"exam": exam.code} | {id: one.text for id, one in answers.answers.items()}
            written[f"submissions/{file_name(student.id)}.json"] = json.dumps(typed, indent=1)
    group = replace(assignment.group, sheets=tuple(sheets))
    present = {
        Ref(who(one.sitting), part.id, fingerprint(part.typed))
        for one in found
        for part in one.marked.row.parts
    }
    reviewed = [mark for mark in marking.reviewed if mark.ref in present]
    return written | {
        f"private/{CLASS_FILE}": stored.dumps(group),
        "private/written.json": review_marks.dumps(reviewed),
        "private/overrides.toml": _overrides(assignment, marking, found),
    }


def _overrides(assignment: Assignment, marking: Marking, found: list[Found]) -> str:
    zone, policy = assignment.course.zone, assignment.policy

    def time(at: float) -> str:
        return local(at, zone).isoformat(timespec="seconds")

    added = entries(decisions.overrides_of(decisions.of_class(marking.decided, marking.sittings)))
    for sitting, _, _, marked in found:
        due, at = time(sittings.window(sitting).due), marked.at and time(marked.at)
        rule = StudentRule(sitting.member.details.id, due, handed_in=at, excused=sitting.is_excused)
        # With no file here, work that could not be marked would count as missing.
        is_lost = marked.row.status == "needs-review" and not marked.submission
        is_pending = (is_lost or not sitting.is_over) and not sitting.is_excused
        added.append(Entry("allowance", replace(rule, pending=is_pending)))
    late = LateRule(time(policy.due), zone, per_day=float(policy.per_day), days=policy.late_days)
    head = toml_edits.dumps({"format": FORMAT, "late": table_of(late)})
    return edited(head, OverridesFile(), Edit(added))


def _families(assignment: Assignment) -> Iterator[tuple[str, bytes | str]]:
    """Those that are not built in, and a blueprint that includes them."""
    with assignments.families_of(assignment):
        paths = {*filter(None, (registry.file_of(p.family) for p in assignment.group.layout))}
    found = {path.name: path.read_bytes() for path in paths}
    helpers = {helper.name: helper.read_bytes() for path in paths for helper in helpers_of(path)}
    if found:
        yield from ((f"private/families/{name}", data) for name, data in (found | helpers).items())
        yield "private/families/blueprint.toml", toml_edits.dumps({"include": sorted(found)})


def personal(db: Db, member: Member) -> bytes:
    """As JSON. It has their scores and no key, so that it can be passed on to them."""
    theirs = db.scalars(select(Sitting).where(Sitting.member_id == member.id).order_by(Sitting.id))
    practice = history.MemberHistory(db, member)
    document = {
        "format": 1,
        "course": member.course.title,
        "role": member.role,
        "details": member.details,
        "extra_time_percent": member.extra_time,
        "lms": standing.personal(db, member),
        "assignments": [_work(db, sitting) for sitting in theirs.all()],
        "practice_topics": practice.syllabus(),
        "practice_goal": practice.goal(),
        "practice": [
            {"family": one.task.problem.family, "started": utc(one.started)}
            | {"answers": one.answers, "second_tries": one.second_tries, "drafts": one.drafts}
            for round in practice.rounds()
            for one in practice.attempts(round)
        ],
    }
    return msgspec.json.format(msgspec.json.encode(document, enc_hook=str), indent=1)


def _work(db: Db, sitting: Sitting) -> dict[str, Any]:
    def rows(table: Any) -> Any:
        return db.scalars(select(table).where(table.sitting_id == sitting.id).order_by(table.id))

    parts = sitting.mark.record.row.parts if sitting.mark else ()
    return {
        "title": sitting.assignment.title,
        "started": utc(sitting.started),
        "handed_in": utc(sitting.handed_in),
        "own_due_time": utc(sitting.due),
        "extra_minutes": sitting.extra,
        "excused": sitting.is_excused,
        "answers": [
            {"part": r.part, "draw": r.draw, "act": r.act, "text": r.text, "at": utc(r.at)}
            for r in rows(Response)
        ],
        "marks": [
            {"part": p.id, "score": None if p.state == "pending" else p.score}
            | {"out_of": p.max_score, "comment": p.comment, "note": p.note}
            for p in parts
        ],
        "decisions": [
            {"what": str(decisions.entry_of(decisions.as_ruled(d))), "by": d.author}
            | {"at": utc(d.at), "undone_at": utc(d.undone_at)}
            for d in rows(Decided)
        ],
        "requests": [
            {"part": a.part, "text": a.text, "at": utc(a.at), "reply": a.reply}
            for a in rows(Appeal)
        ],
    }
