"""What `mlexam grade` prints: one attempt's marks, or a class's results."""

from collections import Counter
from typing import TYPE_CHECKING, get_args

from rich.console import Console
from rich.text import Text

from mlexam.records.exam import Exam, Part
from mlexam.records.marks import Marks, PartMark, format_points, format_total
from mlexam.records.results import Status
from mlexam.records.topics import topic_title
from mlexam.terminal.console import COLOURS, columns, console, show, show_some
from mlexam.terminal.words import counted, printable
from mlexam.writers.gradebooks import exported, flag_rows

if TYPE_CHECKING:
    from mlexam.api.class_results import GradedClass


def show_results(graded: "GradedClass") -> None:
    out, results = console(), graded.results
    counts = Counter(row.status for row in results.rows)
    statuses = (s for s in get_args(Status) if counts[s] or s not in ("to-be-marked", "excused"))
    out.print(", ".join(f"{counts[status]} {status}" for status in statuses), style="bold")
    if graded.kept:
        out.print(f"Kept the marks of {graded.kept} from earlier runs. --fresh starts afresh.")
    if statistics := graded.statistics:
        most = f"{round(statistics.most, 2):g}"
        if statistics.left_out:
            most += f", without {', '.join(statistics.left_out)}"
        out.print(f"Mean {statistics.mean:.1f} and median {statistics.median:.1f}, of {most}.")
    _show_backlog(out, graded)
    mends = [f"{report.mend}. {report.summary()}" for report in graded.mends]
    show_some(out, "Mends", mends, graded.out / "mends.csv")
    for heading, are_notes in (("Needs review", False), ("Notes, which need no action", True)):
        lines = [
            f"{id or status}: {why}{f' [{at}]' * bool(at)}"
            for id, _, status, at, why in flag_rows(results, are_notes)
        ]
        show_some(out, heading, lines, graded.out / "review.csv")
    changes = [
        f"{change.student}: {_total(change.before)} to {_total(change.after)}. {change.why}"
        for change in graded.changes
    ]
    heading = "Changed by the mends" if graded.is_first else "Changed since the last run"
    show_some(out, heading, changes, graded.out / "changes.csv")
    sent = exported(results)
    waiting = sum(bool(row.marks and row.marks.unmarked) for row in results.rows)
    out.print(
        f"\ncanvas.csv and moodle.csv have {counted(len(sent), 'score')}, "
        f"{sum(row.status != 'graded' for row in sent)} provisional, "
        f"in the column {printable(graded.column)!r}. "
        f"They leave out {len(results.rows) - len(sent) - waiting} with no score"
        f"{f', and {waiting} with parts to be marked' * bool(waiting)}.",
        soft_wrap=True,
    )
    if not results.has_one_maximum:
        out.print(
            f"The maxima differ, so their scores are scaled to {format_points(results.most)}."
        )
    out.print(f"Gradebook: {graded.out / 'gradebook.csv'}, and .xlsx for Excel", soft_wrap=True)
    out.print(f"Report: {graded.out / 'report.html'}", soft_wrap=True)


def show_marks(exam: Exam, marks: Marks) -> None:
    out, parts = console(), iter(marks.parts)
    out.print(
        printable(" · ".join(filter(None, [exam.title, exam.code, marks.name]))), style="bold"
    )
    for number, problem in enumerate(exam.problems, 1):
        out.print(f"\n{number}. {printable(problem.title)}", style="bold")
        for part in problem.parts:
            mark = next(parts)
            _show_written(out, mark, part) if part.is_written else _show_part(out, mark)
    totals = columns("Topic", "Score")
    for topic, (score, most) in marks.so_far.by_topic().items():
        totals.add_row(
            printable(topic_title(topic)), f"{format_points(score)}/{format_points(most)}"
        )
    out.print()
    out.print(totals)
    rest = marks.so_far
    share = f" ({float(rest.score / rest.max_score):.0%})" if rest.max_score else ""
    out.print(f"\nTotal: {_total(rest)}{share}", style="bold")
    if marks.unmarked:
        left = format_points(marks.unmarked)
        what = "written parts, which a person marks"
        what = "parts that wait for `mlexam review`" if marks.waits else what
        out.print(f"This leaves out {left} for {what}.")


def _total(marks: Marks | None) -> str:
    return format_total(marks) if marks else "blank"


def _show_backlog(out: Console, graded: "GradedClass") -> None:
    if graded.backlog:
        counts = ", ".join(f"{students} of {part}" for part, _, students in graded.backlog)
        out.print(f"\nStill to be marked: {counts}.", style="bold", soft_wrap=True)
    parts = [part for row in graded.results.rows for part in row.parts]
    if waiting := sum("waiting" in part.causes for part in parts):
        out.print(f"Answers on paper that wait for `mlexam review`: {waiting}.")
    for path in graded.sheets:
        out.print(f"New marking sheet: {path}", soft_wrap=True)
    is_waiting = any("to-be-marked" in part.causes for part in parts)
    if graded.sheets and not (is_waiting or graded.is_first):
        out.print("Nothing that was handed in waits for a mark. It is for any answers on paper.")
    elif graded.sheets or is_waiting:
        again = "and run this again. The submissions need not be named."
        out.print(
            f"Fill in the marking sheets in {graded.out / 'marking'}, {again}", soft_wrap=True
        )
        out.print("Or mark them in the browser, with `mlexam review`.")


def _show_written(out: Console, mark: PartMark, part: Part) -> None:
    from mlexam.writers.plain import plain

    most = f"–/{format_points(mark.max_score)}"
    out.print(Text.assemble(f"  {mark.id:<4}", ("not marked ", "dim"), most))
    for line in f"Model answer: {part.expected}".splitlines():
        show(out, printable(line), 6)
    for earns in part.rubric:
        show(out, printable(f"[{format_points(earns.points)}] {plain(earns.text)}"), 6)


def _show_part(out: Console, mark: PartMark) -> None:
    if "waiting" in mark.causes:  # its key could sway the person who is still to read it
        out.print(Text.assemble(f"  {mark.id:<4}", ("waiting", "dim")))
        return
    score = f"{format_points(mark.score)}/{format_points(mark.max_score)}"
    details = [f"read as {mark.read_as}"] if mark.read_as else []
    if mark.verdict == "unreadable":
        details.append(f"typed {mark.typed[:80]}")
    if mark.verdict != "correct":
        details.append(f"right answer {mark.expected}")
    verdict = (f"{mark.verdict:<11}", COLOURS[mark.verdict])
    line = Text.assemble(f"  {mark.id:<4}", verdict, f"{score:<8}", printable("; ".join(details)))
    out.print(line, soft_wrap=True)
    if mark.message:
        named = f"Slip ({mark.slip}): " if mark.slip else ""
        show(out, printable(named + mark.message), 6)
