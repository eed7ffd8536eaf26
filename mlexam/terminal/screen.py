"""What practice prints in the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from mlexam.practice import blueprints, entry, progress, scopes
from mlexam.practice.records import Answered, Attempt, Round, score, total, written
from mlexam.records.blocks import Text as Paragraph
from mlexam.records.exam import Exam, Part, part_id
from mlexam.records.formulas import NamedFormula
from mlexam.records.marks import format_points
from mlexam.records.topics import topic_title
from mlexam.terminal.blocks import show_blocks, show_lists
from mlexam.terminal.console import COLOURS, columns, console, show
from mlexam.terminal.matrices import laid_out
from mlexam.terminal.words import counted, printable
from mlexam.writers import arrange, wording
from mlexam.writers.plain import plain

BAR = 20  # characters
RECENT = 8


def show_welcome(out: Console, round: Round, sheet: Exam | None, commands: str) -> None:
    facts = wording.conditions(sheet) if sheet else [f"{round.minutes} minutes"]
    out.print(printable(", ".join([scopes.describe(round.scope), *facts])), style="bold")
    if sheet:
        for line in (*sheet.instructions.splitlines(), *map(". ".join, blueprints.rules(sheet))):
            out.print(printable(line))
        for group in sheet.formulas:
            show_formulas(out, f"Formula sheet: {group.title}", group.formulas)
    else:
        out.print(wording.MARKING_RULE)
    out.print(commands, style="dim")


def show_formulas(out: Console, heading: str, formulas: Iterable[NamedFormula]) -> None:
    out.print(printable(heading), style="bold")
    for formula in formulas:
        show(out, printable(formula.name), 2, "cyan")
        show_blocks(out, [Paragraph(formula.markup)], 4)
    out.print()


def show_section(out: Console, section: arrange.Section | None) -> None:
    if section:
        out.print(f"\n{printable(section.title)} ({wording.points(section.points)})", style="bold")
        show_blocks(out, section.blocks)


def show_problem(out: Console, attempt: Attempt, status: str = "") -> None:
    """The `status` of a problem that is open. One that is being given back has none."""
    task = attempt.task
    title = wording.title(task.place or attempt.position, task.problem)
    out.print()
    out.rule(Text(printable(title), "bold"), align="left")
    facts = filter(None, [topic_title(task.problem.topic), status])
    out.print(printable(" · ".join(facts)) + "\n", style="dim")
    show_blocks(out, task.problem.stem)
    if task.asked < len(task.problem.parts):
        out.print("To save time, the later parts of this problem are left out.", style="dim")


def show_part(out: Console, part: Part, index: int, is_open: bool = True) -> None:
    out.print()
    show_blocks(out, part.lead)
    prompt = f"({part_id(1, index)[-1]}) {plain(part.prompt)}"
    out.print(Text.assemble((prompt, "bold"), (f"  [{wording.points(part.points)}]", "dim")))
    form = entry.asked_form(part)
    show_lists(out, form)
    names = () if arrange.lists_entries(form) else form.entries
    more = f" In order: {', '.join(map(plain, names))}." if names else ""
    more += " End with /done on its own line, or type /paper if it is on paper." * part.is_written
    if is_open:
        show(out, printable(f"Give {wording.wanted(form)}.{more}"), 4, "dim")


def show_typed(out: Console, typed: str) -> None:
    show(out, "Your answer:", 4, "dim")
    for line in typed.splitlines():
        show(out, printable(line), 6)


def show_answer(out: Console, answer: Answered, is_second: bool = False) -> None:
    if answer.is_written:
        show_typed(out, answer.typed) if answer.typed else show(out, "Nothing was typed.", 4, "dim")
        return
    sign, words = wording.VERDICTS[answer.verdict]
    points = "(only the first try counts)" if is_second else _out_of(answer.score, answer.max_score)
    read = printable(f"  Your answer: {answer.read_as}") if answer.read_as else ""
    show(out, Text.assemble((f"{sign} {words}  {points}", COLOURS[answer.verdict]), read), 4)
    if answer.message:
        show(out, printable(answer.message), 4)


def show_solution(
    out: Console, part: Part, with_working: bool = True, label: str = "Right answer"
) -> None:
    out.print()
    if part.is_written:
        show(out, "Model answer", 4, "bold")
    show_blocks(out, part.work if with_working else (), 4)
    if part.rubric:
        show(out, "Rubric", 4, "bold")
    for number, line in enumerate(part.rubric, 1):
        show(out, f"{number}. {plain(line.text)} [{wording.points(line.points)}]", 6)
    if not part.is_written:
        show(out, "\n".join(laid_out(f"{label}: {plain(part.shown)}", out.width - 4)), 4, "bold")


def show_self_mark(out: Console, attempt: Attempt, index: int) -> None:
    own, most = attempt.self_marks.get(index), attempt.answers[index].max_score
    later = "Not marked. To mark it later, run `mlexam practice --self-mark`."
    show(out, f"Your own mark: {_out_of(own.score, most)}" if own else later, 4, "cyan")


def show_round(out: Console, attempts: Sequence[Attempt], late: int = 0) -> None:
    has_written = any(written(attempts))
    table = columns("Problem", "Score", *["Written parts"] * has_written)
    for attempt in attempts:
        marks = score(attempt.answers.values())
        shown = _out_of(*marks) if marks.most else "" if attempt.answers else "skipped"
        table.add_row(printable(attempt.title), shown, *[written([attempt]).words] * has_written)
    marks = total(answer for attempt in attempts for answer in attempt.answers.values())
    out.print(f"\nThis round: {_out_of(*marks)}", style="bold")
    if left := sum(attempt.unanswered for attempt in attempts):
        out.print(f"That leaves out {counted(left, 'part')} that you did not answer.")
    if has_written:
        out.print(f"Written parts are not in that score: {written(attempts).words}.")
    if late:
        out.print(f"{counted(late, 'answer')} came after the time was up.")
    out.print(table)
    out.print(
        "\n`mlexam practice` starts another round, and `mlexam progress` shows your progress."
    )


def show_progress(summary: Mapping[str, Any]) -> None:
    out = console()
    if not summary["rounds"]:
        out.print("Nothing has been practised yet. Start with `mlexam serve` or `mlexam practice`.")
        return
    count, marks = summary["problems"], _out_of(summary["score"], summary["max_score"])
    due = len(summary["due"])
    families = {0: "No family is", 1: "1 family is"}.get(due, f"{due} families are")
    done = f"You have done {counted(count, 'problem')}, and scored {marks} points."
    out.print(f"{done} {families} due.\n", style="bold")
    if chosen := summary["chosen"]:
        course = scopes.course_title(chosen["course"])
        out.print(f"{course}. `mlexam practice --choose` changes your topics.", style="dim")
    topics = columns("Topic", "Mastery", "", "Problems", "Families due")
    for topic in summary["topics"]:
        counts = (str(topic["problems"] or ""), str(len(topic["due"]) or ""))
        topics.add_row(printable(topic["title"]), *_bar(topic["mastery"]), *counts)
    out.print(topics)
    if others := ", ".join(topic["title"] for topic in summary["other_topics"]):
        out.print(printable(f"You have also practised outside your topics: {others}."), style="dim")
    has_written = any(progress.written_in(one).words for one in summary["rounds"][-RECENT:])
    rounds = columns("Started", "Round", "Score", "", *["Written parts"] * has_written)
    for one in summary["rounds"][-RECENT:]:
        bar = _bar(one["score"] / one["max_score"]) if one["max_score"] else ("", "")
        own = [progress.written_in(one).words] * has_written
        rounds.add_row(one["started"][:16].replace("T", " "), one["kind"], *bar, *own)
    out.print()
    out.print(rounds)
    if summary["slips"]:
        out.print("\nRecurring slips", style="bold")
    for slip in summary["slips"][:RECENT]:
        state = "" if slip["open"] else ", and you have since put it right"
        show(out, printable(f"{slip['title']} ({slip['count']} times{state}): {slip['advice']}"), 2)


def _bar(share: float | None) -> tuple[str, str]:
    if share is None:
        return "not tried", ""
    filled = round(share * BAR)
    return f"{share:.0%}", "█" * filled + "·" * (BAR - filled)


def _out_of(earned: Any, most: Any) -> str:
    return f"{format_points(earned)}/{format_points(most)}"
