"""Marks answers against a stored exam. Nothing here reads a file or prints."""

from collections.abc import Iterator, Sequence
from functools import partial

from mlexam import answers
from mlexam.answers import Reading
from mlexam.errors import InputError
from mlexam.families import registry
from mlexam.grader import choosing
from mlexam.grader.answer_files import Answer, AnswerFile
from mlexam.grader.carrying import Carry
from mlexam.grader.deciding import carry_in, decided
from mlexam.grader.follow_through import FollowThrough
from mlexam.grader.judging import Judgement, judge
from mlexam.grader.targets import stored_target
from mlexam.records import key_file
from mlexam.records.blocks import Table, Text
from mlexam.records.decisions import Decision
from mlexam.records.exam import Credit, Exam, Form, Part, Problem, part_id
from mlexam.records.marks import Marks, PartMark
from mlexam.records.scans import WAITING
from mlexam.writers.arrange import is_worked
from mlexam.writers.plain import plain

NOTHING = Answer("", "")
_WAITS = Judgement("unreadable", message="This waits for `mlexam review`.", doubts=("waiting",))


def mark(exam: Exam, sheet: AnswerFile, decisions: Sequence[Decision] = ()) -> Marks:
    """The marks for some answers, by the exam's credit policy and then by people's decisions.

    Raises `InputError` if the answers are for another exam.
    """
    if sheet.exam and sheet.exam != exam.code:
        raise InputError(
            f"{sheet.source}: these answers are for exam {sheet.exam}, "
            f"but the key is for exam {exam.code}."
        )
    warnings = [*sheet.warnings, *_unknown_parts(exam, sheet)]
    if not sheet.exam:
        warnings.append(f"{sheet.source}: it names no exam, so it was marked as {exam.code}.")
    marks: list[PartMark] = []
    for number, problem in enumerate(exam.problems, 1):
        typed = [sheet.answers.get(part_id(number, i), NOTHING) for i in range(len(problem.parts))]
        carry = carry_in(number, decisions)
        found = mark_problem(number, problem, typed, exam.credit, FollowThrough(problem), carry)
        marks += (decided(*pair, decisions) for pair in zip(found, problem.parts, strict=True))
    return Marks(exam.code, sheet.name, tuple(marks), tuple(warnings))


def family_warnings(exam: Exam, marks: Marks) -> Iterator[str]:
    """What the marker should know of the families behind these marks."""
    yield from registry.missing_from(exam)
    unfollowed = {part.problem for part in marks.parts if "no-follow-through" in part.causes}
    for number, problem in enumerate(exam.problems, 1):
        revision = registry.revision_for_marking(problem.family)
        if revision is not None and revision > problem.revision:
            yield (
                f"Problem {number}: a wrong key in {problem.family} was corrected after this exam "
                "was drawn. It was marked against its stored key, so check those marks. To "
                f"mark a class again, add [[re_mark]] with problem = {number} to its overrides."
            )
        if revision is not None and number in unfollowed:
            yield (
                f"Problem {number}: {problem.family} does not give the stored keys again, so it "
                "was marked against them and follow-through was unavailable."
            )


def mark_problem(
    number: int,
    problem: Problem,
    typed: Sequence[Answer],
    credit: Credit,
    follow_through: FollowThrough,
    carry: Carry = "earned",
) -> list[PartMark]:
    """Mark one problem, given an answer for each of its parts."""
    read = [read_part(problem, *pair) for pair in zip(problem.parts, typed, strict=True)]
    readings = {
        p.name: r for p, r in zip(problem.parts, read, strict=True) if isinstance(r, Reading)
    }
    posed = choosing.as_posed(problem)
    is_keyed_alone = not (is_worked(problem) and problem.family)  # so no follow-through is missed
    meant = {
        p.name: choosing.meaning(p, readings[p.name]) for p in problem.parts if p.name in readings
    }
    judgements = judge(posed, meant, credit, follow_through, carry)
    if _WAITS in read and not is_keyed_alone:  # the others may follow from the answer that waits
        unsure = {name for name, one in judgements.items() if one.verdict != "correct"}
        judgements |= dict.fromkeys(unsure, _WAITS)
        readings = {name: one for name, one in readings.items() if name not in unsure}
    marks = []
    for index, (part, answer, outcome) in enumerate(zip(problem.parts, typed, read, strict=True)):
        reading = readings.get(part.name)
        judged = outcome if isinstance(outcome, Judgement) else judgements[part.name]
        advice = plain(judged.slip.advice) if judged.slip else judged.message
        marks.append(
            PartMark(
                id=part_id(number, index),
                topic=problem.topic,
                kind=part.form.kind,
                verdict=judged.verdict,
                score=judged.share * part.points,
                max_score=part.points,
                typed=answer.text,
                read_as=reading.text if reading else "",
                read_latex=reading.latex if reading else "",
                expected=part.expected,
                slip=judged.slip.id if judged.slip else None,
                message=f"{advice} {judged.reason}".strip(),
                name=part.name,
                causes=() if reading and is_keyed_alone else judged.doubts,
            )
        )
    return marks


def check_keys(exam: Exam, source: str) -> list[str]:
    """Refuse a key file with a damaged key, and return a warning for one that was edited."""
    is_as_drawn = key_file.is_as_drawn(exam)
    for name, part in exam.parts():
        try:
            if not part.is_written:
                target = stored_target(part)
                _ = is_as_drawn or target.slips()  # most are never wanted, and were read when drawn
            choosing.check_values(part)
        except answers.Unreadable as error:
            raise InputError(f"{source}: the key of part {name} is damaged. {error}") from None
    if is_as_drawn:
        return []
    return [f"{source}: it has been changed since the exam was drawn, and was used as it stands."]


def read_part(problem: Problem, part: Part, answer: Answer) -> Reading | Judgement:
    """How the answer reads, or else the judgement that it cannot be read or is a person's to mark.

    A written part is pending even if nothing was typed, since the answer may be on paper.
    """
    if part.is_written:
        return Judgement("written", doubts=("to-be-marked",))
    if answer.text == WAITING:
        return _WAITS
    if answer.fault:
        return _unreadable(answer.fault)

    def read(form: Form) -> Reading:
        printed = partial(_printed, problem, form)
        return answers.read(form.kind, answer.text, form.options, form.entries, form.shape, printed)

    try:
        return choosing.read_choice(part, answer.text, read)
    except answers.Blank:
        return Judgement("blank")
    except answers.Unreadable as error:
        return _unreadable(str(error))


def _unreadable(cause: str) -> Judgement:
    return Judgement("unreadable", message=cause, doubts=("unreadable",))


def _printed(problem: Problem, form: Form) -> tuple[list[str], str, str]:
    prose = [each.prompt for each in problem.parts]
    for block in (*problem.stem, *(block for each in problem.parts for block in each.lead)):
        if isinstance(block, Text):
            prose.append(block.markup)
        elif isinstance(block, Table):
            prose += [*block.header, *(row[0] for row in block.rows if row)]
    own = [p for p in problem.parts if p.form is form or (p.computed and p.computed.form is form)]
    question = plain(own[0].prompt) if len(own) == 1 else ""
    return [plain(choice) for choice in form.choices], plain(" ".join(prose)), question


def _unknown_parts(exam: Exam, sheet: AnswerFile) -> list[str]:
    known = dict(exam.parts())
    return [
        f"{answer.where}: this exam has no part {name}, so that answer was not marked."
        for name, answer in sheet.answers.items()
        if name not in known and answer.text
    ]
