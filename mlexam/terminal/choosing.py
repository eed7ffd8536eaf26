"""Choosing a course and its topics, and an exam date, in the terminal."""

from mlexam.exam.blueprint import Blueprint
from mlexam.practice import goals, plans, scopes, syllabus
from mlexam.practice.history import History
from mlexam.practice.records import Scope
from mlexam.records.topics import topic_title
from mlexam.terminal.asking import Asker
from mlexam.terminal.console import show
from mlexam.terminal.plan import show_plan
from mlexam.terminal.words import printable


def choose(history: History, ask: Asker, named: Scope) -> None:
    """Store what the command line names, or else ask."""
    course, topics = named.course, named.topics
    if named == Scope():
        course = _course(ask, syllabus.offered(history).course)
        topics = _topics(ask, course, history.syllabus() or Scope())
    elif course is None:
        course = syllabus.offered(history).course
    chosen = syllabus.choose(history, course, topics)
    titles = ", ".join(map(topic_title, chosen.topics)) or "every topic"
    ask.out.print(printable(f"Saved. {scopes.course_title(chosen.course)}: {titles}."))


def set_date(
    history: History, ask: Asker, day: str, minutes: int | None, on: Scope | Blueprint
) -> None:
    """What the command line leaves out stays as it was."""
    if day.lower() == "none":
        history.drop_goal()
        ask.out.print("You have no exam date now.")
        return
    if isinstance(on, Scope) and on.topics and not on.course:
        on = Scope(syllabus.offered(history).course, on.topics)
    before = goals.current(history)
    minutes = minutes or (before.minutes if before else goals.USUAL_MINUTES)
    goals.set_goal(history, day, minutes, None if on == Scope() else on)
    if plan := plans.plan(history):
        show_plan(ask.out, plan)
    ask.out.print("`mlexam practice` now follows this plan, and `mlexam progress` shows it.")


def _course(ask: Asker, current: str | None) -> str | None:
    ask.out.print("Which course is nearest to yours?", style="bold")
    for number, course in enumerate(syllabus.CHOICES, 1):
        count = len(scopes.topics(Scope(course)))
        show(ask.out, f"{number}. {scopes.course_title(course)}, {count} topics", 2)
    words = {name: [i] for i, name in enumerate(syllabus.CHOICES) if name}
    words[""] = [syllabus.CHOICES.index(current)]
    while True:
        ask.out.print(f"Type one number, or press Enter for {words[''][0] + 1}.", style="dim")
        if len(picked := ask.numbers(len(syllabus.CHOICES), words)) == 1:
            return syllabus.CHOICES[picked[0]]


def _topics(ask: Asker, course: str | None, current: Scope) -> tuple[str, ...]:
    topics = scopes.topics(Scope(course))
    kept = [index for index, topic in enumerate(topics) if topic in current.topics]
    ask.out.print("\nWhich topics does your course teach?", style="bold")
    for index, topic in enumerate(topics):
        line = f"{'*' if index in kept else ' '} {index + 1:2}. {topic_title(topic)}"
        show(ask.out, printable(line))
    default = "keep those with a star" if kept else "choose them all"
    ask.out.print(
        f"Type their numbers, such as 1-4 7, or all. Press Enter to {default}.", style="dim"
    )
    return tuple(topics[index] for index in ask.numbers(len(topics), {"": kept, "all": []}))
