"""What practice prints in the terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from mlexam.practice import scopes
from mlexam.practice.records import REASONS, Answered, Attempt, Round, score
from mlexam.practice.rounds import minutes_used
from mlexam.records.exam import Part, part_id
from mlexam.records.marks import format_points
from mlexam.terminal.blocks import show_blocks, show_lists
from mlexam.terminal.console import COLOURS, columns, console, printable, show
from mlexam.writers import arrange, wording
from mlexam.writers.plain import plain

BAR = 20  # characters
RECENT = 8


def show_welcome(out: Console, round: Round) -> None:
    out.print(f"{scopes.describe(round.scope)}, {round.minutes} minutes", style="bold")
    out.print(wording.MARKING_RULE)
    out.print("In place of an answer you can type /hint, /show, /skip or /quit.", style="dim")


def show_problem(out: Console, round: Round, attempts: Sequence[Attempt]) -> None:
    """The last of the attempts."""
    task, left = attempts[-1].task, max(round.minutes - minutes_used(attempts[:-1]), 0)
    out.print()
    out.rule(Text(f"{len(attempts)}. {printable(task.problem.title)}", "bold"), align="left")
    topic = printable(scopes.topic_title(task.problem.topic))
    out.print(f"{topic} · {REASONS[task.reason]} · {left:.0f} min left\n", style="dim")
    show_blocks(out, task.problem.stem)
    if task.asked < len(task.problem.parts):
        out.print("Only the start of this problem is asked.", style="dim")


def show_part(out: Console, part: Part, index: int) -> None:
    out.print()
    show_blocks(out, part.lead)
    out.print(f"({part_id(1, index)[-1]}) {plain(part.prompt)}", style="bold")
    form = part.form
    show_lists(out, form)
    names = () if arrange.lists_entries(form) else form.entries
    order = f" In order: {', '.join(map(plain, names))}." if names else ""
    show(out, printable(f"Give {wording.wanted(form)}.{order}"), 4, "dim")


def show_answer(out: Console, answer: Answered) -> None:
    sign, words = wording.VERDICTS[answer.verdict]
    points = f"{format_points(answer.score)}/{format_points(answer.max_score)}"
    read = printable(f"  read as {answer.read_as}") if answer.read_as else ""
    show(out, Text.assemble((f"{sign} {words}  {points}", COLOURS[answer.verdict]), read), 4)
    if answer.message:
        show(out, printable(answer.message), 4)


def show_solution(out: Console, part: Part) -> None:
    out.print()
    show_blocks(out, part.work, 4)
    show(out, f"Answer: {plain(part.shown)}", 4, "bold")


def show_round(out: Console, attempts: Sequence[Attempt]) -> None:
    table = columns("Problem", "Score")
    for attempt in attempts:
        marks = _out_of(*score(attempt.answers.values())) if attempt.answers else "skipped"
        table.add_row(printable(attempt.task.problem.title), marks)
    total = score(answer for attempt in attempts for answer in attempt.answers.values())
    out.print(f"\nThis round: {_out_of(*total)}", style="bold")
    out.print(table)
    out.print("\n`mlexam practice` starts the next, and `mlexam progress` shows how you stand.")


def show_progress(summary: Mapping[str, Any]) -> None:
    out = console()
    if not summary["problems"]:
        out.print("Nothing has been practised yet. Start with `mlexam serve` or `mlexam practice`.")
        return
    count, marks = summary["problems"], _out_of(summary["score"], summary["max_score"])
    due = len(summary["due"])
    out.print(f"{count} problem{'s' * (count > 1)}, {marks} points, {due} due.\n", style="bold")
    topics = columns("Topic", "Mastery", "", "Problems", "Due")
    for topic in summary["topics"]:
        counts = (str(topic["problems"] or ""), str(len(topic["due"]) or ""))
        topics.add_row(printable(topic["title"]), *_bar(topic["mastery"]), *counts)
    out.print(topics)
    rounds = columns("Started", "Kind", "Score", "")
    for one in summary["rounds"][-RECENT:]:
        share = one["score"] / one["max_score"] if one["max_score"] else 0
        rounds.add_row(one["started"][:16].replace("T", " "), one["kind"], *_bar(share))
    out.print()
    out.print(rounds)
    if summary["slips"]:
        out.print("\nRecurring slips", style="bold")
    for slip in summary["slips"][:RECENT]:
        state = "" if slip["open"] else ", since put right"
        show(out, printable(f"{slip['title']} ({slip['count']} times{state}): {slip['advice']}"), 2)


def _bar(share: float | None) -> tuple[str, str]:
    if share is None:
        return "not tried", ""
    filled = round(share * BAR)
    return f"{share:.0%}", "█" * filled + "·" * (BAR - filled)


def _out_of(earned: Any, most: Any) -> str:
    return f"{format_points(earned)}/{format_points(most)}"
