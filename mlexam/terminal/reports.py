"""What the commands print for people."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from rich.console import Console
from rich.text import Text

from mlexam.records.exam import Exam, Part, Problem, part_id
from mlexam.records.marks import Marks, PartMark, format_points, format_total
from mlexam.records.results import Status
from mlexam.terminal.console import COLOURS, columns, console, printable, show, show_long_table
from mlexam.writers.gradebooks import exported, review_rows

if TYPE_CHECKING:
    from mlexam.api.class_results import GradedClass
    from mlexam.authoring import Family, Givens
    from mlexam.checker.family import Report
    from mlexam.classroom.store import Store
    from mlexam.families.listings import Listing

MAX_LISTED = 15
MAX_NAMES = 5


def show_families(families: Iterable["Listing"]) -> None:
    rows = [(f.id, f.topic, ", ".join(f.courses), str(f.minutes), f.title) for f in families]
    show_long_table(console(), ("Family", "Topic", "Courses", "Minutes", "Title"), rows)


def show_family(family: "Listing") -> None:
    out = console()
    out.print(f"{family.id}: {family.title}", style="bold")
    out.print(
        f"Topic {family.topic}; in {' and '.join(family.courses)}; level {family.level}; "
        f"{family.minutes} minutes; {'needs a' if family.calculator else 'no'} calculator."
    )
    for name, values in family.options.items():
        out.print(f"Option {name}: {', '.join(map(repr, values))}")
    out.print()


def show_draw(family: "Family[Any]", problem: Problem | None, given: "Givens | None") -> None:
    from mlexam.families.givens_toml import as_toml

    out = console()
    if problem:
        out.print("A sample", style="bold")
        _show_problem(out, problem)
        out.print()
    if given is not None:
        out.print("# Its givens, to paste into a blueprint", style="bold")
        out.print(as_toml(family, given), soft_wrap=True)


def _show_problem(out: Console, sample: Problem) -> None:
    from mlexam.terminal.blocks import show_blocks, show_lists  # `list` alone needs neither
    from mlexam.writers.plain import plain

    show_blocks(out, sample.stem)
    for index, part in enumerate(sample.parts):
        show_blocks(out, part.lead)
        out.print(f"({part_id(1, index)[-1]}) {plain(part.prompt)}")
        show_lists(out, part.form)
        out.print(f"    Answer ({part.name}): {part.expected}", style="dim")


def show_generated(exam: Exam, folder: Path, blueprint: Path | None = None) -> None:
    sheets = [str(path) for name in ("exam.pdf", "exam.html") if (path := folder / name).exists()]
    count, answers = len(exam.problems), folder / "answers.txt"
    console().print(
        f"Exam {exam.code}: {count} problem{'s' * (count > 1)}, "
        f"{format_points(exam.points)} points, {exam.minutes} minutes.\n"
        f"  1. Open {' or '.join(sheets)}\n"
        f"  2. Type your answers into {answers}\n"
        f"  3. Run: mlexam grade {quoted(answers)}{naming(blueprint)}",
        soft_wrap=True,
    )


def show_example(family: Path, bank: Path, blueprint: Path, card: Path) -> None:
    console().print(
        f"Wrote a family, a concept bank and a blueprint in {family.parent}.\n"
        f"  1. Edit {family}, its card {card.name}, or {bank}\n"
        f"  2. Run: mlexam check {quoted(family)} {quoted(bank)}\n"
        f"  3. Run: mlexam generate --blueprint {quoted(blueprint)}",
        soft_wrap=True,
    )


def show_class(store: "Store", blueprint: Path | None = None) -> None:
    group = store.load()
    sheets, count = group.sheets, len(group.unnamed or group.sheets)
    made = f"{len(sheets)} sheet{'s' * (len(sheets) > 1)}"
    if group.copies:
        made = f"{group.copies} sheet{'s' * (group.copies > 1)}"
        made += f" from {count} variant{'s' * (count > 1)}"
    elif group.unnamed:
        made += f" and {count} spare{'s' * (count > 1)}"
    handouts = store.handouts / "all.pdf" if group.copies else store.handouts
    exam, private = store.exam(sheets[0]), quoted(store.private)
    # A wrong encoding shows only in names with letters outside ASCII, so those come first.
    names = sorted(filter(None, (sheet.student.name for sheet in sheets)), key=str.isascii)
    some = "; ".join(names[:MAX_NAMES]) + f"; and {len(names[MAX_NAMES:])} more" * (
        len(names) > MAX_NAMES
    )
    advice = "" if some.isascii() else " If these are garbled, repeat this with --encoding."
    listed = printable(f"Students: {some}.{advice}") + "\n" if names else ""
    console().print(
        f"{made}: {len(exam.problems)} problems, "
        f"{format_points(exam.points)} points, {exam.minutes} minutes.\n"
        f"{listed}  1. Hand out what is in {handouts}\n"
        f"  2. Keep {store.private} to yourself, and back it up\n"
        f"  3. Run: mlexam grade SUBMISSIONS --key {private}{naming(blueprint)}\n"
        f"     or, for paper: mlexam scan {quoted(store.root)} SCANS{naming(blueprint)}",
        soft_wrap=True,
    )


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
    review = [f"{id or status}: {why} [{at}]" for id, _, status, at, why in review_rows(results)]
    show_some(out, "To review", review, graded.out / "review.csv")
    changes = [
        f"{change.student}: {_total(change.before)} to {_total(change.after)}. {change.why}"
        for change in graded.changes
    ]
    heading = "Changed by the mends" if graded.is_first else "Changed since the last run"
    show_some(out, heading, changes, graded.out / "changes.csv")
    sent = exported(results)
    waiting = sum(bool(row.marks and row.marks.unmarked) for row in results.rows)
    out.print(
        f"\ncanvas.csv and moodle.csv have {len(sent)} score{'s' * (len(sent) != 1)}, "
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
        totals.add_row(printable(topic), f"{format_points(score)}/{format_points(most)}")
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


def show_check(report: "Report", name: str) -> None:
    """`name` is what the command line called the family, for showing a draw again."""
    out = console()
    verdict = Text("FAIL", "bold red") if report.faults else Text("ok  ", "green")
    out.print(
        verdict
        + Text(
            f" {report.family}: {report.draws} draws, {report.distinct} distinct, "
            f"redraw rate {report.redraw_rate:.0%}",
            "default",
        )
    )
    notes = [f"redrawn {n} times, until: {cause}" for cause, n in report.redraws.most_common(3)]
    for part, keys in report.keys.items():
        ((key, count),) = keys.most_common(1)
        commonest = f"commonest key of {part}: {key[:40]} {count / keys.total():.0%}"
        notes.append(f"labels of {part}: {_balance(keys)}" if part in report.labels else commonest)
    for line in notes:
        out.print(f"       {line}", style="dim", soft_wrap=True)
    for fault in report.faults:
        out.print(f"     ! {fault}", style="red", soft_wrap=True)
    if name and report.seeds:
        command = f"mlexam check {quoted(Path(name))} --seed {report.seeds[0]}"
        out.print(f"       To see that draw: {command}", soft_wrap=True)


def show_some(out: Console, heading: str, lines: list[str], whole: Path | str) -> None:
    if lines:
        out.print(f"\n{heading} ({len(lines)}):", style="bold")
    for line in lines[:MAX_LISTED]:
        out.print(f"  {printable(line)}", soft_wrap=True)
    if lines[MAX_LISTED:]:
        out.print(f"  and {len(lines) - MAX_LISTED} more, in {whole}", soft_wrap=True)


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
    if graded.sheets or any("to-be-marked" in part.causes for part in parts):
        again = "and run this again. The submissions need not be named."
        out.print(f"Fill in the sheets in {graded.out / 'marking'}, {again}", soft_wrap=True)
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
        details.append(f"expected {mark.expected}")
    verdict = (f"{mark.verdict:<11}", COLOURS[mark.verdict])
    line = Text.assemble(f"  {mark.id:<4}", verdict, f"{score:<8}", printable("; ".join(details)))
    out.print(line, soft_wrap=True)
    if mark.message:
        named = f"Slip ({mark.slip}): " if mark.slip else ""
        show(out, printable(named + mark.message), 6)


def _balance(keys: Counter[str]) -> str:
    return ", ".join(f"{key} {count / keys.total():.0%}" for key, count in keys.most_common())


def naming(blueprint: Path | None) -> str:
    return f" --blueprint {quoted(blueprint)}" if blueprint else ""


def quoted(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
